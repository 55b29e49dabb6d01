/** Problems of one kind, one after another. */

import { html, set, setText } from "../kit/dom.js";
import { Store } from "../kit/storage.js";
import {
  families,
  familyOf,
  find,
  fresh,
  history,
  inOrder,
  noteShown,
  page,
  work,
} from "./bank.js";
import { button, notice } from "./controls.js";
import { ProblemView } from "./problem.js";

const MOST_EARLIER = 8;

export class Drill {
  family = "";
  /** @type {ProblemView | undefined} */
  #view;
  #requests = 0;
  #place = html("div");
  #earlier = html("span", { class: "lsq-choices" });
  #notice = notice();

  /** @param {Element} host */
  constructor(host) {
    const another = button("New numbers", async () => {
      await this.#show(undefined);
      this.#view?.focus();
    });
    const foot = html("div", { class: "lsq-choices" }, another, this.#earlier);
    host.append(this.#notice.element, this.#place, foot);
  }

  /**
   * Carry on with the problem of this kind that was last open on this page, if there was one.
   * @param {string} family
   */
  open(family) {
    this.family = family;
    const last = history().findLast((met) => met.page === page && familyOf(met.key) === family);
    return this.#show(last?.key);
  }

  /** @param {string | undefined} key */
  #show(key) {
    const request = ++this.#requests;
    return this.#notice.attempt(async () => {
      const known = key && (await find(key));
      const { problem, repeated } = known
        ? { problem: known, repeated: false }
        : await fresh(this.family);
      if (request !== this.#requests) return;
      noteShown(problem.key);
      this.#view?.remove();
      this.#view = new ProblemView(this.#place, problem, { blank: repeated });
      if (repeated) {
        this.#notice.element.append("You have met them all. This is the one from longest ago.");
      }
      this.#listEarlier(problem.key);
    });
  }

  /** @param {string} current */
  #listEarlier(current) {
    const begun = inOrder(work).filter(({ key, test }) => familyOf(key) === this.family && !test);
    const buttons = begun.flatMap(({ key, solved }, n) => {
      const old = n < begun.length - MOST_EARLIER;
      if (key === current || (old && solved)) return [];
      return button(`${n + 1}${solved ? " ✓" : ""}`, async () => {
        await this.#show(key);
        this.#view?.focus();
      });
    });
    this.#earlier.replaceChildren(...(buttons.length ? ["Go back to:", ...buttons] : []));
  }
}

/**
 * A button for each kind, which counts those solved, above one drill.
 * @param {Element} host
 * @returns {(family: string) => Promise<void>} opens a kind
 */
export function chooser(host) {
  const names = Object.keys(families);
  const buttons = names.map((name) => button("", () => choose(name)));
  host.append(
    html("div", { class: "lsq-choices", role: "group", "aria-label": "Kind" }, ...buttons),
  );
  const drill = new Drill(host);

  const draw = () => {
    const solved = inOrder(work).filter((record) => record.solved === true);
    for (const [n, name] of names.entries()) {
      const count = solved.filter(({ key }) => familyOf(key) === name).length;
      setText(buttons[n], families[name].title + (count ? ` ✓${count}` : ""));
      set(buttons[n], { "aria-pressed": String(name === drill.family) });
    }
  };
  /** @param {string} family */
  const choose = (family) => {
    const opened = drill.open(family);
    draw();
    return opened;
  };
  // A store does not hear its own writes.
  new Store("lsq-practice:").watch(draw);
  const last = history().findLast((met) => met.page === page);
  choose(last ? familyOf(last.key) : names[0]);
  return choose;
}
