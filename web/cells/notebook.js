/** The chapter as a notebook, with the reader's work in it. */

import { html } from "../kit/dom.js";
import { loadScript, ROOT } from "./assets.js";

/**
 * @typedef {{cell_type: string, source: string | string[]}} NotebookCell
 *
 * @typedef {object} Work
 * @property {{book: string, text: string, solution: boolean}[]} code every cell of the page
 * @property {{exercise: string, text: string}[]} said answers and predictions, by "Exercise 6.1"
 * @property {string[]} strays edits to cells that the book no longer has
 */

/**
 * @param {string} page
 * @param {Work} work
 */
export async function download(page, work) {
  // As a script, since a page on disk may not fetch.
  const script = await loadScript(new URL(`notebooks/${page}.ipynb.js`, ROOT));
  const notebook = JSON.parse(script.dataset.notebook ?? "");
  notebook.cells = withWork(notebook.cells, work);
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const link = html("a", { href: URL.createObjectURL(file), download: `${page}-my-work.ipynb` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {NotebookCell[]} cells
 * @param {Work} work
 */
function withWork(cells, { code, said, strays }) {
  const waiting = [...code];
  const result = [];
  for (const cell of cells) {
    let source = [cell.source].flat().join("");
    if (cell.cell_type === "code") {
      const own = waiting.findIndex(({ solution, book }) => !solution && book === source.trim());
      if (own >= 0) source = waiting.splice(own, 1)[0].text;
    } else {
      // In a notebook a solution is text, which Run All passes over. So is the reader's version.
      for (const solution of waiting.filter((each) => each.solution)) {
        const listing = fenced(solution.book, "python");
        if (!source.includes(listing)) continue;
        waiting.splice(waiting.indexOf(solution), 1);
        if (solution.text === solution.book) continue;
        const both = `${listing}\n\nMy version:\n\n${fenced(solution.text, "python")}`;
        source = source.replace(listing, () => both);
      }
      for (const { exercise, text } of said) source = withAnswer(source, exercise, text);
    }
    result.push({ ...cell, source });
  }
  const rest = [...waiting.filter((c) => c.text !== c.book).map((c) => c.text), ...strays];
  if (rest.length)
    result.push(added("markdown", "## Your edits to cells that the book has since changed"));
  // Raw, so that Run All does not trip over code that has lost its place.
  return [...result, ...rest.map((text) => added("raw", text))];
}

/**
 * Put the reader's words after the question, if `source` has it.
 * @param {string} source
 * @param {string} exercise
 * @param {string} text
 */
function withAnswer(source, exercise, text) {
  const heading = source.indexOf(`# ${exercise}:`);
  if (heading < 0) return source;
  const next = source.slice(heading).search(/\n(<details|#+ )/);
  const end = next < 0 ? source.length : heading + next;
  return `${source.slice(0, end)}\n\n${fenced(text, "text")}\n${source.slice(end)}`;
}

/**
 * A block that nothing in `text` can end.
 * @param {string} text
 * @param {string} language
 */
function fenced(text, language) {
  let fence = "```";
  while (text.includes(fence)) fence += "`";
  return `${fence}${language}\n${text}\n${fence}`;
}

/**
 * @param {string} cell_type
 * @param {string} source
 */
function added(cell_type, source) {
  return { cell_type, source, metadata: {}, id: Math.random().toString(36).slice(2) };
}
