/** Opening the reader's own table in a playground. Its exports become the variable `lsqTables`. */

import { html } from "../kit/dom.js";
import { TablePanel } from "./panel.js";
import { decode, MOST_BYTES } from "./rows.js";

/** @param {import("../figures/playground/store.js").Store} store */
export function tableOpener(store) {
  const input = html("input", { type: "file", class: "lsq-unseen" });
  const target = html("textarea", {
    rows: 1,
    "aria-label": "Paste cells",
    placeholder: "paste here",
  });
  const hint = "Open or drop a CSV file, or paste cells. Nothing leaves your browser.";
  const panel = new TablePanel(store);

  /** @param {File | string} source */
  async function open(source) {
    const pasted = typeof source === "string";
    const [title, size] = pasted ? ["Pasted table", source.length] : [source.name, source.size];
    try {
      if (size > MOST_BYTES)
        panel.refuse(title, `It is over ${MOST_BYTES / 1e6} MB. Take a sample.`);
      else panel.open(title, pasted ? source : decode(new Uint8Array(await source.arrayBuffer())));
    } catch (cause) {
      panel.refuse(title, `It could not be read. ${cause}`);
    }
    panel.element.scrollIntoView({ block: "start" });
  }

  input.addEventListener("change", async () => {
    if (input.files?.[0]) await open(input.files[0]);
    input.value = ""; // or the same file, since edited, could not be chosen again
  });
  // A phone's keyboard may insert what was copied with no paste event.
  target.addEventListener("input", () => {
    if (target.value.trim().includes("\n")) open(target.value).then(() => (target.value = ""));
  });
  for (const scope of [store.figure.root, document])
    listen(scope, target, open, store.figure.signal);
  return {
    button: html("label", { class: "lsq-button lsq-open" }, "Open a table", input),
    above: panel.element,
    below: html(
      "div",
      { class: "lsq-table-source" },
      panel.preview,
      html("div", { class: "lsq-row" }, hint, target),
    ),
    update: () => panel.update(),
  };
}

/**
 * Take a table dropped or pasted in `scope`, unless another figure or a text box has taken it.
 * @param {GlobalEventHandlers} scope
 * @param {HTMLElement} box our own text box
 * @param {(source: File | string) => void} open
 * @param {AbortSignal} signal
 */
function listen(scope, box, open, signal) {
  /** @type {(event: Event, source?: File | string) => void} */
  const take = (event, source) => {
    if (!source || event.defaultPrevented) return;
    event.preventDefault();
    open(source);
  };
  /** @param {DragEvent} event */
  const allow = (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
  /** @param {ClipboardEvent} event */
  const paste = (event) => {
    const into = /** @type {Element} */ (event.target);
    if (into !== box && into.matches(":read-write, :read-write *")) return;
    const text = event.clipboardData?.getData("text/plain");
    // A word or an address, pasted with nothing chosen, was not meant as a table.
    if (into !== box && text && !text.trim().includes("\n")) return;
    take(event, text || event.clipboardData?.files[0]);
  };
  scope.addEventListener("dragover", allow, { signal });
  scope.addEventListener("drop", (event) => take(event, event.dataTransfer?.files[0]), { signal });
  scope.addEventListener("paste", paste, { signal });
}
