/** A chapter's `check_steps` cell as a pad, and the way between its text and the cell's Python. */

import { html } from "../kit/dom.js";

/** A call's first argument: whether it is raw, its quotes, and what lies between them. */
const CALL = /check_steps\(\s*(r?)("""|'''|"|')(.*?)\2/is;
const KEYWORD = /(\w+)\s*=\s*r?("""|"|')(.*?)\2/gs;

/**
 * The cell `book`, with the reader's derivation in place of its own.
 * @param {string} book
 * @param {string} text
 */
export function toPython(book, text) {
  const lines = text.split("\n").map((line) => (line ? `    ${line}` : line));
  // A raw string cannot hold its own quotes. JSON's escapes are Python's too.
  const literal = text.includes('"""') ? JSON.stringify(text) : `r"""\n${lines.join("\n")}\n"""`;
  return book.replace(CALL, () => `check_steps(${literal}`);
}

/**
 * The derivation in a cell that was saved as Python, before there were pads.
 * @param {string} code
 * @param {Record<string, string>} task the pad's keywords
 * @returns {{text: string, whole: boolean}} whole if the code says nothing more than that
 */
export function fromPython(code, task) {
  const call = CALL.exec(code);
  if (!call) return { text: code, whole: true };
  const [found, raw, , literal] = call;
  const lines = (raw ? literal : literal.replaceAll("\\\\", "\\")).split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const text = lines.map((line) => line.slice(Math.min(...indents))).join("\n");
  /** @type {string[]} */
  const own = [];
  const rest = code.replace(found, "").replace(KEYWORD, (keyword, name, _, value) => {
    if (name !== "given" || task.given) return task[name] === value ? "" : keyword;
    own.push(value);
    return "";
  });
  const whole = !/\w/.test(rest.replace(/^from \S+ import check_steps$/m, ""));
  return { text: [...own, text.trim()].join("\n"), whole };
}

/**
 * The hint that the chapter folds away after a cell, taken out of the page.
 * @param {Element} cell
 */
export function takeHint(cell) {
  let next = cell.nextElementSibling;
  while (next && !next.matches("details, .cell, section")) next = next.nextElementSibling;
  if (!next?.matches("details.hint")) return undefined;
  next.remove();
  return html("div", {}, ...next.querySelectorAll(":scope > :not(summary)"));
}

/** If the page's address holds a derivation, show it in a pad of its own, below the title. */
export function openLink() {
  document.querySelector(".lsq-sent")?.remove();
  const place = html("div", { class: "lsq-sent" });
  try {
    const sent = lsqPad.fromLink(location.hash);
    if (!sent) return;
    const words =
      "This derivation came with your link. If you edit it, the address keeps your text.";
    place.append(html("p", {}, words));
    document.querySelector("article h1")?.after(place);
    lsqPad.mount(place, {
      ...sent,
      label: "The derivation in your link",
      changed: ({ text }) => history.replaceState(null, "", lsqPad.toLink({ ...sent, text })),
    });
  } catch (error) {
    place.append(html("p", { role: "alert" }, /** @type {Error} */ (error).message));
    document.querySelector("article h1")?.after(place);
  }
  place.scrollIntoView({ block: "center" });
}
