/** Taking a scene away, as a link or a CSV file, and opening a link. */

import { button } from "../../kit/controls.js";
import { html } from "../../kit/dom.js";
import { measured } from "./cluster.js";
import { addressee, decode, encode } from "./link.js";
import { shownClasses } from "./scene.js";
import { isEdited } from "./shelf.js";

/** @typedef {import("./store.js").Store} Store */

/** Chat tools and mail programs cut links at about this length. */
const LONG_LINK = 2000;

export const playgrounds = () => [...document.querySelectorAll('[data-lsq-figure="playground"]')];

/**
 * Open the scene in the page's address, now and whenever that changes, if it is for this figure.
 * @param {Store} store
 */
export function followLinks(store) {
  const { root, signal, hasKernel, redraw } = store.figure;
  // In a notebook the scene belongs to Python, and the address to JupyterLab.
  if (hasKernel) return;
  /** @param {boolean} returning by a reload or Back, rather than by following the link */
  const follow = async (returning) => {
    const fragment = location.hash;
    const wanted = addressee(fragment);
    if (wanted === null) return;
    // Only the whole page can tell that it lacks the figure. The first one then answers for it.
    if (!playgrounds()[wanted]) await parsed();
    const all = playgrounds();
    if (root !== (all[wanted] ?? all[0])) return;
    const found = await decode(fragment, store.figure.get("_scenes"));
    if (fragment !== location.hash) return;
    const faulty = typeof found === "string" || !all[wanted];
    if (faulty) {
      const fault = typeof found === "string" ? found : "is for a figure that this page lacks";
      store.notice = `This link ${fault}, so its scene is not shown.`;
    } else if (returning && store.findOpened(measured(found))) return;
    else {
      const twin = store.entries.find((e) => !e.opened && !isEdited({ ...e, work: found }));
      store.open(found, twin ? `${twin.title} (shared)` : "Shared link");
    }
    redraw();
    await parsed();
    requestAnimationFrame(() => {
      root.scrollIntoView({ block: "start", behavior: "instant" });
      // The warning is below the plots, which on a small screen is out of sight.
      if (faulty) store.figure.message.scrollIntoView({ block: "center" });
    });
  };
  addEventListener("hashchange", () => follow(false), { signal });
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  follow(visit?.type === "reload" || visit?.type === "back_forward");
}

/** @param {Store} store Take any link out of the address, so that a reload does not open it. */
export function dropLink({ figure }) {
  if (figure.hasKernel || addressee(location.hash) === null) return;
  history.replaceState(history.state, "", location.href.split("#")[0]);
}

async function parsed() {
  if (document.readyState !== "loading") return;
  await new Promise((done) => addEventListener("DOMContentLoaded", done));
}

/**
 * The two buttons, and a box that shows the link in case the clipboard is out of reach.
 * @param {Store} store
 */
export function shareControls(store) {
  const { root, hasKernel } = store.figure;
  const field = html("input", { type: "text", readonly: true, "aria-label": "Link to this scene" });
  const note = html("span", { role: "status" });
  const box = html("div", { class: "lsq-row lsq-link", hidden: true }, note, field);
  let linked = store.scene;

  const copy = button("Copy link", async () => {
    linked = store.scene;
    const place = hasKernel ? 0 : playgrounds().indexOf(root);
    // JupyterLab's address is of no use to anyone else, and may hold its token.
    const page = hasKernel ? "" : location.href.split("#")[0];
    field.value = page + (await encode(linked, place, store.figure.get("_scenes")));
    note.textContent = "";
    box.hidden = false;
    let use = hasKernel ? " Open it with Playground.from_link(text)." : "";
    if (field.value.length > LONG_LINK) {
      use +=
        ` It is ${field.value.length.toLocaleString("en")} characters long, and chat tools may cut` +
        " it. To be safe, send the CSV.";
    }
    try {
      await navigator.clipboard.writeText(field.value);
      note.textContent = `Link copied.${use}`;
    } catch {
      note.textContent = `Copy the link from this box.${use}`;
      field.focus();
      field.select();
    }
  });

  const download = button("Download CSV", () => {
    const href = URL.createObjectURL(new Blob([csv(store.scene)], { type: "text/csv" }));
    html("a", { href, download: "points.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10000);
  });

  return {
    buttons: [copy, download],
    box,
    update() {
      if (store.scene !== linked) box.hidden = true;
    },
  };
}

/** @param {import("./scene.js").Scene} scene */
function csv(scene) {
  const { x, y, labels, outliers, axisNames } = scene;
  const classes = shownClasses(scene);
  /** @param {import("./scene.js").Label} value */
  const cell = (value) => {
    if (typeof value !== "string") return value;
    // An apostrophe stops a spreadsheet from running the text, wherever it takes a cell to start.
    return `"${value.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;
  };
  const rows = labels.map((k, n) => [x[n], y[n], classes[k], outliers[n]]);
  const lines = [[...axisNames, "label", "outlier"], ...rows].map((row) => row.map(cell).join(","));
  // The byte order mark tells Excel that this is UTF-8.
  return `\ufeff${lines.join("\r\n")}\r\n`;
}
