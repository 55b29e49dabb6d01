/** How far each question has got, in words. */

import { verdicts } from "./code.js";
import { derivationIn, PLACEHOLDER } from "./handout.js";
import { joined } from "./notebook.js";

/**
 * @typedef {import("./work.js").Part} Part
 * @typedef {import("./work.js").Section} Section
 * @typedef {import("./sheet.js").Sheet} Sheet
 * @typedef {{state: "unanswered" | "answered" | "doubtful" | "done", words: string}} Standing
 */

/** @type {Standing} */
const UNANSWERED = { state: "unanswered", words: "Not answered." };
/** @type {Standing} */
const UNFINISHED = { state: "doubtful", words: "There is still a ... to fill in." };
/** Where the hand-out leaves room for an answer. */
const GAP = /(^|=|return)\s*\.\.\.[ \t]*$/m;
/** @type {Record<string, Standing>} By the pad's verdict. */
const DERIVATIONS = {
  // No tick: the goal and the milestones are not in the hand-out, so the page cannot judge those.
  proved: {
    state: "answered",
    words: "Every step is proved. Only marking can tell if that is all the working.",
  },
  false: { state: "doubtful", words: "A step is false." },
  shapes: { state: "doubtful", words: "In one step the shapes do not fit." },
  unreadable: { state: "doubtful", words: "A line could not be read, so it will go to a person." },
  undecided: { state: "answered", words: "A step is undecided, so it will go to a person." },
};

/**
 * Whether the student has put anything of their own in a cell.
 * @param {Part} part
 */
export function isTouched({ role, source, removed, original }) {
  const blank = String(original.metadata?.lsq?.blank ?? "").trim();
  if (removed) return false;
  if (role === "code") return source.trim() !== blank;
  if (role === "derivation") return !["", blank].includes(derivationIn(source).text.trim());
  if (role === "given") return source !== joined(original.source);
  const isOwn = ["answer", "note", "scratch"].includes(role);
  return isOwn && Boolean(source.replace(PLACEHOLDER, "").trim());
}

/**
 * Scratch work is no answer, and a note answers only a question that a person may mark.
 * @param {Section} section
 */
export function isAnswered({ parts }) {
  const byHand = parts.some(({ role }) => role === "answer" || role === "derivation");
  const answering = byHand ? ["answer", "derivation", "note"] : ["code"];
  return parts.some((part) => answering.includes(part.role) && isTouched(part));
}

/**
 * @param {Section} section
 * @param {Sheet} sheet
 * @returns {Standing}
 */
export function standing(section, sheet) {
  const parts = section.parts.filter(({ removed }) => !removed);
  const derivation = parts.find(({ role }) => role === "derivation");
  const hasCode = parts.some(({ role }) => role === "check" || role === "code");
  if (hasCode) return ofCode(parts, isAnswered(section), sheet);
  if (!isAnswered(section)) return UNANSWERED;
  if (derivation) return ofDerivation(derivation, sheet);
  return ofWriting(parts, sheet);
}

/**
 * @param {Part[]} parts
 * @param {boolean} answered
 * @param {Sheet} sheet
 * @returns {Standing}
 */
function ofCode(parts, answered, sheet) {
  const checks = parts.filter(({ role }) => role === "check");
  const results = checks.flatMap((part) => verdicts(sheet.outcome(part)?.pieces ?? []));
  const passes = results.filter(({ passed }) => passed).length;
  // The answer may lie in a cell of the student's own.
  if (!answered && !passes) return UNANSWERED;
  if (passes < results.length) {
    return { state: "doubtful", words: `Passes ${passes} of ${results.length} visible checks.` };
  }
  if (parts.some(({ role, source }) => role === "code" && GAP.test(source))) return UNFINISHED;
  if (passes) return { state: "done", words: "Passes the visible checks." };
  const wasChecked = checks.every((part) => sheet.outcome(part)?.ok);
  return { state: "answered", words: wasChecked ? "Answered." : "Answered, but not checked." };
}

/**
 * @param {Part} part
 * @param {Sheet} sheet
 * @returns {Standing}
 */
function ofDerivation(part, sheet) {
  if (!isTouched(part)) return { state: "answered", words: "Your note will go to a person." };
  const { text } = derivationIn(part.source);
  if (GAP.test(text)) return UNFINISHED;
  const pad = sheet.elementOf(part)?.querySelector("[data-lsq-pad]");
  const verdict = pad?.getAttribute("data-verdict") ?? "";
  const isJump = text.trim().split(/\n\s*/).length <= 2 && text.split("=").length <= 3;
  if (verdict === "proved" && isJump) {
    return {
      state: "doubtful",
      words: "It has only one step. Most of the points are for the working.",
    };
  }
  return DERIVATIONS[verdict] ?? { state: "answered", words: "Answered, but not checked." };
}

/**
 * @param {Part[]} parts
 * @param {Sheet} sheet
 * @returns {Standing}
 */
function ofWriting(parts, sheet) {
  const own = parts.filter(({ role }) => role === "answer" || role === "note");
  const text = own.map(({ source }) => source.replace(PLACEHOLDER, "")).join("\n");
  const picture = /!\[[^\]]*\]\(([^)]*)\)/g;
  const attached = own.flatMap((part) => Object.keys(sheet.work.attachments(part)));
  const addresses = Array.from(text.matchAll(picture), ([, address]) => address);
  const pasted = addresses.filter((address) => address.startsWith("data:"));
  const pictures = attached.length + pasted.length;
  if (new Set(addresses).size > pictures) {
    return { state: "doubtful", words: "It names a picture that is not in the notebook." };
  }
  const words = text.replace(picture, "").match(/\S+/g)?.length ?? 0;
  const amounts = [counted(words, "word"), counted(pictures, "photograph")];
  return { state: "done", words: `${amounts.filter(Boolean).join(" and ")}.` };
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  if (!count) return "";
  return count === 1 ? `1 ${noun}` : `${count} ${noun}s`;
}
