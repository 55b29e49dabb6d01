/** The menus, ticks and preview with which a reader corrects how a table was read. */

import { MAX_CLASSES } from "../figures/playground/scene.js";
import { checkbox, menu } from "../kit/controls.js";
import { html } from "../kit/dom.js";
import { SEPARATORS } from "./rows.js";

/** @typedef {import("./points.js").Label} Label */
/** @typedef {import("./reading.js").Result} Result */

const PREVIEW_ROWS = 4;
const PREVIEW_COLUMNS = 30;
/** @type {[import("./cells.js").Mark | undefined, string][]} */
const MARKS = [
  [undefined, "as found"],
  [".", "point"],
  [",", "comma"],
];

/**
 * The rows of controls for as much of a table as could be read.
 * @param {Result} result
 * @param {(reading: import("./reading.js").Reading) => void} chosen
 */
export function menus({ reading, table, counts = [] }, chosen) {
  if (!table) return [];
  const { columns, mark, wanted = [] } = reading;
  /** @type {[number, string][]} */
  const every = table.columns.map(({ name }, j) => [j, name]);
  const numeric = every.filter(([j]) => table.columns[j].numeric);
  const drawing = columns && [
    pick("Across", numeric, columns.x, (x) => chosen({ ...reading, columns: { ...columns, x } })),
    pick("Up", numeric, columns.y, (y) => chosen({ ...reading, columns: { ...columns, y } })),
    pick("Labels", every, columns.label, (label) =>
      chosen({ ...reading, columns: { ...columns, label }, wanted: undefined }),
    ),
  ];
  /** @type {[string, string][]} */
  const separators = Object.entries(SEPARATORS).map(([name, separator]) => [separator, name]);
  const splitting = [
    pick("Separator", separators, table.separator, (separator) => chosen({ separator, mark })),
    pick("Decimal mark", MARKS, mark, (mark) => chosen({ ...reading, mark, wanted: undefined })),
    tick("First row holds names", table.hasHeader, (hasHeader) =>
      chosen({ ...reading, hasHeader, wanted: undefined }),
    ),
  ];
  const rows = [html("div", { class: "lsq-row" }, ...(drawing ?? []), ...splitting)];
  if (counts.length > 2 || wanted.length < counts.length) {
    rows.push(classTicks(counts, wanted, (wanted) => chosen({ ...reading, wanted })));
  }
  return rows;
}

/**
 * A menu of values of any type.
 * @template T
 * @param {string} label
 * @param {[value: T, text: string][]} options
 * @param {T} value
 * @param {(value: T) => void} chosen
 */
function pick(label, options, value, chosen) {
  const { element, show } = menu(label, (i) => chosen(options[Number(i)][0]));
  const place = options.findIndex(([own]) => own === value);
  show(
    options.map(([, text], i) => [String(i), text]),
    String(place),
  );
  element.firstElementChild?.setAttribute("data-name", label);
  return element;
}

/** @type {typeof checkbox} */
function tick(label, ticked, changed) {
  const element = checkbox(label, ticked, changed);
  element.firstElementChild?.setAttribute("data-name", label);
  return element;
}

/**
 * @param {[Label, number][]} counts
 * @param {Label[]} wanted
 * @param {(wanted: Label[]) => void} chosen
 */
function classTicks(counts, wanted, chosen) {
  const ticks = counts.map(([label, count]) => {
    const ticked = wanted.includes(label);
    const box = tick(`${label} (${count.toLocaleString("en")})`, ticked, (on) =>
      chosen(on ? [...wanted, label] : wanted.filter((other) => other !== label)),
    );
    box.firstElementChild?.toggleAttribute("disabled", !ticked && wanted.length >= MAX_CLASSES);
    return box;
  });
  const many = counts.length > MAX_CLASSES;
  const words = many ? `Choose up to ${MAX_CLASSES} of the ${counts.length} classes:` : "Classes";
  return html("div", { class: "lsq-row", role: "group", "aria-label": "Classes" }, words, ...ticks);
}

/** @param {Result} result Returns its table's first rows, with the drawn columns marked. */
export function preview({ table, reading }) {
  const { columns = [], rows = [] } = table ?? {};
  const used = Object.values(reading.columns ?? {});
  const shown = columns.map((_, j) => j).filter((j) => j < PREVIEW_COLUMNS || used.includes(j));
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      ...shown.map((j) => html(tag, { "data-used": used.includes(j) }, cells[j] ?? "")),
    );
  const head = line(
    "th",
    columns.map(({ name }) => name),
  );
  const body = rows.slice(0, PREVIEW_ROWS).map(({ cells }) => line("td", cells));
  return html(
    "div",
    { class: "lsq-preview", tabindex: 0, role: "group", "aria-label": "The table's first rows" },
    html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)),
  );
}
