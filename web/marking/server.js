/**
 * Talking to `mark`. A change is kept in the browser until the server has it, so that neither a
 * closed tab nor a stopped server loses it. Sending a change twice does no harm.
 */

import { Store } from "../kit/storage.js";

/** @typedef {import("./types").Replies} Replies */
/** @typedef {{student: string, question: string, field: string, value: unknown}} Edit */

const WAIT = 500; // ms, to gather a run of keystrokes into one change
const STOPPED = "The mark command is not running. Start it again, and open the address it prints.";

export const uid = () => crypto.randomUUID().replaceAll("-", "").slice(0, 16);
/** This tab, and whoever is marking in it. */
export const me = { page: uid(), who: "" };
/** What the rest of the page wants to be told. */
export const on = {
  overview: (/** @type {import("./types").Overview} */ _) => {},
  saved: (/** @type {Replies["save"]} */ _) => {},
  status: (/** @type {"saving" | "saved" | Error} */ _) => {},
};

/** @type {Store | undefined} */
let outbox;
/** @type {Promise<unknown>} */
let sending = Promise.resolve();
let timer = 0;

/** Find the outbox of this grading folder, and send what an earlier visit left in it. */
export async function connect() {
  const { folder } = await post("overview", {});
  outbox = new Store(`lsq-marking:1:${folder}:`);
  addEventListener("beforeunload", (event) => {
    if (outbox?.keys().length) event.preventDefault();
  });
  addEventListener("pagehide", () => {
    navigator.sendBeacon("api/overview", new Blob([body({})], { type: "application/json" }));
  });
}

/**
 * Ask the server, once it has every change.
 * @template {keyof Replies} N
 * @param {N} name
 * @param {{student?: string, question?: string}} about
 */
export async function call(name, about = {}) {
  await flush();
  return post(name, about);
}

/**
 * Make a change in place of those that the marker has `seen`, and return its own uid.
 * @param {Edit} edit
 * @param {string[]} seen
 */
export function change(edit, seen) {
  const made = { ...edit, uid: uid(), who: me.who, replaces: [...seen], time: Date.now() };
  const drafts = seen.filter((id) => outbox?.get(id));
  for (const id of drafts) made.replaces.push(...(outbox?.get(id).replaces ?? []));
  outbox?.set(made.uid, made);
  for (const id of drafts) outbox?.set(id, null);
  on.status("saving");
  timer ||= setTimeout(() => flush().catch(() => {}), WAIT);
  return made.uid;
}

export function flush() {
  clearTimeout(timer);
  timer = 0;
  const sent = sending.then(send);
  sending = sent.catch(on.status);
  return sent;
}

async function send() {
  const changes = (outbox?.keys() ?? []).map((key) => outbox?.get(key)).filter(Boolean);
  if (changes.length) {
    changes.sort((a, b) => a.time - b.time);
    const reply = await post("save", { changes });
    for (const sent of changes) outbox?.set(sent.uid, null);
    on.saved(reply);
  }
  if (!timer) on.status("saved");
}

/** @param {object} about */
function body(about) {
  return JSON.stringify({ ...me, student: "", question: "", ...about });
}

/**
 * @template {keyof Replies} N
 * @param {N} name
 * @param {object} about
 * @returns {Promise<Replies[N]>}
 */
async function post(name, about) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body: body(about) }).catch(
    () => Promise.reject(new Error(STOPPED)),
  );
  if (!response.ok) throw new Error(await response.text());
  const reply = await response.json();
  if (reply.overview) on.overview(reply.overview);
  return reply;
}
