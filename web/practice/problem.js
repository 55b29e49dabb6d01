/** One practice problem: its question, the reader's answer, and its worked solution. */

import { typeset } from "../cells/typeset.js";
import { html, set } from "../kit/dom.js";
import { Answer } from "./answer.js";
import { families, familyOf, page, work } from "./bank.js";
import { save } from "./saving.js";

const HOW_TO_TYPE =
  "Replace the dots with your steps, one to a line, or paste LaTeX. Write X' for a transpose, " +
  "(...)^-1 for an inverse, and tr(...) for a trace.";

export class ProblemView {
  /** @type {Answer | undefined} */
  #answer;
  /** @type {ReturnType<typeof lsqPad.mount> | undefined} */
  #pad;

  /**
   * @param {Element} host it is added at the end of this
   * @param {Problem} problem
   * @param {{heading?: string, test?: string, blank?: boolean}} options `test` names the test that
   *   it is part of, which holds back marks and help; `blank` leaves out an earlier answer
   */
  constructor(host, problem, { heading = "", test, blank = false } = {}) {
    const { key, parts, derivation } = problem;
    this.key = key;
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
      const { task, hint, lines } = derivation;
      const text = `${task.start}\n${task.start.includes("=") ? "..." : "= ..."}`;
      entry.append(html("p", {}, HOW_TO_TYPE));
      this.#pad = lsqPad.mount(entry, {
        text,
        task,
        hideGoal: true,
        saved: blank ? null : asPadWork(work.get(key)),
        label: `Your derivation: ${title}`,
        changed: (now) => changed(now.text === text ? { text: "", solved: false } : now),
        ...(test ? {} : { hint, solution: lines }),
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
      set(this.element, { "data-solved": record?.solved === true });
    };
    if (!blank) restore();
    this.stopWatching = work.watch((written) => {
      if (written !== key) return;
      restore();
      const theirs = asPadWork(work.get(key));
      if (theirs) this.#pad?.restore(theirs);
    });
    typeset(question);
    if (this.#answer) typeset(entry);
  }

  /** Wait for a derivation's verdict. It may have been typed while Python was still on its way. */
  async settled() {
    const pad = this.#pad;
    if (!pad || pad.solved || !work.get(this.key)) return;
    await new Promise((resolve) => {
      const look = () => pad.element.hasAttribute("data-verdict") && resolve(null);
      new MutationObserver(look).observe(pad.element, { attributeFilter: ["data-verdict"] });
      look();
    });
  }

  /** Mark whatever is entered, and say whether it is right. */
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

/** @param {any} record as stored. It may have come from a file, so nothing in it is trusted. */
function asPadWork(record) {
  if (typeof record?.text !== "string") return null;
  const { text, solved, right } = record;
  const sound = typeof right?.text === "string" && typeof right.verdict === "string";
  return { text, solved: solved === true, right: sound ? right : undefined };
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
