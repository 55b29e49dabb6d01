/** CodeMirror, set up for Python. Its exports become the variable `lsqEditor`. */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// Pygments' classes, so that the site's style sheet colours the editor as it does the listings.
const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.operator, class: "o" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.string, class: "s2" },
  { tag: tags.number, class: "mi" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

const PYTHON = [
  lineNumbers(),
  pythonLanguage,
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  syntaxHighlighting(COLOURS),
];

/**
 * Tab is left to the browser, so that it moves on. Enter and Ctrl+] indent.
 * @param {HTMLElement} parent
 * @param {object} cell
 * @param {string} cell.text
 * @param {string} cell.label
 * @param {(text: string) => void} cell.changed
 * @param {() => void} cell.run
 * @param {boolean} [cell.prose] whether it is words, and not Python
 */
export function open(parent, { text, label, changed, run, prose }) {
  const runs = () => {
    run();
    return true;
  };
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      keymap.of([
        { key: "Shift-Enter", run: runs },
        { key: "Mod-Enter", run: runs },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      history(),
      prose ? [] : PYTHON,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) changed(state.doc.toString());
      }),
    ],
  });
  // The site has keys of its own: "/" would jump to the search box.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    /** @param {string} insert the new text; the reader can undo this */
    replace(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
    /** @param {[number, number]} [range] the characters to select */
    focus(range) {
      const [anchor, head] = range?.map((place) => Math.min(place, view.state.doc.length)) ?? [];
      if (range) view.dispatch({ selection: { anchor, head } });
      view.focus();
    },
  };
}
