/** A derivation in a link: `#pad=1.` and then its text and task, as JSON in URL-safe base 64. */

import { ROOT } from "../cells/assets.js";

/** @typedef {{text: string, task: import("./report.js").Task}} Derivation */

const KEYWORDS = ["given", "start", "goal", "milestones", "form"];

/** @param {Derivation} derivation */
export function toLink({ text, task }) {
  const bytes = new TextEncoder().encode(JSON.stringify({ text, ...task }));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const safe = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`chapters/algebra.html#pad=1.${safe}`, ROOT).href;
}

/**
 * @param {string} hash one that starts with "#pad="
 * @returns {Derivation}
 * @throws {Error} with words for the reader, if it cannot be read
 */
export function fromLink(hash) {
  const [version, safe = ""] = hash.slice("#pad=".length).split(".");
  if (Number(version) > 1) throw new Error("This link was made by a later edition of the book.");
  const fields = decoded(safe);
  if (typeof fields?.text !== "string") {
    throw new Error("This link has been cut short or changed. Ask for the whole link again.");
  }
  const given = KEYWORDS.filter((word) => typeof fields[word] === "string");
  return { text: fields.text, task: Object.fromEntries(given.map((word) => [word, fields[word]])) };
}

/** @param {string} safe */
function decoded(safe) {
  try {
    const binary = atob(safe.replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(binary, (c) => c.charCodeAt(0))));
  } catch {
    return null;
  }
}
