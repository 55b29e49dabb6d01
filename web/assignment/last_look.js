/** Before handing in: where each question stands, and a run of everything as marking will run it. */

import * as python from "../cells/python.js";
import { html, setText } from "../kit/dom.js";
import { button, QUIET } from "./controls.js";
import { checkedBy } from "./handout.js";
import { standing } from "./standing.js";

/** @typedef {import("./standing.js").Standing} Standing */

const MARKS = { unanswered: "○", answered: "●", doubtful: "!", done: "✓" };
/** Half of what marking allows by default, since its computer may be slower than this one. */
const LONG_SECONDS = 60;
/** @type {Standing} */
const REDEFINED = {
  state: "doubtful",
  words:
    "It passes where it stands, but a later cell uses one of its names again. " +
    "If that is a function, the later one is marked.",
};

export class LastLook {
  #sheet;
  #list = html("ul", { class: "assignment-standings" });
  #start = button("Run everything", () => this.#run());
  #stop = button("Stop", python.stop, { hidden: true });
  #status = html("span", { class: "assignment-aside", role: "status" });
  /** @type {{code: string, words: string, failingAtEnd: string[]}} The last run of everything. */
  #ran = { code: "", words: "", failingAtEnd: [] };
  #drawn = "";

  /** @param {import("./sheet.js").Sheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
    this.element = html(
      "div",
      { class: "assignment-last-look", tabindex: -1 },
      html("h3", {}, "A last look"),
      html("div", { class: "assignment-tools" }, this.#start, this.#stop, this.#status),
      this.#list,
      html(
        "p",
        {},
        "Marking uses other inputs, so this is a guide and not your score. When you are ready, " +
          "press Download, and upload that file to your course site. ",
        html("strong", {}, "This page hands in nothing for you."),
      ),
    );
    // A pad's verdict comes a moment after the typing.
    const options = { subtree: true, attributeFilter: ["data-verdict"] };
    new MutationObserver(() => this.update()).observe(sheet.element, options);
  }

  update() {
    const isCurrent = this.#ran.code === this.#sheet.code;
    if (this.#stop.hidden) setText(this.#status, isCurrent ? this.#ran.words : "");
    const rows = this.#rows(isCurrent ? this.#ran.failingAtEnd : []);
    const wording = JSON.stringify(rows.map(({ name, words }) => [name, words]));
    if (wording === this.#drawn) return;
    this.#drawn = wording;
    const items = rows.map(({ name, state, words, go }) =>
      html(
        "li",
        { "data-state": state },
        html("span", { "aria-hidden": "true" }, MARKS[state]),
        button(name, go, QUIET),
        html("span", {}, words),
      ),
    );
    this.#list.replaceChildren(...items);
  }

  /** @param {string[]} failingAtEnd the questions whose checks fail after the last cell */
  #rows(failingAtEnd) {
    const sheet = this.#sheet;
    /** @type {(Standing & {name: string, go: () => void})[]} */
    const rows = [];
    if (sheet.lacksNumber) {
      const go = () => sheet.goToNumber();
      rows.push({ name: "Student number", state: "doubtful", words: "Not entered.", go });
    }
    for (const section of sheet.sections) {
      if (section.number) {
        const own = standing(section, sheet);
        const isRedefined = own.state === "done" && failingAtEnd.includes(`q${section.number}`);
        const name = `${section.number}. ${section.title}`;
        rows.push({
          name,
          ...(isRedefined ? REDEFINED : own),
          go: () => sheet.goTo(section.parts[0]),
        });
      }
      for (const part of section.parts) {
        const outcome = part.removed ? undefined : sheet.outcome(part);
        if (!outcome || outcome.ok) continue;
        const name = section.number ? `A cell in question ${section.number}` : "A cell";
        rows.push({ name, state: "doubtful", words: failure(outcome), go: () => sheet.goTo(part) });
      }
    }
    return rows;
  }

  async #run() {
    const sheet = this.#sheet;
    if (!this.#stop.hidden) return;
    if (sheet.lacksNumber) return sheet.goToNumber();
    const checks = sheet.sections
      .flatMap(({ parts }) => parts)
      .filter(({ role }) => role === "check");
    const names = JSON.stringify(checks.map(({ source }) => checkedBy(source)));
    const last = `import checks\n[q for q in ${names} if not checks.check(q, globals()).passed]`;
    const code = sheet.code;
    this.#stop.hidden = false;
    const { value, seconds } = await sheet.runAll(last, (words) => setText(this.#status, words));
    if (document.activeElement === this.#stop) this.#start.focus();
    this.#stop.hidden = true;
    let words = value === undefined ? "It did not get to the end." : "Every cell has run.";
    if (seconds > LONG_SECONDS)
      words += ` That took ${seconds} seconds, and marking has a time limit.`;
    this.#ran = { code, words, failingAtEnd: value?.match(/q\d+/g) ?? [] };
    this.update();
  }
}

/** @param {import("./sheet.js").Outcome} outcome */
function failure({ pieces }) {
  const error = pieces.findLast(({ kind }) => kind === "error")?.text;
  if (!error)
    return "It did not finish. If marking cannot finish it, later questions earn nothing.";
  const cause = error.split("\n").find((line) => !line.startsWith("Line ")) ?? "";
  const [, absent] = /^ModuleNotFoundError: (?:No module named ')?(\w+)/.exec(cause) ?? [];
  if (absent)
    return `It stops at importing ${absent}, which marking lacks too. Delete that import.`;
  return `It fails with ${cause.slice(0, 200)}`;
}
