/** "Test me": six problems of different kinds, marked together at the end. */

import { FROM_DISK } from "../cells/assets.js";
import { html } from "../kit/dom.js";
import { families, familyOf, find, fresh, inOrder, isKey, page, shuffled, tests } from "./bank.js";
import { button, notice } from "./controls.js";
import { ProblemView } from "./problem.js";
import { save } from "./saving.js";

const SIZE = 6;

export class Test {
  /** @type {ProblemView[]} */
  #views = [];
  #key = "";
  #requests = 0;
  #notice = notice();
  #paper = html("div");
  #result = html("div", { class: "lsq-test-result", tabindex: -1 });
  #foot = html("div", { class: "lsq-choices" });

  /**
   * @param {Element} host
   * @param {(family: string) => void} practise takes the reader to more of one kind
   */
  constructor(host, practise) {
    this.practise = practise;
    host.append(this.#paper, this.#result, this.#notice.element, this.#foot);
    tests.watch((key) => (key === this.#key ? this.#drawEnd() : this.#drawFoot()));
    this.#drawFoot();
    const last = sittings().at(-1);
    if (last && !last.right) this.#open(last.key);
  }

  async #begin() {
    this.#foot.replaceChildren(); // A second press would begin a second test.
    await this.#notice.attempt(async () => {
      const drawn = await Promise.all(kinds().map(fresh));
      const at = Date.now();
      const problems = drawn.map(({ problem }) => problem.key);
      const record = { page, exercise: "Test me", text: "Not yet marked", at, problems };
      save(tests, String(at), record, this.#result);
      await this.#open(String(at));
      this.#views[0]?.focus();
    });
    this.#drawFoot();
  }

  /** @param {string} key */
  #open(key) {
    const request = ++this.#requests;
    return this.#notice.attempt(async () => {
      const problems = await Promise.all(tests.get(key).problems.map(find));
      if (request !== this.#requests) return;
      if (problems.includes(undefined)) throw new Error("That test is from another edition.");
      for (const view of this.#views) view.remove();
      this.#key = key;
      this.#views = problems.map(
        (problem, n) => new ProblemView(this.#paper, problem, { heading: `${n + 1}. `, test: key }),
      );
      this.#drawEnd();
    });
  }

  async #mark() {
    await new Promise((resolve) => {
      const skip = button("Mark the test without it", () => resolve(null));
      this.#foot.replaceChildren("Waiting for the checker to finish with your derivation…", skip);
      Promise.all(this.#views.map((view) => view.settled())).then(resolve);
    });
    const right = this.#views.map((view) => view.mark());
    const text = `${score(right)} right`;
    save(tests, this.#key, { ...tests.get(this.#key), text, right }, this.#paper);
    this.#drawEnd();
    this.#result.focus();
  }

  #drawEnd() {
    const sitting = sittings().find(({ key }) => key === this.#key);
    this.#result.replaceChildren();
    if (sitting?.right) {
      const { problems, right } = sitting;
      for (const view of this.#views) view.allowHelp();
      const advice = [...problems.keys()]
        .filter((n) => !right[n])
        .map((n) => this.#advice(n, familyOf(problems[n])));
      const next = advice.length ? "Here is what to reread." : "There is nothing to reread.";
      const headline = html("p", {}, html("strong", {}, `${score(right)} right.`), " ", next);
      this.#result.append(headline, html("ul", {}, ...advice));
    }
    this.#drawFoot();
  }

  /**
   * @param {number} n its place in the test
   * @param {string} family
   */
  #advice(n, family) {
    const { title } = families[family];
    const row = [...document.querySelectorAll("#where-each-kind-is-explained tr")].find(
      (each) => each.firstElementChild?.textContent?.trim() === title,
    );
    const sections = [...(row?.querySelectorAll("a") ?? [])];
    const links = sections.flatMap((link, i) => [i ? "; " : "Reread: ", link.cloneNode(true)]);
    const buttons = html(
      "div",
      { class: "lsq-choices" },
      button(`Go to ${n + 1}`, () => this.#views[n].focus()),
      button("More like it", () => this.practise(family)),
    );
    return html("li", {}, html("strong", {}, `${n + 1}. ${title}`), html("br"), ...links, buttons);
  }

  #drawFoot() {
    const all = sittings();
    const sitting = all.some(({ key, right }) => key === this.#key && !right);
    const main = { class: "lsq-button lsq-test-button" };
    const first = sitting
      ? button("Mark my test", () => this.#mark(), main)
      : button(all.length ? "Test me again" : "Test me", () => this.#begin(), main);
    const earlier = all
      .filter(({ key }) => key !== this.#key)
      .map(({ key, right }) =>
        button(right ? score(right) : "Unfinished", async () => {
          await this.#open(key);
          this.#views[0]?.focus();
        }),
      );
    this.#foot.replaceChildren(first, ...(earlier.length ? ["Earlier tests:", ...earlier] : []));
  }
}

/** The stored tests that are whole, the oldest first. */
function sittings() {
  return inOrder(tests).filter(
    ({ problems, right = [] }) =>
      Array.isArray(problems) && problems.every(isKey) && Array.isArray(right),
  );
}

/** In the book's order, with one derivation last. From disk Python cannot start, so with none. */
function kinds() {
  const names = Object.keys(families);
  const derivations = shuffled(names.filter((name) => families[name].derived));
  const derived = FROM_DISK ? [] : derivations.slice(0, 1);
  const entered = names.filter((name) => !families[name].derived);
  const chosen = shuffled(entered).slice(0, SIZE - derived.length);
  return [...entered.filter((name) => chosen.includes(name)), ...derived];
}

/** @param {boolean[]} right */
const score = (right) => `${right.filter(Boolean).length} of ${right.length}`;
