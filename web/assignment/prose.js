/** The cells that are read or written as Markdown, and the field for the student's number. */

import { html, setText } from "../kit/dom.js";
import { button, QUIET } from "./controls.js";
import { numberCell, numberIn, PLACEHOLDER } from "./handout.js";
import * as markdown from "./markdown.js";
import * as photographs from "./photographs.js";

/** @typedef {import("./sheet.js").MakeView} MakeView */

/** Text with none of this looks the same when it is drawn, and needs no preview. */
const MARKUP = /[$\\*_`#|[]|^\s*([-+>]|\d+[.)]) /m;

/** @type {MakeView} */
export function text(part, place) {
  const element = html("div", { class: "assignment-prose" });
  markdown.show(element, part.source, place.work.attachments(part));
  return { element };
}

/** @type {MakeView} */
export function raw({ source }) {
  return { element: html("pre", {}, source) };
}

/** @type {MakeView} */
export function statement({ original }, place) {
  const element = html("div", { class: "assignment-prose" });
  let shown = "";
  const refresh = () => {
    const own = original.metadata?.lsq.texts[place.variant() ?? -1];
    const source = String(own ?? "*Enter your student number to see your own version of this.*");
    if (source !== shown) markdown.show(element, source);
    shown = source;
  };
  return { element, refresh };
}

/** @type {MakeView} */
export function number({ source }, place) {
  const input = html("input", { type: "text", autocomplete: "off", spellcheck: "false" });
  const status = html("p", { class: "assignment-aside", role: "status" });
  input.value = numberIn(source);
  input.addEventListener("input", () => place.edit(numberCell(input.value)));
  const refresh = () => {
    if (/[0-9]/.test(input.value)) {
      setText(status, "Check it now. Another number would give you other data and other answers.");
    } else setText(status, input.value ? "It needs at least one digit, from 0 to 9." : "");
  };
  return {
    element: html(
      "div",
      { class: "assignment-student" },
      html("label", {}, "Student number", input),
      status,
    ),
    refresh,
    focus: () => input.focus(),
    restore(source) {
      input.value = numberIn(source);
    },
  };
}

/** @type {MakeView} */
export function written(part, place) {
  const isAnswer = part.role === "answer";
  const area = html("textarea", {
    "aria-label": place.label,
    placeholder: "Write here. Put mathematics between dollar signs, as in $x^2$.",
    rows: isAnswer ? 6 : 3,
  });
  const preview = html("div", { class: "assignment-prose assignment-preview" });
  const status = html("span", { class: "assignment-aside", role: "status" });
  let previewed = "";
  let waiting = 0;

  const drawPreview = () => {
    const attachments = place.work.attachments({ ...part, source: area.value });
    const names = Object.keys(attachments);
    const state = JSON.stringify([area.value, names]);
    if (state === previewed) return;
    previewed = state;
    preview.hidden = !MARKUP.test(area.value) && !names.length;
    markdown.show(preview, area.value, attachments);
  };

  const refresh = () => {
    // Taller as it fills, and never shorter, which would move the page under the finger.
    if (area.scrollHeight > area.clientHeight) area.style.height = `${area.scrollHeight + 2}px`;
    clearTimeout(waiting);
    waiting = setTimeout(drawPreview, 200);
  };

  const save = () => place.edit(isAnswer && !area.value ? PLACEHOLDER : area.value);

  /** @param {File[]} files */
  const attach = async (files) => {
    setText(status, "");
    for (const file of files) {
      try {
        const { name, bundle } = await photographs.attachment(file);
        place.work.addPhoto(name, bundle);
        const [above, below] = [
          area.value.slice(0, area.selectionEnd),
          area.value.slice(area.selectionEnd),
        ];
        const gap = above.trim() ? "\n\n" : "";
        const upToHere = `${above.trimEnd()}${gap}![My photograph](attachment:${name})\n\n`;
        area.value = upToHere + below;
        area.setSelectionRange(upToHere.length, upToHere.length);
        save();
        setText(status, "Check that you can read it. To take it out, delete its line.");
      } catch (error) {
        setText(status, /** @type {Error} */ (error).message);
      }
    }
  };

  area.addEventListener("input", save);
  area.addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    // A word processor offers a picture of the copied text, as well as the text itself.
    const words = event.clipboardData?.getData("text/plain") ?? "";
    const isText = words.trim() && !files.some(({ name }) => words.includes(name));
    if (!files.length || isText) return;
    event.preventDefault();
    attach(files);
  });
  area.addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    attach(files);
  });

  /** @param {string} source */
  const restore = (source) => {
    area.value = source.trim() === PLACEHOLDER ? "" : source;
  };
  restore(part.source);
  drawPreview();
  const add = button("Add a photograph", () => photographs.choose(attach), QUIET);
  const tools = html("div", { class: "assignment-tools" }, add, status);
  const element = html("div", { class: "assignment-written" }, area, tools, preview);
  return { element, tools, restore, refresh, focus: () => area.focus() };
}
