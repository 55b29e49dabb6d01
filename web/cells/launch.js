/** Start a worker, or say in plain words why this page cannot. */

import { asset, FROM_DISK } from "./assets.js";

const NEEDS_A_SERVER =
  "Browsers do not run Python in a page opened from disk. " +
  "In the book's folder, run “python tasks.py serve” and open the address that it prints.";
const SANDBOXED =
  "This page is inside another site's frame, which does not let it start Python. " +
  `Open it in a tab of its own: ${location.href}`;

/**
 * @param {string} name the worker's script
 * @param {(message: any) => void} receive gets its messages, or a `crash` that says why there is none
 * @returns {{send: (request: unknown) => void, end: () => void}} after `end`, nothing is received
 */
export function launch(name, receive) {
  /** @type {Worker | null} */
  let worker = null;
  let ended = false;
  /** @param {unknown} message */
  const pass = (message) => {
    if (!ended) receive(message);
  };
  const explain = async () => pass({ crash: await whyNot(asset(name)) });
  if (FROM_DISK || origin === "null") explain();
  else {
    try {
      worker = new Worker(asset(name), { type: "module" });
      worker.onmessage = ({ data }) => pass(data);
      worker.onerror = explain;
    } catch {
      explain();
    }
  }
  return {
    send: (request) => worker?.postMessage(request),
    end() {
      ended = true;
      worker?.terminate();
    },
  };
}

/** @param {URL} script */
async function whyNot(script) {
  if (FROM_DISK) return NEEDS_A_SERVER;
  if (origin === "null") return SANDBOXED;
  const response = await fetch(script).catch(() => null);
  if (!response?.ok) return "Python could not be fetched. Check your connection, and try again.";
  const type = response.headers.get("Content-Type") ?? "an unknown type";
  if (/(java|ecma)script/i.test(type)) return "This browser would not start Python in this page.";
  return (
    `The book's host sends .js files as ${type}, and browsers will not start Python from those. ` +
    "Whoever runs the host must make it send them as text/javascript. " +
    "Meanwhile you can download the notebook."
  );
}
