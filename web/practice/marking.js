/** Say whether one part of an answer is right, and if not, which slip would explain it. */

import { compare, readNumber } from "./numbers.js";

/**
 * @typedef {object} Mark
 * @property {"right" | "wrong" | "open"} verdict "open" if there is nothing to judge yet
 * @property {string} message
 * @property {number[]} boxes those that the message is about
 */

/**
 * @param {Part} part
 * @param {string[]} entries the choice, or what is in each box, row by row
 * @returns {Mark}
 */
export function mark(part, entries) {
  if (entries.every((entry) => !entry.trim())) return open("Not answered yet.", []);
  if (part.choices.length === 0) return markNumbers(part, entries);
  if (entries[0] === part.answer[0]) return RIGHT;
  const slip = part.slips.find(({ gives }) => gives[0] === entries[0]);
  return wrong(slip?.hint ?? part.hint, []);
}

/**
 * @param {Part} part
 * @param {string[]} entries
 * @returns {Mark}
 */
function markNumbers(part, entries) {
  const readings = entries.map(readNumber);
  const unread = placesOf(null, readings);
  const garbled = unread.filter((box) => entries[box].trim());
  if (garbled.length) return open("Write one number in a box, such as 0.4 or -2/5.", garbled);
  if (unread.length) return open("Fill in every box. Write 0 for a zero.", unread);

  /** @param {(string | number)[]} values */
  const against = (values) =>
    readings.map((reading, box) => reading && compare(reading, Number(values[box]), part.within));
  const results = against(part.answer);
  if (results.every((result) => result === "right")) return RIGHT;

  const negated = part.answer.map((value) => -value);
  const slips = [...part.slips, { hint: "Check the sign.", gives: negated }];
  const slip = slips.find(({ gives }) => against(gives).every((result) => result === "right"));
  const missed = placesOf("wrong", results);
  if (slip) return wrong(slip.hint, missed);
  if (missed.length === 0) {
    return open("Close. Give more decimal places, or a fraction.", placesOf("rough", results));
  }
  const count =
    missed.length === 1 ? "One entry is wrong. " : `${missed.length} entries are wrong. `;
  return wrong(entries.length > 1 ? count + part.hint : part.hint, missed);
}

/** @type {Mark} */
const RIGHT = { verdict: "right", message: "✓ Right.", boxes: [] };

/** @type {(hint: string, boxes: number[]) => Mark} */
const wrong = (hint, boxes) => ({ verdict: "wrong", message: `✗ Not yet. ${hint}`, boxes });

/** @type {(message: string, boxes: number[]) => Mark} */
const open = (message, boxes) => ({ verdict: "open", message, boxes });

/** @type {(value: unknown, list: unknown[]) => number[]} */
const placesOf = (value, list) => [...list.keys()].filter((place) => list[place] === value);
