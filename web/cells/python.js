/** The page's side of the worker: one Python, which runs cells in the order they were asked for. */

import { launch } from "./launch.js";

/**
 * @typedef {object} Code a cell, as the kernel needs it
 * @property {string} text
 * @property {object | null} [seen] what the build saw it do, if the text is the book's
 * @property {object} [figure] the state of the live figure that it shows
 * @property {boolean} [mayFail] an error in it does not end the run
 * @property {boolean} [shown] its output is sent, although it is not the last
 *
 * @typedef {object} Result
 * @property {boolean} ok whether it ran to its end
 * @property {Record<string, {right: boolean, message: string}>} verdicts those of `check`, by name
 * @property {boolean} [outgrown] whether a whole number needed more than 32 bits
 *
 * @typedef {object} Message what the worker sends; one of these at a time
 * @property {string} [status] what it is doing
 * @property {number} [done] with a status, how far it has got, from 0 to 1
 * @property {number} [reached] the index of the cell that is starting
 * @property {import("./output.js").Piece} [piece] output
 * @property {Result} [result] the run is over
 * @property {string} [crash] Python is beyond use, and why
 *
 * @typedef {{cells: Code[], listen: (message: Message) => void, earlier?: number}} Job
 */

/** @type {ReturnType<typeof launch> | null} */
let worker = null;
/** @type {Job[]} The first is running. */
const jobs = [];
/** @type {Message} */
let latest = {};

/** Start fetching Python, unless that has been done. */
export function warmUp() {
  if (worker) return;
  latest = { status: "Fetching Python…" };
  worker = launch("worker.js", receive);
}

/**
 * Run the last of `cells`. The last message that `listen` gets has a result.
 * @param {Code[]} cells
 * @param {Job["listen"]} listen
 */
export function run(cells, listen) {
  jobs.push({ cells, listen });
  warmUp();
  if (jobs.length > 1) return listen({ status: "Waiting for another cell…" });
  listen(latest);
  worker?.send(cells);
}

/** End Python, and with it every run. Only a page with special headers could interrupt it. */
export function stop() {
  const earlier = jobs[0]?.earlier;
  if (earlier !== undefined) jobs[0].listen({ piece: { kind: "note", text: "", earlier } });
  end("Stopped. The cell did not finish; your code is as you left it.");
}

/** @param {Message} message */
function receive(message) {
  if (message.crash) return end(message.crash);
  if (message.status) latest = message;
  const job = jobs[0];
  if (!job) return;
  if (message.reached !== undefined) {
    const last = message.reached === job.cells.length - 1;
    job.earlier = last ? undefined : message.reached;
    return job.listen({ ...message, status: last ? "Running…" : "Running the cells above…" });
  }
  job.listen(message);
  if (!message.result) return;
  latest = { status: "Running…" };
  jobs.shift();
  if (jobs.length) worker?.send(jobs[0].cells);
}

/** @param {string} text */
function end(text) {
  worker?.end();
  worker = null;
  for (const { listen } of jobs.splice(0)) {
    listen({ piece: { kind: "note", text } });
    listen({ result: { ok: false, verdicts: {} } });
  }
}
