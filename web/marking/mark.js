/** One student's mark for one question: its fields, and all that stands in the way of counting it. */

import { html, set } from "../kit/dom.js";
import { button, parsed, spelled, warning } from "./parts.js";
import { change } from "./server.js";

/** @typedef {import("./types").Entry} Entry */
/** @typedef {import("./types").Field} Field */
/** @typedef {import("./types").Score} Score */

const MISTYPED = "Not saved: ";

export class Mark {
  /** @param {Entry} entry */
  constructor(entry) {
    this.entry = entry;
    /** The fingerprint of the answer on the screen, which a late file may overtake. */
    this.answer = entry.fingerprint;
    const [score, comment] = [entry.standing.score.at(-1), entry.standing.comment.at(-1)];
    this.score = /** @type {Score | null} */ (score?.value ?? null);
    /** An edit replaces only what is in the fields. A clash is settled by its own buttons. */
    this.seen = {
      score: score ? [score.uid] : [],
      comment: comment ? [comment.uid] : [],
      check: entry.standing.check.map((one) => one.uid),
    };
    this.fault = "";
    /** The changes by which mistyped points hold up the total, even once the page is closed. */
    this.holds = entry.standing.check
      .filter((one) => String(one.value).startsWith(MISTYPED))
      .map((one) => one.uid);
    this.isHeld = this.holds.length > 0;
    this.hasCommented = false;
    this.onChange = () => {};

    const about = entry.question === "adjustment" ? "the adjustment" : entry.question;
    this.points = html("input", { class: "points", "aria-label": `Points for ${about}` });
    set(this.points, { autocomplete: "off", inputmode: entry.least < 0 ? null : "decimal" });
    if (entry.needsReason) this.points.placeholder = spelled(entry.automatic);
    const word = entry.needsReason ? "Reason" : "Comment";
    this.comment = html("textarea", { rows: 1, "aria-label": `${word} for ${about}` });
    this.comment.value = String(comment?.value ?? "");
    this.warnings = html("div", { "aria-live": "polite" });

    let before = this.score;
    this.points.addEventListener("focus", () => {
      before = this.score;
      this.points.select();
    });
    this.points.addEventListener("input", () => this.readPoints(before));
    this.comment.addEventListener("input", () => this.save("comment", this.comment.value));
    this.show();
  }

  get ticks() {
    return this.score?.ticks ?? [];
  }

  get ticked() {
    const items = this.entry.rubric.filter((item) => this.ticks.includes(item.id));
    return items.reduce((sum, item) => sum + item.points, 0);
  }

  get total() {
    if (!this.score) return null;
    return Math.min(Math.max(this.ticked + this.score.extra, this.entry.least), this.entry.most);
  }

  /** @param {string[]} ticks @param {number} extra */
  give(ticks, extra) {
    this.setFault("");
    this.save("score", { ticks, extra, answer: this.answer });
  }

  /** @param {string} id */
  toggle(id) {
    const others = this.ticks.filter((tick) => tick !== id);
    // Points that were typed with nothing ticked were the whole mark, and not an extra.
    const extra = this.ticks.length ? (this.score?.extra ?? 0) : 0;
    this.setFault("");
    if (!this.ticks.includes(id)) this.give([...others, id], extra);
    else if (others.length) this.give(others, extra);
    else this.save("score", null);
  }

  fullMarks() {
    const items = this.entry.rubric.filter((item) => item.points > 0);
    const sum = items.reduce((total, item) => total + item.points, 0);
    this.give(
      items.map((item) => item.id),
      Math.max(this.entry.most - sum, 0),
    );
  }

  /** @param {string} digit */
  startTyping(digit) {
    this.points.focus();
    this.points.value = digit;
    this.points.dispatchEvent(new Event("input"));
  }

  /** @param {string} text */
  setComment(text) {
    this.comment.value = text;
    this.save("comment", text);
  }

  /** Take in the server's view, which may hold another marker's change. @param {Entry} entry */
  update(entry) {
    this.entry = entry;
    const comment = entry.standing.comment.at(-1);
    if (comment && !this.hasCommented) {
      this.comment.value = String(comment.value);
      this.seen.comment = [comment.uid];
    }
    this.show();
  }

  /** @param {Score | null} before */
  readPoints(before) {
    const [text, { least, most }] = [this.points.value.trim(), this.entry];
    const typed = parsed(text);
    if (typed >= least && typed <= most) this.give(this.ticks, typed - this.ticked);
    else {
      const isBegun = /^[-−.,]?$/.test(text);
      this.setFault(isBegun ? "" : `${MISTYPED}“${text}” is not a number from ${least} to ${most}`);
      // On the way to a mistaken 15, the 1 was saved.
      const value = text ? before : null;
      if (value === this.score) this.show();
      else this.save("score", value);
    }
  }

  /** @param {string} fault what is wrong with the typed points, if anything */
  setFault(fault) {
    if (fault || this.isHeld) {
      const { student, question } = this.entry;
      this.holds = [change({ student, question, field: "check", value: fault }, this.holds)];
    }
    this.fault = fault;
    this.isHeld = fault !== "";
  }

  /** @param {Field} field @param {Score | string | null} value */
  save(field, value) {
    const { student, question } = this.entry;
    if (field === "score") this.score = /** @type {Score | null} */ (value);
    if (field === "comment") this.hasCommented = true;
    this.seen[field] = [change({ student, question, field, value }, this.seen[field])];
    this.show();
  }

  show() {
    if (document.activeElement !== this.points && !this.fault) {
      this.points.value = spelled(this.total);
    }
    set(this.points, { "aria-invalid": this.fault ? "true" : null });
    const found = [...this.entry.clashes.map((field) => this.clash(field)), ...this.doubts()];
    // Rebuilt only if it differs, or a button could vanish between the press and the release.
    if (found.map((one) => one.textContent).join("") !== this.warnings.textContent) {
      this.warnings.replaceChildren(...found);
    }
    this.onChange();
  }

  /** @param {Field} field */
  clash(field) {
    const choices = this.entry.standing[field].map((one) =>
      button(`Keep ${one.words} (${one.who})`, () => {
        const all = this.entry.standing[field].map((other) => other.uid);
        this.seen[field] = [...all, ...this.seen[field]];
        this.entry.clashes = this.entry.clashes.filter((other) => other !== field);
        if (field === "comment") this.comment.value = String(one.value);
        this.save(field, one.value);
      }),
    );
    const what = field === "score" ? "marks" : "comments";
    return warning(`These ${what} clash, and the total waits for your choice. `, ...choices);
  }

  doubts() {
    const { entry, score } = this;
    const found = this.fault ? [warning(`${this.fault}. The total waits for one.`)] : [];
    // The server's word on a mistyping is old news while it is in the field, or once it is mended.
    const isOldNews = Boolean(this.fault) || !this.isHeld;
    const checks = entry.standing.check.map((one) => String(one.value));
    const check = checks
      .filter((text) => text && !(isOldNews && text.startsWith(MISTYPED)))
      .join(" ");
    const isChanged = score && score.answer !== entry.fingerprint;
    if (this.answer !== entry.fingerprint) {
      const show = button("Show it", () => location.reload());
      found.push(warning("A newer answer has come in. ", show));
    } else if (isChanged || check) {
      const keep = button("Keep the mark", () => {
        this.setFault("");
        if (check) {
          // It may have come in since the screen was opened.
          this.seen.check.push(...this.entry.standing.check.map((one) => one.uid));
          this.entry.standing.check = [];
          this.save("check", "");
        }
        if (this.score) this.give(this.ticks, this.score.extra);
      });
      found.push(warning(`Check: ${check || "answer changed since it was marked"}. `, keep));
    }
    const matters = score && (entry.question !== "adjustment" || score.extra !== 0);
    if (entry.needsReason && matters && !this.comment.value.trim()) {
      found.push(warning("Give a reason, which the student will see. The total waits for it."));
    }
    return found;
  }
}
