/** A chapter's `check_steps` cell as a pad, and the way between its text and the cell's Python. */

import { html } from "../kit/dom.js";

/** A call's first argument: whether it is raw, its quotes, and what lies between them. */
const CALL = /check_steps\(\s*(r?)("""|'''|"|')(.*?)\2/is;
const KEYWORD = /(\w+)\s*=\s*r?("""|"|')(.*?)\2/gs;

/**
 * @typedef {import("./storage.js").Saved} Saved
 * @typedef {{text: string, task: Record<string, string>, report: any}} Call
 */

export class Derivation {
  /** @type {string | undefined} Python that the reader once wrote here, and the pad cannot hold. */
  code;
  #book;
  #call;
  #pad;

  /**
   * @param {HTMLElement} element
   * @param {object} cell
   * @param {string} cell.book its Python
   * @param {Call} cell.call
   * @param {string} cell.label
   * @param {string} [cell.solution]
   * @param {boolean} cell.hideGoal
   * @param {Saved | null} cell.saved
   * @param {() => void} cell.changed
   * @param {() => string} cell.warning
   */
  constructor(element, { book, call, saved, ...rest }) {
    this.#book = book;
    this.#call = call;
    const work = saved && this.#opened(saved);
    this.#pad = lsqPad.mount(element, { ...call, ...rest, hint: takeHint(element), saved: work });
  }

  /** The cell's Python, with the reader's derivation in it. */
  get text() {
    return this.#edited ? toPython(this.#book, this.#pad.text) : this.#book;
  }

  /** What to save, if anything. */
  get record() {
    const { work } = this.#pad;
    return this.#edited || work.right || this.code
      ? { ...work, kind: "pad", code: this.code }
      : null;
  }

  get #edited() {
    return this.#pad.text !== this.#call.text;
  }

  /** @param {Saved | null} saved */
  restore(saved) {
    this.#pad.restore(saved ? this.#opened(saved) : { text: this.#call.text, solved: false });
  }

  /** @param {Saved} saved */
  #opened(saved) {
    this.code = saved.code;
    if (saved.kind === "pad") return saved;
    const { text, whole } = fromPython(saved.text, this.#call.task);
    if (!whole) this.code = saved.text;
    return { text, solved: saved.solved };
  }
}

/**
 * The cell `book`, with the reader's derivation in place of its own.
 * @param {string} book
 * @param {string} text
 */
function toPython(book, text) {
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
function fromPython(code, task) {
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
function takeHint(cell) {
  let next = cell.nextElementSibling;
  while (next && !next.matches("details, .cell, section")) next = next.nextElementSibling;
  if (!next?.matches("details.hint")) return undefined;
  next.remove();
  return html("div", {}, ...next.querySelectorAll(":scope > :not(summary)"));
}

/** If the page's address holds a derivation, show it in a pad of its own, below the title. */
export function openLink() {
  if (!location.hash.startsWith("#pad=")) return;
  document.querySelector(".lsq-sent")?.remove();
  const place = html("div", { class: "lsq-sent" });
  try {
    const sent = lsqPad.fromLink(location.hash);
    const words =
      "This derivation came with your link. If you edit it, the address keeps your text.";
    place.append(html("p", {}, words));
    document.querySelector("article h1")?.after(place);
    lsqPad.mount(place, {
      ...sent,
      saved: { text: sent.text, solved: false },
      label: "The derivation in your link",
      changed: ({ text }) => history.replaceState(null, "", lsqPad.toLink({ ...sent, text })),
    });
  } catch (error) {
    place.append(html("p", { role: "alert" }, /** @type {Error} */ (error).message));
    document.querySelector("article h1")?.after(place);
  }
  place.scrollIntoView({ block: "center" });
}
