/**
 * The box that is typed in, with a row beside or below each line.
 *
 * The rows lie over the editor and not inside it, where a screen reader or a phone's keyboard would
 * take them for text. Each line is told how tall its row is, and style.css leaves it the room.
 */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorSelection, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { html } from "../kit/dom.js";

/** @typedef {{at: number, row: HTMLElement, column: number | null}} Placed */

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const decorate = StateEffect.define();
const decorations = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(decorate))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * The checker counts from the first line that is not blank.
 * @param {number} line
 * @param {import("@codemirror/state").EditorState} state
 */
function formatNumber(line, { doc }) {
  const first = doc.lineAt(Math.max(0, doc.toString().search(/\S/))).number;
  return line < first ? "" : String(line - first + 1);
}

export class Box {
  element = html("div", { class: "lsq-pad-box" });
  #list = html("ol", { "aria-label": "Each line as it was understood, with its verdict" });
  #view;
  /** @type {Placed[]} */
  #placed = [];
  #resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#makeRoom()));

  /**
   * @param {string} text
   * @param {Record<string, string>} attributes for the text box
   * @param {(typing: boolean) => void} changed told whether it was a single key
   * @param {() => void} left the cursor has gone to another line, or out of the box
   */
  constructor(text, attributes, changed, left) {
    this.#view = new EditorView({
      parent: this.element,
      doc: text,
      extensions: [
        keymap.of([...defaultKeymap, ...historyKeymap]),
        history(),
        lineNumbers({ formatNumber }),
        placeholder("Type or paste your steps, one to a line"),
        decorations,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of(attributes),
        EditorView.updateListener.of((update) => {
          const { startState, state, transactions } = update;
          if (update.docChanged) {
            this.#follow(update.changes);
            const typed = transactions.some(
              (each) => each.isUserEvent("input.type") || each.isUserEvent("delete"),
            );
            changed(typed && Math.abs(state.doc.length - startState.doc.length) <= 2);
          }
          if (update.focusChanged || lineOf(state).number !== lineOf(startState).number) left();
          if (update.geometryChanged) this.#position();
        }),
      ],
    });
    // The site has keys of its own: "/" would jump to the search box.
    this.#view.dom.addEventListener("keydown", (event) => event.stopPropagation());
    this.#view.contentDOM.addEventListener("click", () => this.#selectBlank());
    this.element.append(this.#list);
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** The index of the line that the cursor is in. */
  get indexAtCursor() {
    return lineOf(this.#view.state).number - 1;
  }

  /**
   * The reader can undo this.
   * @param {string} insert the whole new text
   * @param {[number, number]} [selection] if given, the box takes the focus
   */
  replace(insert, selection) {
    // Only from where it differs, so that the rows above stay by their lines.
    const old = this.text;
    let from = 0;
    while (from < old.length && old[from] === insert[from]) from += 1;
    this.#view.dispatch({ changes: { from, to: old.length, insert: insert.slice(from) } });
    if (!selection) return;
    this.#view.dispatch({ selection: EditorSelection.range(...selection), scrollIntoView: true });
    this.#view.focus();
  }

  /** @param {string} text goes in at the cursor */
  type(text) {
    this.#view.dispatch(this.#view.state.replaceSelection(text), { userEvent: "input.type" });
    this.#view.focus();
  }

  focus() {
    this.#view.focus();
  }

  /**
   * @param {{index: number, row: HTMLElement, column: number | null}[]} rows each with its line's
   *   index, and the place in that line to point at
   * @param {boolean} final until then no row shrinks, so that the lines do not jump as one types
   */
  show(rows, final) {
    const { doc } = this.#view.state;
    const heights = new Map(this.#placed.map(({ at, row }) => [at, row.offsetHeight]));
    this.#placed = rows
      .filter(({ index }) => index < doc.lines)
      .map(({ index, row, column }) => ({ at: doc.line(index + 1).from, row, column }));
    this.#resizes.disconnect();
    this.#list.replaceChildren(...this.#placed.map(({ row }) => html("li", {}, row)));
    for (const { at, row } of this.#placed) {
      if (!final) row.style.minHeight = `${heights.get(at) ?? 0}px`;
      this.#resizes.observe(row);
    }
    this.#makeRoom();
  }

  remove() {
    this.#resizes.disconnect();
    this.#view.destroy();
  }

  /**
   * Keep each row by its line, until there are new rows.
   * @param {import("@codemirror/state").ChangeSet} changes
   */
  #follow(changes) {
    const { doc } = this.#view.state;
    const taken = new Set();
    this.#placed = this.#placed.filter((placed) => {
      placed.at = doc.lineAt(changes.mapPos(placed.at, 1)).from;
      placed.column = null;
      if (!taken.has(placed.at)) return taken.add(placed.at);
      placed.row.parentElement?.remove();
      return false;
    });
  }

  #makeRoom() {
    const { doc } = this.#view.state;
    const marks = this.#placed.flatMap(({ at, row, column }) => {
      const attributes = { style: `--lsq-row: ${row.offsetHeight}px` };
      const room = Decoration.line({ attributes }).range(at);
      if (column === null || at + column >= doc.lineAt(at).to) return [room];
      const stop = Decoration.mark({ class: "lsq-pad-stop" });
      return [room, stop.range(at + column, at + column + 1)];
    });
    this.#view.dispatch({ effects: decorate.of(Decoration.set(marks, true)) });
    this.#position();
  }

  #position() {
    for (const { at, row } of this.#placed) {
      const { top, height } = this.#view.lineBlockAt(at);
      row.parentElement?.setAttribute("style", `top: ${top}px; height: ${height}px`);
    }
  }

  /** So that what is typed next takes the place of the dots. */
  #selectBlank() {
    const { state } = this.#view;
    const { text, to } = lineOf(state);
    if (state.selection.main.empty && text.endsWith("...")) {
      this.#view.dispatch({ selection: { anchor: to - 3, head: to } });
    }
  }
}

/** @param {import("@codemirror/state").EditorState} state */
function lineOf({ doc, selection }) {
  return doc.lineAt(selection.main.head);
}
