/**
 * An assignment laid out for working on.
 *
 * Its code runs as the grader runs it: from no variables, every cell in order, and on past any that
 * fails. So a result never depends on what was run before, or on a cell that has since been removed.
 */

import * as python from "../cells/python.js";
import { html } from "../kit/dom.js";
import { check, code, derivation, setup } from "./code.js";
import { button, QUIET } from "./controls.js";
import { variantOf } from "./handout.js";
import { forNotebook } from "./outputs.js";
import { number, raw, statement, text, written } from "./prose.js";

/**
 * @typedef {import("./work.js").Part} Part
 * @typedef {import("./work.js").Section} Section
 * @typedef {import("../cells/output.js").Piece} Piece
 * @typedef {{pieces: Piece[], ok: boolean}} Outcome
 *
 * @typedef {object} View one cell on the page
 * @property {HTMLElement} element
 * @property {HTMLElement} [tools] where a further button belongs
 * @property {(source: string) => void} [restore] shows text that another tab has saved
 * @property {() => void} [refresh] anything may have changed
 * @property {(pieces: Piece[]) => void} [show] what a run of all the cells gave
 * @property {() => object | undefined} [figure] the state of the live figure that it shows
 * @property {() => void} [focus]
 * @property {() => void} [remove]
 *
 * @typedef {object} Place what a view needs of the sheet
 * @property {import("./work.js").Work} work
 * @property {string} label what a screen reader calls it
 * @property {(source: string) => void} edit
 * @property {() => number | null} variant
 * @property {() => boolean} lacksNumber
 * @property {() => void} goToNumber
 * @property {(dragged: boolean) => python.Code[]} above the cells that run before it, with or
 *   without what was dragged in their figures. Marking cannot see that, so no check may
 * @property {(index: number) => void} goTo takes the student to one of `above`
 * @property {() => (pieces: Piece[], ok: boolean) => void} starting returns what to call at the end
 * @property {() => Outcome | undefined} outcome of its last run, unless the code has changed since
 *
 * @typedef {(part: Part, place: Place) => View} MakeView
 */

/** @type {Record<Part["role"], MakeView>} */
const VIEWS = {
  ...{ text, statement, number, raw, answer: written, note: written },
  ...{ setup, given: code, code, scratch: code, check, derivation },
  summary: () => ({ element: html("div") }), // The last look does its job.
};
/** @type {Partial<Record<Part["role"], string>>} */
const LABELS = {
  given: "Ready-made code",
  code: "Your code",
  scratch: "Scratch cell",
  derivation: "Your derivation",
  answer: "Your answer",
  note: "Your note",
};
/** The cells that set names. The others only report, so a later cell need not wait for them. */
const SETS_NAMES = ["setup", "number", "given", "code", "scratch"];

export class Sheet {
  element = html("div", { class: "assignment-sheet" });
  /** @type {Section[]} */
  sections = [];
  /** @type {Part[]} Those that are in the notebook. */
  #parts = [];
  /** @type {Map<string, {view: View, frame: HTMLElement, undo: HTMLElement, source: string}>} */
  #shown = new Map();
  /** @type {Map<string, Outcome & {code: string[]}>} */
  #outcomes = new Map();
  #changed;

  /**
   * @param {import("./work.js").Work} work
   * @param {() => void} changed should call `update`
   */
  constructor(work, changed) {
    this.work = work;
    this.#changed = changed;
    for (const [index, section] of work.sections().entries()) {
      const isClosing = index > 0 && !section.number;
      const offers = isClosing ? "" : this.#offers(index);
      this.element.append(html("div", { class: "assignment-question" }, html("div"), offers));
    }
  }

  /** Bring the page into line with the work, which this tab or another may have changed. */
  update() {
    this.sections = this.work.sections();
    this.#parts = this.sections.flatMap(({ parts }) => parts).filter((part) => !part.removed);
    for (const [index, section] of this.sections.entries()) {
      const box = this.element.children[index].children[0];
      /** @type {Element | null} */
      let next = box.firstElementChild;
      for (const part of section.parts) {
        if (part.removed && !this.#shown.has(part.key)) continue;
        const shown = this.#shown.get(part.key) ?? this.#lay(part, section);
        if (shown.frame === next) next = next.nextElementSibling;
        else box.insertBefore(shown.frame, next);
        shown.view.element.hidden = part.removed;
        shown.undo.hidden = !part.removed || !part.source.trim();
        if (shown.source === part.source) continue;
        shown.source = part.source;
        shown.view.restore?.(part.source);
      }
    }
    for (const { view } of this.#shown.values()) view.refresh?.();
  }

  /** Python goes too, since it holds this hand-out's data. */
  close() {
    python.stop();
    for (const { view } of this.#shown.values()) view.remove?.();
    this.element.remove();
  }

  get lacksNumber() {
    return this.#parts.some(({ role }) => role === "number") && !/[0-9]/.test(this.work.number);
  }

  /** All the code, as a text that changes when any of it does. */
  get code() {
    return JSON.stringify(this.#above().map(({ source }) => source));
  }

  /** @param {Part} part */
  elementOf({ key }) {
    return this.#shown.get(key)?.frame;
  }

  /** @param {Part | undefined} part */
  goTo(part) {
    const shown = this.#shown.get(part?.key ?? "");
    shown?.frame.scrollIntoView({ block: part?.role === "text" ? "start" : "center" });
    if (shown?.view.focus) shown.view.focus();
    else shown?.frame.focus({ preventScroll: true });
  }

  goToNumber() {
    this.goTo(this.#parts.findLast(({ role }) => role === "number"));
  }

  /**
   * How a cell's last run ended, unless it or a cell above has changed since.
   * @param {Part} part
   */
  outcome({ key }) {
    const outcome = this.#outcomes.get(key);
    return String(outcome?.code) === String(this.#upTo(key)) ? outcome : undefined;
  }

  /**
   * Run every cell once, and show each one's output.
   * @param {string} last code to run at the end, out of sight
   * @param {(status: string) => void} report
   * @returns {Promise<{value?: string, seconds: number}>} the value of `last`, if it was reached
   */
  runAll(last, report) {
    const parts = this.#parts.filter(({ role }) => SETS_NAMES.includes(role) || role === "check");
    const cells = parts.map((part) => ({ text: part.source, mayFail: true, shown: true }));
    const endings = parts.map(({ key }) => this.#starting(key));
    let running = -1;
    let began = 0;
    /** @type {Piece[]} */
    let pieces = [];
    /** @param {boolean} finished */
    const endCell = (finished) => {
      if (!parts[running]) return;
      const ok = finished && !pieces.some(({ kind }) => kind === "error");
      this.#shown.get(parts[running].key)?.view.show?.(pieces);
      endings[running](pieces, ok);
    };
    return new Promise((resolve) =>
      python.run([...cells, { text: last }], ({ status, reached, piece, result }) => {
        if (reached !== undefined) {
          began ||= Date.now();
          endCell(true);
          running = reached;
          pieces = [];
          const at = this.sections.find((section) =>
            section.parts.some(({ key }) => key === parts[reached]?.key),
          );
          report(at?.number ? `Running a cell in question ${at.number}…` : "Running…");
        } else if (status && running < 0) report(status);
        // A note that points to an earlier cell would here point to the cell that it is under.
        if (piece?.text) pieces.push(piece);
        if (!result) return;
        endCell(false);
        const value = result.ok ? pieces.at(-1)?.text : undefined;
        resolve({ value, seconds: began ? Math.round((Date.now() - began) / 1000) : 0 });
      }),
    );
  }

  /** @param {string} [key] by default, the end */
  #above(key) {
    const place = this.#parts.findIndex((part) => part.key === key);
    const before = place < 0 ? this.#parts : this.#parts.slice(0, place);
    return before.filter(({ role }) => SETS_NAMES.includes(role));
  }

  /** @param {string} key */
  #upTo(key) {
    const own = this.#parts.filter((part) => part.key === key);
    return [...this.#above(key), ...own].map(({ source }) => source);
  }

  /**
   * @param {Part} part
   * @param {boolean} dragged
   */
  #asCode({ key, source }, dragged) {
    const figure = dragged ? this.#shown.get(key)?.view.figure?.() : undefined;
    return { text: source, mayFail: true, figure };
  }

  /** @param {string} key */
  #starting(key) {
    const code = this.#upTo(key);
    return (/** @type {Piece[]} */ pieces, /** @type {boolean} */ ok) => {
      const part = this.#parts.find((part) => part.key === key);
      if (!part) return;
      this.#outcomes.set(key, { code, pieces, ok });
      // A failure does not replace what the file came with, which may be a plot that only
      // JupyterLab can draw.
      if (ok || !part.original.outputs?.length) this.work.setOutputs(key, forNotebook(pieces));
      this.#changed();
    };
  }

  /**
   * @param {Part} part
   * @param {Section} section
   */
  #lay(part, section) {
    const { key, role } = part;
    const where = section.number ? ` for question ${section.number}` : "";
    const variants = this.work.variants;
    const view = VIEWS[role](part, {
      work: this.work,
      label: `${LABELS[role]}${where}`,
      edit: (source) => {
        if (source === shown.source) return;
        shown.source = source;
        this.work.edit(key, { source });
        this.#changed();
      },
      variant: () => variantOf(this.work.number, variants),
      lacksNumber: () => this.lacksNumber,
      goToNumber: () => this.goToNumber(),
      above: (dragged) => this.#above(key).map((part) => this.#asCode(part, dragged)),
      goTo: (index) => this.goTo(this.#above(key)[index]),
      starting: () => this.#starting(key),
      outcome: () => this.outcome(part),
    });

    /** @param {boolean} removed */
    const setRemoved = (removed) => {
      this.work.edit(key, { removed });
      this.#changed();
      if (removed) putBack.focus();
      else view.focus?.();
    };
    const putBack = button("Put it back", () => setRemoved(false), QUIET);
    const undo = html("p", { class: "assignment-aside" }, "Removed. ", putBack);
    if (role === "scratch" || role === "note") {
      const tools =
        view.tools ?? view.element.appendChild(html("div", { class: "assignment-tools" }));
      const words = role === "note" ? "Remove this note" : "Remove this scratch cell";
      tools.append(
        button(words, () => setRemoved(true), { class: "assignment-quiet assignment-remove" }),
      );
    }
    const frame = html("div", { "data-lsq-part": role, tabindex: -1 }, view.element, undo);
    const shown = { view, frame, undo, source: part.source };
    this.#shown.set(key, shown);
    return shown;
  }

  /** @param {number} index of a section */
  #offers(index) {
    /** @param {"scratch" | "note"} role */
    const add = (role) => {
      const { parts } = this.sections[index];
      const key = this.work.add(role, parts[parts.length - 1].key);
      this.#changed();
      this.#shown.get(key)?.view.focus?.();
    };
    return html(
      "div",
      { class: "assignment-tools assignment-offers" },
      button("Add a scratch cell", () => add("scratch"), QUIET),
      button("Add a note", () => add("note"), QUIET),
    );
  }
}
