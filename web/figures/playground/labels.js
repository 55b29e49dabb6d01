/** The models' names, written along their boundaries. */

import { put } from "./annotations.js";
import { centre } from "./cluster.js";
import { halo, tabFor } from "./halo.js";

/** @typedef {import("../../kit/plot.js").Plot} Plot */
/** @typedef {{at: number[], angle: number, half: number}} Spot a name's middle, and half its length */

/** How far a name's middle is from its line, and half its height. */
const [LIFT, HALF_HEIGHT] = [11.5, 8];
const [START, STEP] = [18, 6];

/**
 * Write each name on the side away from the other's, at the line's end further from the points.
 * If the outliers' tab or the plot's edge is in the way, the name changes sides or moves along.
 * @param {SVGTextElement[]} labels two
 * @param {(number[][] | undefined)[]} lines
 * @param {import("./store.js").Store} store
 * @param {Plot} plot
 */
export function labelLines(labels, lines, store, plot) {
  const [x, y] = centre(store.scene, false);
  /** @param {number[]} point */
  const remoteness = ([px, py]) => Math.hypot(px - plot.x(x), py - plot.y(y));
  const tab = store.scene.outliers.includes(true) && halo(store, plot).tab;
  /** @type {(i: number, from: number) => Spot | null} */
  const spotAt = (i, from) => {
    const line = lines[i];
    if (!line) return null;
    const path = remoteness(line[0]) > remoteness(line[line.length - 1]) ? line : line.toReversed();
    return spotOn(path, from, 3.6 * (labels[i].textContent?.length ?? 0));
  };
  /** @param {number} i */
  const clearSpot = (i) => {
    const other = spotAt(1 - i, START);
    for (let from = START; from < plot.width + plot.height; from += STEP) {
      const spot = spotAt(i, from);
      if (!spot) break;
      const [dx, dy] = other ? other.at.map((value, j) => value - spot.at[j]) : [0, plot.height];
      const otherBelow = dy * Math.cos(spot.angle) - dx * Math.sin(spot.angle);
      const away = otherBelow > 0.5 - i ? -LIFT : LIFT;
      const clear = (Math.abs(otherBelow) > 4 * LIFT ? [away, -away] : [away])
        .map((down) => shifted(spot, down))
        .find((beside) => isInside(beside, plot) && !(tab && touches(beside, tab, tabFor(plot))));
      if (clear) return clear;
    }
    return null;
  };
  for (const [i, label] of labels.entries()) {
    const spot = clearSpot(i);
    put(label, spot?.at ?? null, `rotate(${(((spot?.angle ?? 0) * 180) / Math.PI).toFixed(1)})`);
  }
}

/** @type {(spot: Spot, down: number) => Spot} moved at right angles to its line */
function shifted({ at: [x, y], angle, half }, down) {
  return { at: [x - down * Math.sin(angle), y + down * Math.cos(angle)], angle, half };
}

/** @type {(path: number[][], from: number, half: number) => Spot | null} */
function spotOn(path, from, half) {
  const [p, q] = [along(path, from), along(path, from + 2 * half)];
  if (p === q) return null;
  const angle = Math.atan((q[1] - p[1]) / (q[0] - p[0])) || 0;
  return { at: [(p[0] + q[0]) / 2, (p[1] + q[1]) / 2], angle, half };
}

/** @type {(spot: Spot, plot: Plot) => boolean} */
function isInside({ at, angle, half }, { width, height }) {
  return [width, height].every((size, j) => {
    const margin = reach(half, HALF_HEIGHT, angle - (j * Math.PI) / 2);
    return at[j] > margin && at[j] < size - margin;
  });
}

/** @type {(long: number, short: number, turn: number) => number} a rectangle's, from its middle */
function reach(long, short, turn) {
  return long * Math.abs(Math.cos(turn)) + short * Math.abs(Math.sin(turn));
}

/**
 * Two rectangles are apart exactly if they are apart along a side of one of them.
 * @type {(spot: Spot, tab: number[], size: {width: number, height: number}) => boolean}
 */
function touches({ at, angle, half }, tab, { width, height }) {
  const [dx, dy] = [tab[0] - at[0], tab[1] - at[1]];
  return [0, Math.PI / 2, angle, angle + Math.PI / 2].every((axis) => {
    const gap = Math.abs(dx * Math.cos(axis) + dy * Math.sin(axis));
    return gap < reach(half, HALF_HEIGHT, axis - angle) + reach(width / 2, height / 2, axis);
  });
}

/** @type {(line: number[][], distance: number) => number[]} */
function along(line, distance) {
  for (let i = 1, left = distance; i < line.length; i++) {
    const [p, q] = [line[i - 1], line[i]];
    const length = Math.hypot(q[0] - p[0], q[1] - p[1]);
    if (left < length) return [0, 1].map((j) => p[j] + (left / length) * (q[j] - p[j]));
    left -= length;
  }
  return line[line.length - 1];
}
