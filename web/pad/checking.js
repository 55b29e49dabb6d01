/**
 * The two Pythons that all of a page's pads share. One reads and tests, and one proves. Loading
 * sympy blocks a Python for seconds, and a typeset line or a counterexample must not wait for that.
 */

import { launch } from "../cells/launch.js";

/**
 * @typedef {{report?: import("./report.js").Report, status?: string, crash?: string}} News
 * @typedef {{text: string, task: import("./report.js").Task, listen: (news: News) => void}} Job
 */

/** Checking this imports all that a checker will need. */
const REHEARSAL = { text: "(XW)' = W'X'", task: {}, listen() {} };

class Checker {
  /** @type {ReturnType<typeof launch> | null} */
  #worker = null;
  /** @type {Map<object, Job>} Only each pad's latest text is worth checking. */
  #waiting = new Map();
  /** @type {Job | null} */
  #running = null;
  #stages;
  #finished;

  /**
   * @param {string[]} stages the reports that it gives
   * @param {() => void} finished called after each job
   */
  constructor(stages, finished = () => {}) {
    this.#stages = stages;
    this.#finished = finished;
  }

  get started() {
    return this.#worker !== null;
  }

  /**
   * @param {object} asker
   * @param {Job} job
   */
  ask(asker, job) {
    this.#waiting.set(asker, job);
    this.#worker ??= launch("pad-worker.js", (message) => this.#receive(message));
    if (!this.#running) this.#next();
  }

  #next() {
    const [first] = this.#waiting;
    this.#running = first?.[1] ?? null;
    if (!first) return;
    const [asker, { text, task }] = first;
    this.#waiting.delete(asker);
    this.#worker?.send({ text, task, stages: this.#stages });
  }

  /** @param {News & {result?: object}} message */
  #receive(message) {
    const running = this.#running;
    if (!running) return;
    if (message.report) running.listen(message);
    else if (message.result) {
      this.#next();
      this.#finished();
    } else {
      for (const job of [running, ...this.#waiting.values()]) job.listen(message);
    }
    if (message.crash) {
      this.#worker?.end();
      this.#worker = this.#running = null;
      this.#waiting.clear();
    }
  }
}

const prover = new Checker(["done"]);
// The prover starts second, so that the two do not slow each other down.
const reader = new Checker(["read", "tested"], () => {
  for (const [asker, job] of unproved) prover.ask(asker, job);
  unproved.clear();
  if (!prover.started) prover.ask(REHEARSAL, REHEARSAL);
});
/** @type {Map<object, Job>} What was asked before the prover had started. */
const unproved = new Map();

/** Start fetching Python, unless that has been done. */
export function warmUp() {
  if (!reader.started) reader.ask(REHEARSAL, REHEARSAL);
}

/**
 * `job.listen` hears each report, perhaps out of order. A later job of the asker's may replace it.
 * @param {object} asker
 * @param {Job} job
 */
export function check(asker, job) {
  reader.ask(asker, job);
  if (prover.started) prover.ask(asker, job);
  else unproved.set(asker, job);
}

/**
 * How `text` is understood, or nothing if Python cannot start.
 * @param {string} text
 * @param {Job["task"]} task
 * @returns {Promise<import("./report.js").Report | undefined>}
 */
export function read(text, task) {
  return new Promise((resolve) => {
    /** @param {News} news */
    const listen = ({ report, crash }) => {
      if (report || crash) resolve(report);
    };
    reader.ask(listen, { text, task, listen });
  });
}
