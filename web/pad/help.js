/** Help in small doses: first a hint, and then one line of the solution at a time. */

import { html, setText } from "../kit/dom.js";
import { read } from "./checking.js";
import { formula, typesetIn } from "./formula.js";

const BLANK = /^\s*=?\s*(\.\.\.|…)\s*$/;
/** Lines that later ones may need, wherever the reader has got to. */
const SETTING = new Set(["definition", "declaration"]);

export class Help {
  button = html("button", { type: "button" });
  element = html("div", { class: "lsq-pad-help", "aria-live": "polite" });
  #next = html("div");
  #hint;
  #solution;
  #task;
  #box;

  /**
   * @param {import("./box.js").Box} box
   * @param {import("./report.js").Task} task
   * @param {Element | string} [hint]
   * @param {string} [solution]
   */
  constructor(box, task, hint, solution) {
    this.#box = box;
    this.#task = task;
    this.#solution = solution;
    this.#hint = html("div", { hidden: true }, hint ?? "");
    if (hint) this.element.append(this.#hint);
    this.element.append(this.#next);
    this.button.onclick = () => this.#give();
    this.update(false);
  }

  /** @param {boolean} solved */
  update(solved) {
    setText(this.button, this.#hintIsUnseen ? "Hint" : "Show the next line");
    this.button.hidden = solved || !(this.#hintIsUnseen || this.#solution);
    if (solved) this.#next.replaceChildren();
  }

  get #hintIsUnseen() {
    return this.element.contains(this.#hint) && Boolean(this.#hint.hidden);
  }

  async #give() {
    if (this.#hintIsUnseen) {
      this.#hint.hidden = false;
      this.update(false);
      if (this.button.hidden) this.#box.focus();
      return;
    }
    this.#next.replaceChildren(html("p", {}, "Finding your place…"));
    const [solution, own] = await Promise.all([
      read(this.#solution ?? "", this.#task),
      read(this.#box.text, this.#task),
    ]);
    const step = solution && own && nextStep(solution.lines, own.lines);
    if (!step) {
      const words = solution
        ? "You have the solution's last line. Compare the steps before it with the solution's."
        : "That needs Python, which could not start. The whole solution is below.";
      this.#next.replaceChildren(html("p", {}, words));
      return;
    }
    const add = html("button", { type: "button" }, "Put it in");
    add.onclick = () => this.#put(step.text, step.after);
    const shown = step.latex ? formula(step.latex) : step.text;
    this.#next.replaceChildren(html("p", {}, "One way on: ", shown, " ", add));
    await typesetIn(this.#next);
  }

  /**
   * @param {string} text
   * @param {number} after the index of the reader's line that it follows
   */
  #put(text, after) {
    const lines = this.#box.text.split("\n");
    const before = [...lines.slice(0, after + 1), text].join("\n");
    const rest = lines.slice(after + 1).filter((line) => !BLANK.test(line));
    this.#next.replaceChildren();
    this.#box.replace([before, ...rest].join("\n"), [before.length, before.length]);
  }
}

/**
 * A derivation's steps, each with the lines that continue it.
 * @param {import("./report.js").Line[]} lines
 */
function steps(lines) {
  /** @type {{text: string, latex: string, kind: string, row: number}[]} */
  const found = [];
  for (const { text, latex, kind, row } of lines) {
    const last = found.at(-1);
    if (kind === "continuation" && last)
      Object.assign(last, { text: `${last.text}\n${text}`, row });
    else if (kind !== "remark" && !BLANK.test(text)) found.push({ text, latex, kind, row });
  }
  return found;
}

/**
 * The solution's step after the last one that the reader has, however they spelt it.
 * @param {import("./report.js").Line[]} solutionLines
 * @param {import("./report.js").Line[]} ownLines
 */
function nextStep(solutionLines, ownLines) {
  const [solution, own] = [steps(solutionLines), steps(ownLines)];
  const places = solution.map((step) =>
    own.find(({ latex, text }) => (latex ? latex === step.latex : text === step.text)),
  );
  const reached = places.findLastIndex(Boolean);
  const next = solution.findIndex(
    ({ kind }, index) => index > reached || (SETTING.has(kind) && !places[index]),
  );
  if (next < 0) return null;
  return { ...solution[next], after: places.slice(0, next).findLast(Boolean)?.row ?? -1 };
}
