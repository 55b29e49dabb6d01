/** The page on which a student opens a hand-out, works on it, and downloads it to hand in. */

import { html, setText } from "../kit/dom.js";
import { Bar } from "./bar.js";
import { button, QUIET } from "./controls.js";
import { LastLook } from "./last_look.js";
import { restrainMathJax } from "./markdown.js";
import { read } from "./notebook.js";
import { Saved } from "./saved.js";
import { Sheet } from "./sheet.js";
import { choose, listed } from "./shelf.js";
import { newId, Work } from "./work.js";

const root = /** @type {HTMLElement} */ (document.getElementById("lsq-assignment"));
// It names no type of file, since a tablet that does not know .ipynb would then offer none.
const input = html("input", { type: "file", class: "visually-hidden" });
const openWords = html("span");
const notice = html("p", { class: "assignment-notice", role: "status" });
const copies = html("ul", { class: "assignment-copies" });
const shelf = html(
  "details",
  { hidden: true },
  html("summary", {}, "Saved in this browser"),
  copies,
);
const saved = new Saved(update);

/** @type {{work: Work, sheet: Sheet, lastLook: LastLook, bar: Bar} | null} */
let desk = null;

function update() {
  desk?.sheet.update();
  desk?.lastLook.update();
  desk?.bar.update(saved.writing);
  root.classList.toggle("assignment-working", Boolean(desk));
  setText(openWords, desk ? "Open another file" : "Open a hand-out");
  shelf.hidden = !saved.keys("").length;
}

function listCopies() {
  const lines = Work.all(saved).map((copy) =>
    listed(copy, copy.id === desk?.work.id, { open, discard }),
  );
  copies.replaceChildren(...lines);
}

/** @param {Work | null} work */
function show(work) {
  desk?.sheet.close();
  desk?.lastLook.element.remove();
  desk?.bar.element.remove();
  desk = null;
  if (work) {
    const sheet = new Sheet(work, update);
    const lastLook = new LastLook(sheet);
    desk = { work, sheet, lastLook, bar: new Bar(sheet, lastLook.element) };
    root.append(sheet.element, lastLook.element, desk.bar.element);
  }
  // So that each tab comes back to its own copy.
  history.replaceState(null, "", work ? `?copy=${work.id}` : location.pathname);
  update();
  listCopies();
}

/** @param {Work} work */
function open(work) {
  notice.replaceChildren();
  shelf.open = false;
  show(work);
}

/** @param {Work} work */
async function discard(work) {
  notice.replaceChildren();
  if (work.id === desk?.work.id) show(null);
  await work.discard();
  listCopies();
}

/** @param {File} file */
async function openFile(file) {
  await loaded;
  try {
    const opened = new Work(saved, newId(), await read(file));
    const { shown, other, words = "", offer = "" } = choose(opened, Work.all(saved));
    /** @param {Work} work */
    const take = (work) => {
      if (work === opened) opened.keep();
      open(work);
    };
    take(shown);
    if (other)
      notice.append(
        words,
        " ",
        button(offer, () => take(other), QUIET),
      );
    // Otherwise a browser that is short of room may clear the storage of its own accord.
    navigator.storage?.persist?.();
  } catch (error) {
    setText(notice, `Could not open ${file.name}. ${/** @type {Error} */ (error).message}`);
  }
  notice.scrollIntoView({ block: "nearest" });
}

input.addEventListener("change", () => {
  const [file] = input.files ?? [];
  if (file) openFile(file).finally(() => Object.assign(input, { value: "" }));
});
shelf.addEventListener("toggle", listCopies);

// Left to itself, the browser would leave the page to show a dropped file.
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  const [file] = event.dataTransfer?.files ?? [];
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  openFile(file);
});

addEventListener("focus", () => saved.verify(`${desk?.work.id}/`));
addEventListener("beforeunload", (event) => {
  const atRisk = (/** @type {Work} */ work) => work.failing && work.downloaded < work.changed;
  if (saved.writing || Work.all(saved).some(atRisk)) event.preventDefault();
});

restrainMathJax();
const opener = html("label", { class: "assignment-button assignment-open" }, openWords, input);
root.replaceChildren(html("div", { class: "assignment-files" }, opener, shelf), notice);
update();
const loaded = saved.load();
loaded.then(() => {
  const all = Work.all(saved);
  const wanted = new URLSearchParams(location.search).get("copy");
  show(all.find(({ id }) => id === wanted) ?? all[0] ?? null);
});
