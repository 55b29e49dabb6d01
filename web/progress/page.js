/** The page "Your progress": what is done, saving and opening the file, and differing versions. */

import { html, setText } from "../kit/dom.js";
import { isAvailable, Store } from "../kit/storage.js";
import { fromFile, toText } from "./file.js";
import { keepTables, load, loadTables, replace } from "./kept.js";
import { digest, idOf, merged, stamped } from "./merge.js";
import { comparison } from "./versions.js";
import { allWork, countDone, isSaved, kindOf, nameOf, noteSaved, OWN, ROOT } from "./work.js";

/** @typedef {import("./merge.js").Progress} Progress */
/** @typedef {import("./merge.js").Spare} Spare */

const NO_ROOM = "This browser’s storage is full or switched off, so nothing was changed.";
/** @type {Record<string, string[]>} */
const KINDS = {
  cell: ["cell or derivation", "cells and derivations"],
  answer: ["entered answer", "entered answers"],
  prediction: ["prediction", "predictions"],
  practice: ["practice problem", "practice problems"],
  test: ["test", "tests"],
  scene: ["Playground scene", "Playground scenes"],
};

const saver = html("button", { type: "button", class: "lsq-button" }, "Save my work");
const input = html("input", { type: "file", class: "visually-hidden" });
const opener = html("label", { class: "lsq-button" }, "Open a saved file", input);
const holdings = html("p");
const status = html("p", { role: "status", tabindex: -1 });
const versions = html("div", { class: "tex2jax_ignore mathjax_ignore" });
const chapters = html("ul", { class: "lsq-chapters" });
const actions = html("p", { class: "lsq-progress-actions" }, saver, opener);
document.getElementById("lsq-progress")?.replaceChildren(holdings, actions, status, versions);
document.getElementById("lsq-done")?.replaceChildren(chapters);

/** @param {string[]} names Returns them in words, such as "2 predictions and 1 test". */
function inWords(names) {
  const parts = Object.entries(KINDS).flatMap(([kind, [one, many]]) => {
    const { length } = names.filter((name) => kindOf(name) === kind);
    return length ? [`${length} ${length === 1 ? one : many}`] : [];
  });
  return new Intl.ListFormat("en-GB").format(parts);
}

function draw() {
  const { work, spares } = load();
  const held = inWords(Object.keys(work));
  const saved = isSaved(allWork()) ? " Your last file has all of it." : "";
  if (!isAvailable() && !held) setText(holdings, "This browser does not let the book keep work.");
  else
    setText(
      holdings,
      held ? `This browser holds ${held}.${saved}` : "This browser holds no work yet.",
    );

  const done = countDone(new Map(Object.entries(work)));
  const listed = Object.entries(PAGES).filter(
    ([page, { exercises }]) => exercises || done.has(page),
  );
  chapters.replaceChildren(
    ...listed.map(([page, { title, exercises }]) => {
      const value = done.get(page) ?? 0;
      const link = html("a", { href: new URL(`chapters/${page}.html`, ROOT).href }, title);
      const bar = exercises
        ? html("progress", { value, max: exercises, "aria-hidden": "true" })
        : html("span");
      return html("li", {}, link, bar, exercises ? `${value} of ${exercises}` : `${value} solved`);
    }),
  );

  /** @param {boolean} earlier */
  const compared = (earlier) =>
    spares
      .filter((spare) => spare.earlier === earlier)
      .map((spare) =>
        comparison(spare, work[spare.name], {
          use: () => use(spare),
          discard: () => discard(spare),
        }),
      );
  const [open, past] = [compared(false), compared(true)];
  const intro = "These were done differently in two browsers. Both versions stay until you choose.";
  const fold = html("details", { open: versions.querySelector("details[open]") !== null });
  fold.append(html("summary", {}, `Earlier versions (${past.length})`), ...past);
  versions.replaceChildren(
    ...(open.length ? [html("h2", {}, "Two versions"), html("p", {}, intro), ...open] : []),
    ...(past.length ? [fold] : []),
  );
}

/** @type {(change: (progress: Progress) => Progress, ...done: (Node | string)[]) => boolean} */
function apply(change, ...done) {
  const before = load();
  const kept = replace(before, change(before));
  status.replaceChildren(...(kept ? done : [NO_ROOM]));
  draw();
  status.focus();
  return kept;
}

/** @type {(spares: Spare[], spare: Spare) => Spare[]} */
const without = (spares, spare) => spares.filter((other) => idOf(other) !== idOf(spare));

/** @param {Spare} spare */
function use(spare) {
  const { name, record } = spare;
  apply(({ work, spares, seen }) => {
    const displaced = work[name] ? [{ name, record: work[name], earlier: true }] : [];
    const rest = [...without(spares, spare), ...displaced];
    return { work: { ...work, [name]: record }, spares: rest, seen };
  }, "That version is now in the book. The one that it replaced is under “Earlier versions”.");
}

/** @param {Spare} spare */
function discard(spare) {
  const undo = html("button", { type: "button", class: "lsq-button" }, "Undo");
  undo.onclick = () => apply((now) => ({ ...now, spares: [...now.spares, spare] }), "It is back.");
  apply((now) => ({ ...now, spares: without(now.spares, spare) }), "Discarded. ", undo);
}

async function save() {
  const tables = await loadTables(load());
  const before = load();
  const progress = stamped(before);
  if (Object.keys(progress.work).length + progress.spares.length === 0) {
    setText(status, "There is nothing to save yet.");
    return;
  }
  const href = URL.createObjectURL(
    new Blob([toText({ ...progress, tables })], { type: "application/json" }),
  );
  const download = `least-squares-progress-${new Date().toLocaleDateString("sv")}.json`;
  html("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  replace(before, progress);
  noteSaved();
  setText(status, `Your browser is downloading ${download}.`);
  draw();
}

/** @param {File} file */
async function open(file) {
  const theirs = await fromFile(file).catch(() => "could not be read");
  if (typeof theirs === "string") {
    setText(status, `${file.name} ${theirs}, so nothing was changed.`);
    return;
  }
  const mine = load();
  const both = merged(mine, theirs);
  const names = Object.keys(both.work);
  const added = inWords(names.filter((name) => !mine.work[name]));
  const updated = inWords(
    names.filter((name) => mine.work[name] && digest(mine.work[name]) !== digest(both.work[name])),
  );
  const words = [`Opened ${file.name}.`];
  if (added) words.push(`It added ${added}.`);
  if (updated) words.push(`It updated ${updated}.`);
  if (both.spares.some(({ earlier }) => !earlier))
    words.push("Some work has two versions: see below.");
  else if (!added && !updated) words.push("It had nothing new.");
  if (!apply(() => both, `Opening ${file.name}…`)) return;
  if (!(await keepTables(theirs.tables))) {
    words.push("This browser would keep only the drawn columns of its tables, so keep the file.");
  }
  setText(status, words.join(" "));
  /** @param {Progress} progress */
  const contents = ({ work, spares }) => [
    ...Object.entries(work).map(([name, record]) => idOf({ name, record, earlier: false })),
    ...spares.map(idOf),
  ];
  const inFile = new Set(contents(theirs));
  if (contents(load()).every((id) => inFile.has(id))) noteSaved();
  navigator.storage?.persist?.().catch(() => {});
}

saver.onclick = save;
input.onchange = async () => {
  if (input.files?.[0]) await open(input.files[0]);
  input.value = ""; // or the same file could not be chosen again
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
});
let timer = 0;
new Store("").watch((key) => {
  if (!nameOf(key) && !key.startsWith(OWN)) return;
  clearTimeout(timer);
  timer = setTimeout(draw, 150);
});
draw();
