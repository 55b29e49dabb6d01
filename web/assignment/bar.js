/** What stays in sight: whether the work is saved, a way to each question, and the download. */

import { html, setText } from "../kit/dom.js";
import { button, questions } from "./controls.js";
import { download } from "./notebook.js";
import { isAnswered } from "./standing.js";

const NOT_SAVED =
  "Not saved: the browser's storage is full, blocked or cleared. Download before you leave.";

export class Bar {
  #sheet;
  #status = html("span", { role: "status" });
  #menu = html("select", { "aria-label": "Go to a question" });
  /** What was said of the last download, until the work changes again. */
  #said = { words: "", changed: 0 };

  /**
   * @param {import("./sheet.js").Sheet} sheet
   * @param {HTMLElement} lastLook
   */
  constructor(sheet, lastLook) {
    this.#sheet = sheet;
    const asked = sheet.work.sections().filter(({ number }) => number);
    this.#menu.append(
      new Option("Go to…", ""),
      ...asked.map(({ number, title }) => new Option(`${number}. ${title}`, String(number))),
      new Option("A last look", "last"),
    );
    this.#menu.addEventListener("change", () => {
      const chosen = asked.find(({ number }) => String(number) === this.#menu.value);
      this.#menu.value = "";
      if (chosen) return sheet.goTo(chosen.parts[0]);
      lastLook.scrollIntoView();
      lastLook.focus({ preventScroll: true });
    });
    const save = button("Download", () => this.#download(), {
      class: "assignment-button assignment-main",
    });
    this.element = html("div", { class: "assignment-bar" }, this.#status, this.#menu, save);
  }

  /** @param {boolean} writing whether something is still on its way to storage */
  update(writing) {
    const { work, sections } = this.#sheet;
    const asked = sections.filter(({ number }) => number);
    const answered = `${asked.filter(isAnswered).length} of ${asked.length} answered.`;
    const isNewer = work.downloaded && work.downloaded < work.changed;
    let news = isNewer ? `Saved here, but changed since your download. ${answered}` : "";
    if (work.failing) news = NOT_SAVED;
    if (this.#said.changed === work.changed) news = this.#said.words;
    // A large record takes a moment, and until then nothing new is known.
    if (writing && !work.failing) return;
    setText(this.#status, news || `Saved here. ${answered}`);
    this.#status.classList.toggle("assignment-news", Boolean(news));
    this.element.classList.toggle("assignment-unsaved", work.failing);
  }

  #download() {
    const { work, sections, lacksNumber } = this.#sheet;
    // Under the hand-out's own name, it would be too easy to hand in the blank one.
    const name = `${work.handout.name}-${work.number.replace(/[^\w-]/g, "") || "my-work"}.ipynb`;
    download(work.notebook(), name);
    work.noteDownload();
    const blank = sections.filter((section) => section.number && !isAnswered(section));
    const words = [`Downloaded ${name}.`];
    if (lacksNumber) words.push("It has no student number.");
    if (blank.length) words.push(`Not answered: ${questions(blank.map(({ number }) => number))}.`);
    if (words.length === 1) words.push("Upload it to your course site.");
    this.#said = { words: words.join(" "), changed: work.changed };
    this.update(false);
  }
}
