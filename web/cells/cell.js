/** One cell that offers Run: its text, its buttons and its output. */

import { html, setText } from "../kit/dom.js";
import { asset, loadScript } from "./assets.js";
import { Output } from "./output.js";
import * as python from "./python.js";
import { EDITED_ABOVE, EDITED_HERE, markStale } from "./stale.js";

/**
 * @typedef {object} Setting what a cell needs of its page
 * @property {string} book the code that it starts with
 * @property {string} label what a screen reader calls it
 * @property {() => python.Code[]} above the cells that run before it
 * @property {() => void} changed the text, or whether it is solved, has changed
 * @property {(index: number) => void} goTo takes the reader to one of `above`
 * @property {string} [check] the name by which `check` marks it, if it is an exercise
 * @property {object | null} [seen] what the build saw the book's code do
 * @property {(pieces: Output["pieces"], ok: boolean) => void} [ran] hears the output of each run
 * @property {() => string} [warning] why the work is not being saved, if it is not
 *
 * @typedef {object} Work
 * @property {string} text
 * @property {boolean} solved whether this very text was marked right
 * @property {{text: string, verdict: string}} [right] the last answer that was
 */

/** Where an exercise leaves room for the answer. */
const BLANK = /\.\.\.$/m;
const OUTGROWN =
  "Some whole numbers passed 2³¹, the limit of numpy's int in the page. " +
  "They were kept in 64 bits. To be safe, make such arrays with dtype=np.int64.";

export class Cell {
  solved = false;
  /** @type {Work["right"]} */
  right;
  #page;
  #input;
  /** The listing and the output that the book was built with. */
  #built;
  /** @type {Promise<ReturnType<typeof lsqEditor.open> | undefined> | null} */
  #editor = null;
  /** @type {Output | null} */
  #output = null;
  /** @type {{text: string, above: string}} The code whose output is on show. */
  #ran;
  /** How that run ended, for a run that shows the same as before would seem to do nothing. */
  #outcome = "";
  /** @type {Work | null} What Reset has just thrown away. */
  #undo = null;
  /** @type {Promise<{ok: boolean, text: string}> | null} */
  #running = null;

  #buttons = {
    run: button("Run", () => this.#runIfIdle(), "Run (Shift+Enter)"),
    stop: button("Stop", python.stop),
    edit: button("Edit", () => this.edit()),
    reset: button("Reset", () => this.#reset()),
    back: button("Back to my right answer", () => this.#backToRight()),
  };
  #progress = html("progress", { "aria-label": "Python's progress" });
  #status = html("span", { role: "status" });

  /**
   * @param {HTMLElement} element a cell as the book was built, or an empty element
   * @param {Setting} page
   */
  constructor(element, page) {
    this.element = element;
    this.book = this.text = page.book;
    this.#page = page;
    if (!element.querySelector(".cell_input")) furnish(element, page.book);
    this.#input = /** @type {HTMLElement} */ (element.querySelector(".cell_input"));
    const output = element.querySelector(".cell_output");
    this.#built = {
      listing: /** @type {HTMLElement} */ (this.#input.querySelector("pre")),
      output,
      home: output?.parentElement ?? element,
      ran: { text: this.book, above: output ? this.#textAbove() : "" },
    };
    this.#ran = this.#built.ran;
    const bar = html("div", { class: "lsq-cell-bar", role: "group", "aria-label": page.label });
    bar.append(...Object.values(this.#buttons), this.#progress, this.#status);
    this.#input.append(bar);
    this.#built.listing.addEventListener("click", () => this.#editWhereClicked());
    Object.assign(element, { lsq: { run: this.run.bind(this) } });
    this.refresh();
  }

  /** @returns {Work} */
  get work() {
    return { text: this.text, solved: this.solved, right: this.right };
  }

  /** What to save, if anything. */
  get record() {
    return this.text !== this.book || this.right ? this.work : null;
  }

  /** @returns {object | undefined} if it ends in a figure's name, what the reader has dragged */
  get figure() {
    if (!this.#current || !/(^|\n)\w+$/.test(this.text.trimEnd())) return undefined;
    return /** @type {any} */ (this.element.querySelector(".lsq-host"))?.lsqState;
  }

  /** Whether the output on show came from the present text. */
  get #current() {
    return this.text === this.#ran.text;
  }

  /**
   * Put saved work in the cell.
   * @param {Work} work
   */
  restore({ text, solved, right }) {
    this.solved = solved;
    this.right = right ?? (solved ? { text, verdict: "✓ Right when you last ran it." } : undefined);
    this.#setText(text);
    // An edit that is folded away would change the results below for no reason in sight.
    const fold = this.element.querySelector("details");
    if (fold && text !== this.book) fold.open = true;
    if (solved && this.right && !this.#current) {
      this.show([{ kind: "value", text: this.right.verdict }]);
      this.#ran.above = "";
    }
    this.refresh();
  }

  /** @param {Output["pieces"]} pieces the output of a run of this text that was made elsewhere */
  show(pieces) {
    const output = new Output(this.#page.goTo);
    this.#setOutput(output);
    for (const piece of pieces) output.add(piece);
    this.#ran = { text: this.text, above: this.#textAbove() };
    this.#outcome = "";
    this.refresh();
  }

  remove() {
    this.#output?.remove();
    this.element.remove();
  }

  /** @param {[number, number]} [range] what to select; by default an exercise's blank */
  async edit(range) {
    const blank = this.text.search(BLANK);
    (await this.openEditor())?.focus(range ?? (blank < 0 ? undefined : [blank, blank + 3]));
  }

  /**
   * @param {string} [source] replaces the cell's text first
   * @returns {Promise<{ok: boolean, text: string}>}
   */
  async run(source) {
    while (this.#running) await this.#running;
    if (source !== undefined) this.#rewrite(source);
    this.#running = this.#execute().finally(() => {
      this.#running = null;
      this.refresh();
    });
    this.refresh();
    return this.#running;
  }

  /**
   * Paper gets the book's own output, since a figure made in the page has no still.
   * @param {boolean} printing
   */
  print(printing) {
    if (!this.#output || !this.#built.output) return;
    if (printing) this.#built.home.append(this.#built.output);
    else this.#built.output.remove();
  }

  #runIfIdle() {
    if (!this.#running) this.run();
  }

  async #execute() {
    const output = new Output(this.#page.goTo);
    const ran = { text: this.text, above: this.#textAbove() };
    const own = { text: this.text, seen: this.text === this.book ? this.#page.seen : null };
    /** @type {python.Result} */
    const { ok, verdicts, outgrown } = await new Promise((resolve) =>
      python.run([...this.#page.above(), own], ({ status, done, piece, result }) => {
        if (status) this.#showProgress(status, done);
        // The old output stays until there is something new, so that the page does not jump.
        if (piece || result) this.#setOutput(output);
        if (piece) output.add(piece);
        if (result) resolve(result);
      }),
    );
    await output.drawn();
    this.#ran = ran;
    this.#outcome = "";
    if (ok) this.#outcome = output.text ? "Ran." : "Ran, with no output.";
    if (outgrown) this.#outcome += ` ${OUTGROWN}`;
    const verdict = verdicts[this.#page.check ?? ""];
    if (verdict) {
      if (verdict.right) this.right = { text: ran.text, verdict: verdict.message };
      if (this.#current) this.solved = verdict.right;
      this.#page.changed();
    }
    this.#page.ran?.(output.pieces, ok);
    return { ok, text: output.text };
  }

  #textAbove() {
    return JSON.stringify(this.#page.above().map(({ text }) => text));
  }

  /** @param {Output | null} output null for the book's own */
  #setOutput(output) {
    if (output === this.#output) return;
    this.#output?.remove();
    this.#built.output?.remove();
    this.#output = output;
    this.#built.home.append(output?.element ?? this.#built.output ?? "");
    markStale(this.element, "");
  }

  #reset() {
    const undo = this.#undo;
    this.#undo = undo ? null : this.record;
    this.#ran = this.#built.ran;
    this.#outcome = "";
    this.#setOutput(null);
    this.restore(undo ?? { text: this.book, solved: false });
    this.#page.changed();
    if (this.#buttons.reset.hidden) this.#buttons.run.focus();
  }

  #backToRight() {
    if (!this.right) return;
    this.restore({ text: this.right.text, solved: true, right: this.right });
    this.#page.changed();
    this.#buttons.run.focus();
  }

  /** @param {string} text */
  #setText(text) {
    if (text === this.text) return;
    this.text = text;
    this.openEditor().then((editor) => editor?.replace(this.text));
  }

  /** @param {string} text */
  #rewrite(text) {
    if (text === this.text) return;
    this.#setText(text);
    this.#edited();
  }

  #edited() {
    this.solved = this.text === this.right?.text;
    this.#undo = null;
    this.#page.changed();
    this.refresh();
  }

  #editWhereClicked() {
    const selection = getSelection();
    if (!selection?.isCollapsed) return; // The reader is selecting code to copy it.
    const before = new Range();
    before.selectNodeContents(this.#built.listing);
    if (selection.anchorNode) before.setEnd(selection.anchorNode, selection.anchorOffset);
    const place = before.toString().length;
    const line = this.book.split("\n")[before.toString().split("\n").length - 1];
    this.edit(BLANK.test(line) ? undefined : [place, place]);
  }

  /** Put the editor in the listing's place, without the focus. */
  openEditor() {
    this.#editor ??= loadScript(asset("editor.js")).then(
      () => {
        const frame = html("div", { class: "highlight lsq-editor" });
        this.#input.prepend(frame);
        this.#buttons.edit.hidden = true;
        return lsqEditor.open(frame, {
          text: this.text,
          label: `${this.#page.label}. Shift+Enter runs it.`,
          changed: (text) => this.#typed(text),
          run: () => this.#runIfIdle(),
        });
      },
      (error) => {
        this.#editor = null;
        setText(this.#status, error.message);
        return undefined;
      },
    );
    return this.#editor;
  }

  /** @param {string} text */
  #typed(text) {
    if (text === this.text) return;
    this.text = text;
    python.warmUp();
    this.#edited();
  }

  /**
   * @param {string} status
   * @param {number} [done] from 0 to 1, if known
   */
  #showProgress(status, done) {
    setText(this.#status, status);
    if (done === undefined) this.#progress.removeAttribute("value");
    else this.#progress.value = done;
  }

  /** Bring the buttons and marks up to date, as after an edit to a cell above. */
  refresh() {
    const { run, stop, reset, back } = this.#buttons;
    const busy = Boolean(this.#running);
    const edited = this.text !== this.book;
    if (!busy && document.activeElement === stop) run.focus();
    run.setAttribute("aria-disabled", String(busy));
    stop.hidden = this.#progress.hidden = !busy;
    reset.hidden = busy || !(edited || this.right || this.#output || this.#undo);
    back.hidden = busy || !this.right || this.right.text === this.text;
    setText(reset, this.#undo ? "Undo reset" : "Reset");
    if (busy) return;
    const stale = this.#staleness();
    markStale(this.element, stale, () => {
      run.focus({ preventScroll: true });
      this.#runIfIdle();
    });
    const words = [
      stale || !this.#current ? "" : this.#outcome,
      this.solved ? "✓ Exercise done." : "",
      edited ? this.#page.warning?.() : "",
    ];
    setText(this.#status, words.filter(Boolean).join(" "));
  }

  #staleness() {
    if (!this.#current) return EDITED_HERE;
    // "Your turn", and a verdict from an earlier visit, are not results of the cells above.
    const result = this.#ran.above && (this.#output || !this.#page.check);
    return result && this.#ran.above !== this.#textAbove() ? EDITED_ABOVE : "";
  }
}

/**
 * Give an empty element the markup of a built cell.
 * @param {HTMLElement} element
 * @param {string} code
 */
function furnish(element, code) {
  const listing = html("div", {}, html("div", { class: "highlight" }, html("pre", {}, code)));
  element.append(html("div", { class: "cell_input docutils container" }, listing));
  element.classList.add("cell", "docutils", "container");
  element.toggleAttribute("data-lsq-cell", true);
}

/**
 * @param {string} words
 * @param {() => void} press
 * @param {string | null} title
 */
function button(words, press, title = null) {
  const element = html("button", { type: "button", title }, words);
  element.addEventListener("click", () => press());
  return element;
}
