/** Two versions of one piece of work, side by side, for the reader to choose between. */

import { html } from "../kit/dom.js";
import { kindOf, ROOT } from "./work.js";

/** @typedef {import("./merge.js").Spare} Spare */

/**
 * @param {Spare} spare
 * @param {any} shown the record that the book has now, if any
 * @param {{use: () => void, discard: () => void}} actions
 */
export function comparison({ name, record, earlier }, shown, { use, discard }) {
  const buttons = [
    html("button", { type: "button", class: "lsq-button" }, "Use this one"),
    html("button", { type: "button", class: "lsq-button" }, "Discard it"),
  ];
  buttons[0].onclick = use;
  buttons[1].onclick = discard;
  const title = titleOf(name, { ...record, ...shown });
  return html(
    "div",
    { class: "lsq-versions", role: "group", "aria-label": title.textContent },
    title,
    version("In the book now", shown, record),
    version(earlier ? "Earlier" : "The other version", record, shown, html("p", {}, ...buttons)),
  );
}

/** @type {(name: string, record: any) => HTMLElement} */
function titleOf(name, { page, exercise, title }) {
  const kind = kindOf(name);
  const id = name.slice(kind.length + 1);
  let words = exercise ?? (kind === "cell" ? "A code cell" : id.replaceAll("-", " "));
  if (kind === "prediction") words = `${words}: your prediction`;
  if (kind === "scene") {
    page = id.split(/[/ ]/)[1];
    const scene = id.split(" ")[2];
    words = title ?? (scene.startsWith("own") ? "A figure’s own scene" : `The ${scene} scene`);
  }
  const heading = html("p", {}, html("strong", {}, String(words)));
  if (Object.hasOwn(PAGES, page)) {
    const href = new URL(`chapters/${page}.html`, ROOT).href;
    heading.append(", in ", html("a", { href }, PAGES[page].title));
  }
  return heading;
}

/** @type {(label: string, record: any, other: any, ...more: Node[]) => HTMLElement} */
function version(label, record, other, ...more) {
  const caption = html("p", {}, label, record?.solved === true ? " (✓ solved)" : "");
  const text = record ? (record.text ?? sceneInWords(record, other)) : "Nothing.";
  return html("div", {}, caption, html("pre", {}, String(text)), ...more);
}

/** @type {(record: any, other: any) => string} */
function sceneInWords(record, other) {
  const scene = record.work ?? record.home;
  const theirs = other?.work ?? other?.home ?? { points: [] };
  /** @type {(of: any) => string[]} */
  const marks = ({ points, labels }) => Array.from(points, (point, n) => `${point} ${labels?.[n]}`);
  const shared = new Set(marks(theirs));
  const own = marks(scene).filter((mark) => !shared.has(mark)).length;
  return (
    `${scene.points.length} points, of which ${own} ${own === 1 ? "is" : "are"} not in the other.\n` +
    `Axes: ${[scene.axisNames].flat().join(", ")}. Features: ${scene.features}. Compared with: ${scene.compare}.`
  );
}
