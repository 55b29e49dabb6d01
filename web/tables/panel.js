/** What a playground says about the table that it draws, and about one that it could not draw. */

import { button } from "../kit/controls.js";
import { html, setText } from "../kit/dom.js";
import { menus, preview } from "./form.js";
import { read } from "./reading.js";
import { Texts } from "./texts.js";

/** @typedef {import("./reading.js").Reading} Reading */
/** @typedef {import("./reading.js").Result} Result */
/** @typedef {{title: string, text: string, result: Result}} Attempt */

export class TablePanel {
  #store;
  #report = html("p", { role: "status" });
  #form = html("div", { class: "lsq-table-form" });
  #refusal = html("div", { class: "lsq-table-form" });
  /** The first rows of the table that is drawn. */
  preview = html("div");
  element = html("div", { class: "lsq-table" }, this.#report, this.#refusal, this.#form);
  /** @type {Attempt | null} the last that was drawn, so that it need not be read again */
  #drawn = null;
  /** @type {Attempt | null} */
  #refused = null;
  /** @type {unknown[]} the entry and the reading that the panel describes */
  #described = [];
  #texts = new Texts((entry) => this.#textSettled(entry));

  /** @param {import("../figures/playground/store.js").Store} store */
  constructor(store) {
    this.#store = store;
  }

  /** @type {(title: string, text: string, told?: Reading) => void} */
  open(title, text, told = {}) {
    const attempt = { title, text, result: read(text, told) };
    const { scene, reading } = attempt.result;
    if (scene) {
      this.#drawn = attempt;
      this.#store.open(scene, title, { text, reading });
      this.#followMenu();
    }
    this.#show(scene ? null : attempt);
  }

  /** @type {(title: string, words: string) => void} for a file that is not even read */
  refuse(title, words) {
    this.#show({ title, text: "", result: { reading: {}, words } });
  }

  /** Follow the scene, whether Undo, the menu or another tab has changed it. */
  update() {
    const { entry } = this.#store;
    const [was, reading] = this.#described;
    this.#followMenu();
    if (entry !== was) this.#texts.lookAgain(entry);
    if (entry !== was || JSON.stringify(entry.reading) !== reading) this.#show(null);
  }

  #followMenu() {
    if (this.#store.memory) this.#texts.follow(this.#store.entries);
  }

  /** @param {import("../figures/playground/shelf.js").Entry} entry */
  #textSettled(entry) {
    if (entry !== this.#store.entry) return;
    // Menus that are already there stay, since the reader may have one open.
    if (this.#form.hasChildNodes()) this.#tell(this.#current());
    else this.#show(this.#refused);
  }

  /** @param {Reading} told another way to read the table that is drawn */
  #reread(told) {
    const { title, text = "" } = this.#store.entry;
    const attempt = { title, text, result: read(text, told) };
    const { scene, reading } = attempt.result;
    if (scene) {
      this.#drawn = attempt;
      this.#store.reread(scene, reading);
    }
    this.#show(scene ? null : attempt);
  }

  /** The scene's own table as it was read, if it has one. */
  #current() {
    const { title, text, reading } = this.#store.entry;
    if (!text || !reading) return null;
    const last = this.#drawn;
    if (last?.text !== text || JSON.stringify(last.result.reading) !== JSON.stringify(reading)) {
      this.#drawn = { title, text, result: read(text, reading) };
    }
    return this.#drawn?.result ?? null;
  }

  /** @param {Attempt | null} refused */
  #show(refused) {
    const { entry } = this.#store;
    this.#described = [entry, JSON.stringify(entry.reading)];
    this.#refused = refused;
    const focused = /** @type {HTMLElement | null} */ (this.element.querySelector(":focus"));
    const current = this.#current();
    // A choice that was refused stays in the menus, since the next may mend it.
    const same = refused !== null && refused.text === entry.text;
    const result = same ? refused.result : current;
    this.#form.replaceChildren(...(result ? menus(result, (told) => this.#reread(told)) : []));
    if (refused && !same && current) this.#form.prepend(`The plot still shows ${entry.title}:`);
    this.preview.replaceChildren(...(result?.table ? [preview(result)] : []));
    this.#refusal.replaceChildren(...(refused ? this.#waysOut(refused, same) : []));
    this.#tell(current);
    if (focused) this.#refocus(focused.dataset.name);
  }

  /** @param {Result | null} current */
  #tell(current) {
    const state = this.#texts.stateOf(this.#store.entry);
    this.element.ariaBusy = String(state === "reading" || state === "writing");
    setText(this.#report, this.#words(current));
    this.#report.classList.toggle("lsq-message", this.#refused !== null);
  }

  /** @param {Result | null} current */
  #words(current) {
    const { entry } = this.#store;
    if (this.#refused) {
      const { title, text, result } = this.#refused;
      const how = text === entry.text ? " that way" : "";
      return `${title} is not drawn${how}. ${result.words}`;
    }
    const state = this.#texts.stateOf(entry);
    if (!entry.reading || state === "reading") return "";
    if (!current) return "Only the drawn columns were kept. Open the table again to choose others.";
    const lost = " This browser will not keep its other columns after a reload.";
    return `${entry.title}: ${current.words}${state === "refused" ? lost : ""}`;
  }

  /** @type {(refused: Attempt, same: boolean) => HTMLElement[]} */
  #waysOut({ title, text, result }, same) {
    const giveUp = button(same ? "Back to what is drawn" : "Dismiss", () => this.#show(null));
    giveUp.dataset.name = "give up";
    const row = html("div", { class: "lsq-row" }, giveUp);
    if (same || !result.table) return [row];
    const mend = [...menus(result, (told) => this.open(title, text, told)), preview(result)];
    // Beside another table's menus these start folded, so that the two sets are not confused.
    const wasOpen = this.#refusal.querySelector("details[open]") !== null;
    const fold = html(
      "details",
      { open: wasOpen || !this.#store.entry.text },
      html("summary", {}, `Change how ${title} is read`),
      html("div", { class: "lsq-table-form" }, ...mend),
    );
    return [fold, row];
  }

  /** @param {string} [name] of the control that had the focus before it was replaced */
  #refocus(name) {
    const controls = [...this.element.querySelectorAll("[data-name]")];
    const shown = /** @type {HTMLElement[]} */ (controls).filter((c) => c.checkVisibility());
    const next = shown.find((control) => control.dataset.name === name) ?? shown[0];
    (next ?? this.#store.figure.root.querySelector("select"))?.focus();
  }
}
