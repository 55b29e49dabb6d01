/** On every page: what is done in each chapter, and an offer to save work that no file holds. */

import { html } from "../kit/dom.js";
import { Store } from "../kit/storage.js";
import { allWork, countDone, isSaved, nameOf, OWN, ROOT } from "./work.js";

/** With fewer pieces than this, and none of them solved, the reader is only looking round. */
const WORTH_KEEPING = 3;
const PAGE = new URL("chapters/progress.html", ROOT).href;

const [everything, own] = [new Store(""), new Store(OWN)];
const offer = html(
  "p",
  { class: "lsq-keep", hidden: true },
  "Your latest work is only in this browser, which may clear it. ",
  html("a", { href: PAGE }, "Save it to a file"),
  ".",
);
if (!document.getElementById("lsq-progress")) document.querySelector(".bd-article")?.append(offer);

/** @type {Map<string, HTMLElement>} the mark beside each page's link */
const marks = new Map();
for (const link of document.querySelectorAll(".bd-sidenav .toctree-l1 > a")) {
  const { pathname } = /** @type {HTMLAnchorElement} */ (link);
  const page = pathname.replace(/.*\/|\.html$/g, "");
  marks.set(page, link.appendChild(html("span", { class: "lsq-mark" })));
}

/** @type {(page: string, seen: string, heard: string, whole?: boolean) => void} */
function mark(page, seen, heard, whole = false) {
  const parts = [
    html("span", { "aria-hidden": "true" }, seen),
    html("span", { class: "visually-hidden" }, `, ${heard}`),
  ];
  marks.get(page)?.replaceChildren(...(seen ? parts : []));
  marks.get(page)?.classList.toggle("lsq-whole", whole);
}

/** Returns whether there is work worth keeping. */
function draw() {
  const work = allWork();
  const done = countDone(work);
  for (const [page, { exercises }] of Object.entries(PAGES)) {
    const count = done.get(page) ?? 0;
    if (!count) mark(page, "", "");
    else if (!exercises) mark(page, `✓ ${count}`, `${count} solved`);
    else {
      const whole = count === exercises;
      const seen = `${whole ? "✓ " : ""}${count}/${exercises}`;
      mark(page, seen, `${count} of ${exercises} exercises done`, whole);
    }
  }

  const worth = done.size > 0 || work.size >= WORTH_KEEPING;
  offer.hidden = !worth || isSaved(work);
  const open = own.keys().filter((key) => key.startsWith("other:")).length;
  if (open) mark("progress", `${open} to compare`, `${open} to compare`);
  else if (!offer.hidden) mark("progress", "save", "not yet saved to a file");
  return worth;
}

let [waiting, asked] = [false, false];
everything.watch((key) => {
  const isWork = nameOf(key) !== null;
  if (waiting || (!isWork && !key.startsWith(OWN))) return;
  waiting = true; // Typing writes at every key.
  setTimeout(() => {
    waiting = false;
    if (!draw() || !isWork || asked) return;
    // Safari clears a site's storage after a week away. Firefox puts this question to the reader,
    // so it is asked only while they work.
    asked = true;
    navigator.storage?.persist?.().catch(() => {});
  }, 300);
});
draw();
