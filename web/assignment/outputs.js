/** Between what a run shows in the page and the outputs that a notebook keeps, for the marker. */

import { joined, lines, pictureIn } from "./notebook.js";

/** @typedef {import("../cells/output.js").Piece} Piece */

const LONGEST = 20_000;
const MOST = 100;

/**
 * @param {Piece[]} pieces
 * @returns {object[]}
 */
export function forNotebook(pieces) {
  /** @type {Record<string, any>[]} */
  const outputs = [];
  for (const piece of pieces.filter(({ kind }) => kind !== "note")) {
    const last = outputs.at(-1);
    if (last?.name === piece.kind) last.text = lines(joined(last.text) + piece.text);
    else outputs.push(output(piece));
  }
  return outputs;
}

/** @param {Piece} piece */
function output({ kind, text, html, type, data }) {
  if (kind === "stdout" || kind === "stderr") {
    return { output_type: "stream", name: kind, text: lines(text) };
  }
  if (kind === "error") {
    const [, ename = "Error", evalue = text] = /^(?!Line )([\w.]+): (.*)/ms.exec(text) ?? [];
    return { output_type: "error", ename, evalue, traceback: text.split("\n") };
  }
  /** @type {import("./notebook.js").Bundle} */
  const bundle = { "text/plain": lines(text.trimEnd()) };
  if (html) bundle["text/html"] = html;
  if (type && data) bundle[type] = data;
  return { output_type: "display_data", data: bundle, metadata: {} };
}

/**
 * Only text and pictures. A file's HTML and scripts are kept in it, but never shown.
 * @param {any[]} outputs
 * @returns {Piece[]}
 */
export function forPage(outputs) {
  return outputs.slice(0, MOST).map((output) => {
    const text = joined(output?.text ?? output?.data?.["text/plain"]).slice(0, LONGEST);
    const picture = pictureIn(output?.data);
    if (picture) return { kind: "image", text: text || "A picture", ...picture };
    if (output?.ename) return { kind: "error", text: `${output.ename}: ${output.evalue}` };
    return output?.text ? { kind: "stdout", text } : { kind: "value", text: `${text}\n` };
  });
}
