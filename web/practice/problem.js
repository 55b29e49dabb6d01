/** One practice problem: its question, the reader's answer, and its worked solution. */

import { html, set } from "../kit/dom.js";
import { Answer } from "./answer.js";
import { families, familyOf, page, work } from "./bank.js";
import { save } from "./saving.js";
import { typeset } from "./typeset.js";

export class ProblemView {
  /** @type {Answer | undefined} */
  #answer;
  /** @type {any} */
  #pad;

  /**
   * @param {Element} host it is added at the end of this
   * @param {Problem} problem
   * @param {{heading?: string, test?: string, blank?: boolean}} options `test` names the test that
   *   it is part of, which holds back marks and help; `blank` leaves out an earlier answer
   */
  constructor(host, problem, { heading = "", test, blank = false } = {}) {
    const { key, parts, derivation } = problem;
    const { title } = families[familyOf(key)];
    const question = html("div");
    question.innerHTML = problem.question;
    const entry = html("div");
    this.solution = workedSolution(problem.solution);
    this.element = html(
      "div",
      { class: "lsq-problem", "data-lsq-problem": key },
      html("h3", { tabindex: -1 }, heading + title),
      question,
      entry,
      this.solution,
    );
    host.append(this.element);

    /** @param {{text: string, solved: boolean}} now */
    const changed = (now) => {
      const at = work.get(key)?.at ?? Date.now();
      save(work, key, now.text ? { page, exercise: title, at, test, ...now } : null, entry);
      set(this.element, { "data-solved": now.solved });
    };
    if (derivation) {
      const blank = derivation.task.start.includes("=") ? "..." : "= ...";
      const start = `${derivation.task.start}\n${blank}`;
      const help = test ? {} : { hint: derivation.hint, solution: derivation.lines };
      const label = `Your derivation: ${title}`;
      this.#pad = /** @type {any} */ (window).lsqPad.mount(entry, {
        text: start,
        task: derivation.task,
        label,
        changed,
        ...help,
      });
    } else {
      this.#answer = new Answer(parts, changed);
      this.#answer.button.hidden = Boolean(test);
      entry.append(this.#answer.element);
    }
    this.solution.hidden = Boolean(test);

    const restore = () => {
      const record = work.get(key);
      this.#answer?.restore(record);
      if (typeof record?.text === "string") {
        this.#pad?.restore({ text: record.text, solved: record.solved === true });
      }
      set(this.element, { "data-solved": record?.solved === true });
    };
    if (!blank) restore();
    this.stopWatching = work.watch((written) => written === key && restore());
    typeset(question);
    if (this.#answer) typeset(entry);
  }

  /** Mark whatever is entered. */
  mark() {
    this.#answer?.check();
    return this.#answer ? this.#answer.work.solved : Boolean(this.#pad?.solved);
  }

  /** After a test, let the reader mend the answer and see the solution. */
  allowHelp() {
    if (this.#answer) this.#answer.button.hidden = false;
    this.solution.hidden = false;
  }

  focus() {
    this.element.querySelector("h3")?.focus();
  }

  remove() {
    this.stopWatching();
    this.#pad?.remove();
    window.MathJax?.typesetClear?.([this.element]);
    this.element.remove();
  }
}

/** @param {string} markup */
function workedSolution(markup) {
  const body = html("div");
  const summary = html("summary", {}, "Worked solution");
  const details = html("details", { class: "solution" }, summary, body);
  const fill = () => {
    body.innerHTML = markup;
    typeset(body);
  };
  details.addEventListener("toggle", fill, { once: true });
  return details;
}
