/** A pad for the reader's own algebra. Its exports become the variable `lsqPad`. */

import { html, set, setText } from "../kit/dom.js";
import { Box } from "./box.js";
import { check, warmUp } from "./checking.js";
import { assumptionEntries, taskEntries } from "./facts.js";
import { typesetIn } from "./formula.js";
import { Help } from "./help.js";
import { toLink } from "./link.js";
import { FAULTS, row } from "./rows.js";

export { fromLink, toLink } from "./link.js";

/**
 * @typedef {import("./report.js").Report} Report
 * @typedef {import("../cells/cell.js").Work} Work
 *
 * @typedef {object} Setting
 * @property {string} text what it starts with, and what Reset gives
 * @property {import("./report.js").Task} [task]
 * @property {string} label what a screen reader calls it
 * @property {Element | string} [hint]
 * @property {string} [solution] its lines are offered one at a time
 * @property {boolean} [hideGoal] for a task whose goal is the answer
 * @property {Report | null} [report] on `text`, to show until the reader comes to it
 * @property {Work | null} [saved]
 * @property {(work: Work) => void} [changed] the pad itself stores nothing
 * @property {() => string} [warning] why the work is not being saved, if it is not
 */

/** Milliseconds without a key before the text is checked, and before its line counts as meant. */
const PAUSE = 80;
const THINKING = 2500;
const STAGES = ["read", "tested", "done"];
const HALF_TYPED = { verdict: "unfinished", message: "", counterexample: null };
const KEYS = {
  ᵀ: "transpose",
  "⁻¹": "inverse",
  λ: "lambda",
  Σ: "sum",
  "∂": "partial derivative",
  "=": "equals",
  "(": "open bracket",
  ")": "close bracket",
};

let count = 0;

/**
 * @param {Element} host
 * @param {Setting} setting
 */
export function mount(host, setting) {
  return new Pad(host, setting);
}

class Pad {
  element = html("div", { class: "lsq-pad tex2jax_ignore mathjax_ignore", "data-lsq-pad": true });
  solved = false;
  /** @type {Work["right"]} */
  right;
  #setting;
  #task;
  #box;
  #help;
  /** @type {Report | null} The latest on the text that is now in the box. */
  #report = null;
  /** @type {Work | null} What Reset has just thrown away. */
  #undo = null;
  /** Whether the line with the cursor may be only half typed. */
  #typing = false;
  #restoring = false;
  /** Whether another tab wrote this text. It may have moved on, so its work is not saved again. */
  #anothers = false;
  #inSight = false;
  #timers = { pause: 0, thinking: 0 };

  #goal = html("dl", { class: "lsq-pad-task" });
  #assumptions = html("dl", { class: "lsq-pad-facts" });
  #status = html("span", { role: "status", id: `lsq-pad-status-${++count}` });
  #activity = html("span", { class: "lsq-pad-activity" });
  #notice = html("span", { role: "status" });
  #buttons = {
    latex: button("Copy as LaTeX", () => this.#copy(this.#report?.latex, "the LaTeX")),
    link: button("Copy a link", () => {
      this.#copy(toLink({ text: this.text, task: this.#openTask }), "a link to this derivation");
    }),
    reset: button("Reset", () => this.#reset()),
    back: button("Back to my right answer", () => this.#backToRight()),
  };
  #watcher = new IntersectionObserver(
    (entries) => {
      this.#inSight = Boolean(entries.at(-1)?.isIntersecting);
      if (this.#inSight) typesetIn(this.element);
    },
    { rootMargin: "100%" },
  );

  /**
   * @param {Element} host
   * @param {Setting} setting
   */
  constructor(host, setting) {
    this.#setting = setting;
    this.#task = setting.task ?? {};
    this.#box = new Box(
      setting.text,
      { "aria-label": setting.label, "aria-describedby": this.#status.id },
      (typing) => this.#edited(typing),
      () => this.#finishedTyping(),
    );
    // A reader who only reads fetches no Python.
    this.#box.element.addEventListener("click", () => (this.#report ? warmUp() : this.#check()));
    this.#help = new Help(this.#box, this.#task, setting.hint, setting.solution);
    this.#goal.append(...taskEntries(this.#openTask));
    const buttons = [this.#help.button, ...Object.values(this.#buttons)];
    this.element.append(
      this.#goal,
      this.#keys(),
      this.#box.element,
      html("p", { class: "lsq-pad-status" }, this.#status, this.#activity),
      this.#assumptions,
      this.#help.element,
      html("div", { class: "lsq-pad-bar" }, ...buttons, this.#notice),
    );
    host.append(this.element);
    this.#watcher.observe(this.element);
    if (setting.report) this.#show(setting.report);
    if (setting.saved) {
      this.#put(setting.saved);
      this.#check();
    }
    this.#refresh();
  }

  /** As much of the task as the reader may see. */
  get #openTask() {
    return this.#setting.hideGoal ? { given: this.#task.given } : this.#task;
  }

  get text() {
    return this.#box.text;
  }

  /** @returns {Work} */
  get work() {
    return { text: this.text, solved: this.solved, right: this.right };
  }

  /** @param {Work} work saved elsewhere, such as in another tab */
  restore(work) {
    this.#put(work);
    this.#anothers = true;
  }

  /** @param {Work} work */
  #put({ text, solved, right }) {
    this.#restoring = true;
    if (text !== this.text) this.#box.replace(text);
    this.#restoring = false;
    this.solved = solved;
    this.right = right;
    this.#refresh();
  }

  focus() {
    this.#box.focus();
  }

  remove() {
    for (const timer of Object.values(this.#timers)) clearTimeout(timer);
    this.#setting = { ...this.#setting, changed: undefined };
    this.#watcher.disconnect();
    this.#box.remove();
    this.element.remove();
  }

  #keys() {
    const keys = html("div", { class: "lsq-pad-keys", role: "group", "aria-label": "Symbols" });
    for (const [symbol, name] of Object.entries(KEYS)) {
      const key = set(
        button(symbol, () => this.#box.type(symbol)),
        { "aria-label": `${symbol} ${name}` },
      );
      key.onmousedown = (event) => event.preventDefault(); // A phone would put its keyboard away.
      keys.append(key);
    }
    return keys;
  }

  /** @param {boolean} typing */
  #edited(typing) {
    this.#report = null;
    this.#typing = typing;
    set(this.element, { "data-verdict": null, "data-stale": true });
    setText(this.#status, "");
    setText(this.#notice, "");
    if (!this.#activity.textContent) setText(this.#activity, "Checking…");
    for (const timer of Object.values(this.#timers)) clearTimeout(timer);
    this.#timers.pause = setTimeout(() => this.#check(), typing ? PAUSE : 0);
    this.#timers.thinking = setTimeout(() => this.#finishedTyping(), THINKING);
    if (this.#restoring) return;
    this.solved = this.#anothers = false;
    this.#undo = null;
    this.#setting.changed?.(this.work);
    this.#refresh();
  }

  #finishedTyping() {
    if (!this.#typing) return;
    this.#typing = false;
    // Not at once, for the editor may be in the middle of an update.
    queueMicrotask(() => this.#report && this.#show(this.#report));
  }

  #check() {
    const text = this.text;
    if (text === this.#setting.text && this.#setting.report) {
      this.#receive(this.#setting.report);
      return;
    }
    /** @param {import("./checking.js").News} news */
    const listen = ({ report, status, crash }) => {
      if (text !== this.text) return;
      if (report) this.#receive(report);
      else if (crash) {
        setText(this.#status, crash);
        setText(this.#activity, "");
      } else if (status && !this.#report) setText(this.#activity, status);
    };
    check(this, { text, task: this.#task, listen });
  }

  /** @param {Report} report */
  #receive(report) {
    if (this.#report && STAGES.indexOf(report.stage) <= STAGES.indexOf(this.#report.stage)) return;
    this.#show(report);
    // With no goal there is nothing to solve, and the text that it came with is not the reader's.
    const solved = report.solved && Boolean(this.#task.goal) && this.text !== this.#setting.text;
    if (report.verdict && solved !== this.solved) {
      this.solved = solved;
      if (solved) this.right = { text: this.text, verdict: report.message };
      if (!this.#anothers) this.#setting.changed?.(this.work);
    }
    this.#refresh();
  }

  /** @param {Report} report */
  #show(report) {
    this.#report = report;
    const excused = this.#typing ? this.#box.indexAtCursor : -1;
    const waiting = report.lines.some((line) => line.row === excused && FAULTS.has(line.verdict));
    const lines = report.lines.filter(({ latex, remark, verdict }) => latex || remark || verdict);
    const rows = lines.map((line) => {
      const gentle = waiting && line.row === excused;
      const shown = gentle ? { ...line, ...HALF_TYPED } : line;
      const first = !gentle && line.line === report.first_wrong;
      const column = shown.verdict === "unreadable" ? line.column : null;
      return { index: line.row, row: row(shown, first), column };
    });
    set(this.element, { "data-verdict": report.verdict, "data-stale": false });
    this.#box.show(rows, report.stage === "done" && !waiting);
    this.#goal.replaceChildren(...taskEntries(this.#openTask, report.task));
    this.#assumptions.replaceChildren(...assumptionEntries(report, (line) => this.#declare(line)));

    const said = report.verdict && !waiting;
    setText(this.#status, said ? report.message : "");
    setText(this.#activity, report.verdict ? "" : "Proving…");
    set(this.#status, { "data-solved": Boolean(said && report.solved) });
    if (this.#inSight) typesetIn(this.element);
  }

  /** @param {string} declaration such as "let A: D x D", whose shape is left selected */
  #declare(declaration) {
    const shape = declaration.indexOf(": ") + 2;
    this.#box.replace(`${declaration}\n${this.text}`, [shape, declaration.length]);
  }

  #reset() {
    const undo = this.#undo;
    const before = this.work;
    this.#put(undo ?? { text: this.#setting.text, solved: false });
    this.#undo = undo ? null : before;
    this.#setting.changed?.(this.work);
    this.#refresh();
  }

  #backToRight() {
    if (this.right) this.#box.replace(this.right.text, [0, 0]);
  }

  /**
   * @param {string | undefined} text
   * @param {string} what
   */
  async #copy(text, what) {
    if (!text) {
      setText(this.#notice, "There is nothing typeset to copy yet.");
      return;
    }
    try {
      await navigator.clipboard.writeText(text);
      setText(this.#notice, `Copied ${what}.`);
    } catch {
      this.#notice.replaceChildren(`Select ${what} and copy it:`, html("pre", {}, text));
    }
  }

  #refresh() {
    const { reset, back } = this.#buttons;
    const edited = this.text !== this.#setting.text;
    reset.hidden = !(edited || this.right || this.#undo);
    back.hidden = !this.right || this.right.text === this.text;
    setText(reset, this.#undo ? "Undo reset" : "Reset");
    this.#help.update(this.solved);
    const warning = edited && this.#setting.warning?.();
    if (warning) setText(this.#notice, warning);
  }
}

/**
 * @param {string} words
 * @param {() => void} press
 */
function button(words, press) {
  const element = html("button", { type: "button" }, words);
  element.addEventListener("click", press);
  return element;
}
