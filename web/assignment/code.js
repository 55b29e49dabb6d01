/** The cells that hold Python: the student's code, the visible checks, and derivations. */

import { Cell } from "../cells/cell.js";
import { Output } from "../cells/output.js";
import * as python from "../cells/python.js";
import { html, setText } from "../kit/dom.js";
import { button, QUIET } from "./controls.js";
import { checkedBy, derivationCell, derivationIn } from "./handout.js";
import { joined } from "./notebook.js";
import { forPage } from "./outputs.js";

/**
 * @typedef {import("./sheet.js").MakeView} MakeView
 * @typedef {import("../cells/output.js").Piece} Piece
 */

/** @type {MakeView} */
export function code(part, place) {
  const { blank } = part.original.metadata?.lsq ?? {};
  const hasBlank = typeof blank === "string" && part.original.metadata?.lsq.kind === "code";
  const earlier = earlierOutput(place.work.outputs(part));
  const cell = new Cell(html("div"), {
    book: hasBlank ? blank : joined(part.original.source),
    label: place.label,
    above: () => place.above(true),
    goTo: place.goTo,
    changed: () => place.edit(cell.text),
    ran(pieces, ok) {
      earlier.remove();
      place.starting()(pieces, ok);
    },
  });
  cell.restore({ text: part.source, solved: false });
  // A tablet offers its keyboard only if the editor is already there when it is tapped.
  if (part.role !== "given") cell.openEditor();
  return {
    element: html("div", {}, cell.element, earlier),
    restore: (text) => cell.restore({ text, solved: false }),
    refresh: () => cell.refresh(),
    figure: () => cell.figure,
    focus: () => cell.edit(),
    remove: () => cell.remove(),
    show(pieces) {
      earlier.remove();
      cell.show(pieces);
    },
  };
}

/** @param {any[]} outputs as the notebook has them */
function earlierOutput(outputs) {
  const output = new Output(() => {});
  for (const piece of forPage(outputs)) output.add(piece);
  const summary = html("summary", {}, "Its output when it was last run");
  const attributes = {
    class: "cell assignment-earlier",
    hidden: !outputs.length,
    open: Boolean(output.element.querySelector("img")),
  };
  return html("details", attributes, summary, output.element);
}

/** @type {MakeView} */
export function setup({ source }) {
  const summary = html("summary", {}, "The set-up code, which runs before any other");
  const shortened = source.replace(/[\w+/=]{1000,}/g, "…");
  return {
    element: html("details", { class: "assignment-earlier" }, summary, html("pre", {}, shortened)),
  };
}

/** @type {MakeView} */
export function check({ source }, place) {
  const results = html("div", { "aria-live": "polite" });
  const status = html("span", { class: "assignment-aside", role: "status" });
  const start = button(`Check question ${checkedBy(source).slice(1)}`, run);
  const stop = button("Stop", python.stop, { hidden: true });

  function run() {
    if (!stop.hidden) return;
    if (place.lacksNumber()) return results.replaceChildren(askForNumber(place));
    stop.hidden = false;
    const ran = place.starting();
    /** @type {Piece[]} */
    const pieces = [];
    python.run([...place.above(false), { text: source }], ({ status: words, piece, result }) => {
      if (words) setText(status, words);
      if (piece) pieces.push(piece);
      if (!result) return;
      if (document.activeElement === stop) start.focus();
      stop.hidden = true;
      show(pieces);
      ran(pieces, result.ok);
    });
  }

  /** @param {Piece[]} pieces */
  function show(pieces) {
    const others = new Output(place.goTo);
    for (const piece of pieces.filter(({ kind }) => kind !== "value")) others.add(piece);
    const items = verdicts(pieces).map(({ passed, about, hint }) =>
      html("li", { "data-passed": String(passed) }, about, hint && html("p", {}, hint)),
    );
    const list = html("ul", { class: "assignment-verdicts" }, ...items);
    results.replaceChildren(html("div", { class: "cell" }, others.element), list);
  }

  function refresh() {
    if (!stop.hidden) return;
    const isStale = Boolean(results.querySelector("li")) && !place.outcome();
    results.classList.toggle("assignment-outdated", isStale);
    setText(status, isStale ? "The code has changed since this check." : "");
  }

  const tools = html("div", { class: "assignment-tools" }, start, stop, status);
  const element = html("div", { class: "assignment-check" }, tools, results);
  return { element, refresh, show, focus: () => start.focus() };
}

/**
 * Each visible check's result. Its report has a marked line for each, with any hint indented below.
 * @param {Piece[]} pieces
 */
export function verdicts(pieces) {
  const report = pieces.findLast(({ kind }) => kind === "value")?.text ?? "";
  return Array.from(report.matchAll(/^([✓✗]) .*((?:\n {4}.*)*)/gm), ([whole, mark, hint]) => ({
    passed: mark === "✓",
    about: whole.split("\n")[0],
    hint: hint.replaceAll("\n    ", "\n").trim(),
  }));
}

/** @param {import("./sheet.js").Place} place */
function askForNumber(place) {
  const link = button("Enter your student number", place.goToNumber, QUIET);
  return html("p", { class: "assignment-aside" }, link, " first.");
}

/** @type {MakeView} */
export function derivation(part, place) {
  const element = html("div");
  const { given, blank } = part.original.metadata?.lsq ?? {};
  const { question } = derivationIn(part.source);
  let { text } = derivationIn(part.source);
  /** @type {ReturnType<typeof lsqPad.mount> | null} */
  let pad = null;
  /** @type {unknown} The premises that the pad has; undefined for none. */
  let premises = null;

  /** @param {{text: string}} work */
  function changed(work) {
    if (work.text === text) return;
    text = work.text;
    place.edit(derivationCell({ text, question }));
    // Verdicts that JupyterLab saved were of other lines, and would mislead the marker.
    if (place.work.outputs(part).length) place.work.setOutputs(part.key, []);
  }

  function refresh() {
    const own = given[place.variant() ?? -1];
    if (own === premises) return;
    premises = own;
    pad?.remove();
    pad = null;
    element.replaceChildren();
    if (own === undefined) return element.append(html("pre", {}, text), askForNumber(place));
    pad = lsqPad.mount(element, {
      text: String(blank ?? ""),
      task: { given: String(own) },
      label: place.label,
      // An untouched pad fetches no Python.
      saved: text === blank ? null : { text, solved: false },
      changed,
    });
  }

  return {
    element,
    refresh,
    focus: () => pad?.focus(),
    remove: () => pad?.remove(),
    restore(source) {
      text = derivationIn(source).text;
      pad?.restore({ text, solved: false });
    },
  };
}
