/** Reading and writing .ipynb files. Fields that this page has no use for pass through untouched. */

/**
 * @typedef {string | string[]} Text a notebook keeps text whole, or as a list of lines
 * @typedef {Record<string, Text>} Bundle one thing, by media type
 *
 * @typedef {object} NotebookCell
 * @property {string} cell_type
 * @property {Text} source
 * @property {Record<string, any>} [metadata]
 * @property {string} [id]
 * @property {any[]} [outputs]
 * @property {number | null} [execution_count]
 * @property {Record<string, Bundle>} [attachments]
 *
 * @typedef {object} Notebook
 * @property {NotebookCell[]} cells
 * @property {Record<string, any>} [metadata]
 * @property {number} [nbformat_minor]
 */

const MOST_MEGABYTES = 100;
const MOST_CELLS = 1000;
const PICTURE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"];

/**
 * @param {File} file
 * @returns {Promise<Notebook>}
 */
export async function read(file) {
  if (file.size > MOST_MEGABYTES * 1e6) {
    throw new Error(`It is larger than the ${MOST_MEGABYTES} MB that this page takes.`);
  }
  const text = await file.text();
  if (!text.trim()) throw new Error("It is empty. Download it again.");
  if (text.startsWith("PK")) throw new Error("It is a zip. Unpack it, and open the .ipynb inside.");
  if (!text.trimStart().startsWith("{")) {
    throw new Error("It is not a notebook. The hand-out's name ends in .ipynb.");
  }
  const notebook = parsed(text);
  if (!Array.isArray(notebook.cells) || !notebook.cells.every(isCell)) {
    throw new Error("It is not a notebook, or its cells are damaged.");
  }
  if (notebook.cells.length > MOST_CELLS) {
    throw new Error(`It has more than the ${MOST_CELLS} cells that this page takes.`);
  }
  return notebook;
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("It is cut short or damaged. Download it again.");
  }
}

/** @param {any} cell */
function isCell(cell) {
  const lines = [cell?.source].flat();
  return typeof cell?.cell_type === "string" && lines.every((line) => typeof line === "string");
}

/**
 * Hand the notebook to the browser as a download.
 * @param {Notebook} notebook
 * @param {string} name
 */
export function download(notebook, name) {
  // Given a JSON type, a phone may add .json to the name.
  const type = "application/octet-stream";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${JSON.stringify(notebook, null, 1)}\n`], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {Text | undefined} text */
export function joined(text) {
  return [text ?? ""].flat().join("");
}

/**
 * As Jupyter saves it, each line with its ending.
 * @param {string} text
 */
export function lines(text) {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/**
 * The picture in an attachment or an output, if there is one.
 * @param {Bundle | undefined} bundle
 */
export function pictureIn(bundle) {
  const type = PICTURE_TYPES.find((type) => bundle?.[type]);
  return type && bundle ? { type, data: joined(bundle[type]) } : null;
}
