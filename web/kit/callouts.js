/** Labels that stand beside the things they name, and keep out of each other's way. */

import { html, polyline, set, setText, svg } from "./dom.js";
import { setMaths } from "./notation.js";
import { clamp } from "./scales.js";

/**
 * @typedef {object} Callout
 * @property {string} text for `typeset`
 * @property {number[]} at the pixel that it names
 * @property {number[]} offset from there to the label's nearest edge; a long one gets a line
 * @property {string} [kind] the label's colour: "target", "output", "residual" or "hint"
 * @property {string} [suffix] plain text to follow, which may be a reader's own
 * @property {number} [k] the class whose colour the suffix takes
 */

/** Pixels by which a label may step up or down, if its own place is taken. */
const STEPS = [0, 8, -8, 16, -16, 24, -24, 34, -34, 46, -46, 60, -60];
const LEADER_FROM = 13;

/**
 * @param {import("./plot.js").Plot} plot
 * @returns {(callouts: Callout[], crowds?: number[][][]) => void} shows these, of which earlier ones
 *   have first choice of place. Each of `crowds` is some pixels whose box is better left uncovered.
 */
export function calloutsOn(plot) {
  const leaders = plot.marks.appendChild(svg("path", { class: "lsq-leader" }));
  const layer = plot.area.appendChild(html("div", { class: "lsq-callouts" }));
  /** @type {HTMLElement[]} */
  const labels = [];

  return (callouts, crowds = []) => {
    while (labels.length < callouts.length) {
      labels.push(layer.appendChild(html("div", {}, html("span"), html("span"))));
    }
    for (const [i, label] of labels.entries()) {
      const { text = "", kind = null, suffix = "", k } = callouts[i] ?? {};
      set(label, { hidden: !text, "data-kind": kind });
      setMaths(label.children[0], text);
      setText(label.children[1], suffix);
      const colour = `color: color-mix(in srgb, var(--lsq-class-${k}) 68%, var(--lsq-ink))`;
      set(label.children[1], { style: k === undefined ? null : colour });
    }
    // All are measured before any is moved, so that the browser lays out once.
    const sizes = labels.map((label) => [label.offsetWidth, label.offsetHeight]);
    /** @type {number[][]} left, top, right and bottom */
    const taken = crowds.map((crowd) => {
      const [xs, ys] = [0, 1].map((i) => crowd.map((at) => at[i]));
      return [Math.min(...xs) - 3, Math.min(...ys) - 3, Math.max(...xs) + 3, Math.max(...ys) + 3];
    });
    let lines = "";
    for (const [i, { at, offset }] of callouts.entries()) {
      const [width, height] = sizes[i];
      const wanted = at[0] + offset[0] + (width * (Math.sign(offset[0]) - 1)) / 2;
      const left = clamp(wanted, 0, plot.width - width);
      const boxes = STEPS.map((step) => {
        const y = at[1] + offset[1] + (height * (Math.sign(offset[1]) - 1)) / 2 + step;
        const top = clamp(y, 0, plot.height - height);
        return [left, top, left + width, top + height];
      });
      const box = boxes.find((each) => !taken.some((other) => overlap(each, other))) ?? boxes[0];
      taken.push(box);
      labels[i].style.translate = `${Math.round(box[0])}px ${Math.round(box[1])}px`;
      const edge = [clamp(at[0], box[0], box[2]), clamp(at[1], box[1], box[3])];
      if (Math.hypot(edge[0] - at[0], edge[1] - at[1]) > LEADER_FROM) lines += polyline([at, edge]);
    }
    set(leaders, { d: lines });
  };
}

/** @type {(a: number[], b: number[]) => boolean} */
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
