/** Store a piece of work, and say so beside it if the browser refuses. */

import { html } from "../kit/dom.js";

/**
 * @param {import("../kit/storage.js").Store} store
 * @param {string} key
 * @param {object | null} record null forgets it
 * @param {Element} host where the warning goes
 */
export function save(store, key, record, host) {
  const kept = store.set(key, record && { version: 1, ...record });
  const warning = host.querySelector(":scope > .lsq-unsaved");
  if (kept) warning?.remove();
  else if (!warning) {
    const text = "This browser would not save it, so a reload will lose it.";
    host.append(html("p", { class: "lsq-unsaved", role: "alert" }, text));
  }
}
