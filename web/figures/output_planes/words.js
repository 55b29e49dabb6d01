/** What the labels on the planes say, and which things they stand beside. */

import { fixed } from "../../kit/scales.js";
import { FLOOR_HEIGHT, lever, shelvesOf } from "./picture.js";
import { area, between, boundaries, mean, region } from "./polygons.js";

/** @typedef {import("./picture.js").Scene} Scene */
/** @typedef {import("./fits.js").Sheets} Sheets */
/** @typedef {import("../../kit/callouts.js").Callout} Callout */

/** @type {(scene: Scene, sheets: Sheets) => boolean[]} whether each sheet is nowhere on top */
export const buried = ({ ground }, { linear }) =>
  linear.map((_, k) => area(region(ground, linear, k)) < 1e-9);

/**
 * @param {Scene} scene
 * @param {{names: string[], axes: string[]}} setup
 * @param {number[][] | null} grab the places of some points, to say that they can be dragged
 * @returns {Callout[]}
 */
export function callouts(scene, { names, axes }, grab) {
  const { sheets, without, ground } = scene;
  const onFloor = (/** @type {number[]} */ place) => scene.pixel(place, FLOOR_HEIGHT);
  /** @type {Callout[]} */
  const found = sheets && scene.raised > 0.5 ? inTheAir(scene, sheets, names) : [];

  const [now, before] = [sheets, without].map((fit) =>
    fit ? boundaries(ground, fit.linear).flat().map(onFloor) : [],
  );
  if (now.length) {
    const at = furthest(now, [0, 1]);
    found.push({ text: "boundary", at, offset: scene.raised > 0.5 ? [-4, 6] : [4, -4] });
  }
  const apart = (/** @type {number[]} */ [x, y]) =>
    now.every((end) => Math.hypot(end[0] - x, end[1] - y) > 3);
  if (before.some(apart)) {
    const at = furthest(before, [0, 1]);
    found.push({ text: "boundary without the outliers", at, offset: [4, 6], kind: "hint" });
  }
  if (grab) {
    const text = scene.cluster ? "drag the outliers" : "drag";
    found.push({
      text,
      at: furthest(grab.map(onFloor), [0, 1]),
      offset: scene.cluster ? [0, 16] : [48, 10],
      kind: "hint",
    });
  }
  if (scene.raised < 0.05) {
    const [across, up] = [1, 3].map((i) => onFloor(between(ground[0], ground[i], 1)));
    found.push({ text: " ", suffix: axes[0], at: across, offset: [4, 0] });
    found.push({ text: " ", suffix: axes[1], at: up, offset: [0, -3] });
  }
  return found;
}

/** @type {(scene: Scene, sheets: Sheets, names: string[]) => Callout[]} */
function inTheAir(scene, sheets, names) {
  const { ground, tied, pixel, places, labels } = scene;
  const [low, high] = scene.heights;
  const y = (/** @type {number} */ k) => `$y_${k + 1}$`;
  /** @type {Callout[]} */
  const found = [];
  const middle = pixel(mean(ground), 0);
  const shelves = shelvesOf(scene);
  const oneOfEach = [1, 0].flatMap((target) => shelves.find((it) => it.target === target) ?? []);
  for (const { rim, target } of shelves.length > 3 ? oneOfEach : shelves) {
    const corners = rim.map((corner) => pixel(corner, target));
    const side = mean(corners)[0] > middle[0] + 40 ? 1 : -1;
    const [at, offset] = [furthest(corners, [side, 0]), [4 * side, side < 0 && target ? -1 : 2]];
    const text = `target ${target}`;
    const said = found.some((other) => other.text === text && Math.abs(other.at[0] - at[0]) < 70);
    if (!said) found.push({ text, at, offset, kind: "target" });
  }

  const moved = lever(scene, sheets);
  if (moved) {
    const { from, to, before, after } = moved;
    const text = `without the outliers,\n${y(tied)} would be ${fixed(before, 1)} here`;
    found.push({ text, at: from, offset: [-14, -1], kind: "output" });
    const target = Number(scene.clusterLabel === tied);
    const [fault, way] = before > after ? ["high", "down"] : ["low", "up"];
    const missed = scene.clusterLabel < 0 ? "targets" : `target of ${target}`;
    const pull = `too ${fault} for their\n${missed}, so\nthey pull it ${way}`;
    found.push({ text: pull, at: between(from, to, 0.3), offset: [7, 0], kind: "residual" });
  }

  for (const [k, hidden] of buried(scene, sheets).entries()) {
    const rim = ground.flatMap((corner, i) =>
      [0, 0.2, 0.4, 0.6, 0.8].map((share) => between(corner, ground[(i + 1) % 4], share)),
    );
    const shown = rim.filter((at) => low <= sheets.height(k, at) && sheets.height(k, at) <= high);
    const leads = (/** @type {number[]} */ at) =>
      sheets.linear.every((rival) => rival(at) <= sheets.linear[k](at));
    const spots = (hidden ? shown : shown.filter(leads)).map((at) =>
      pixel(at, sheets.height(k, at)),
    );
    if (!spots.length) continue;
    const side = hidden || mean(spots)[0] > middle[0] ? 1 : -1;
    const at = furthest(spots, hidden ? [1, 0.5] : [side, -0.6]);
    const suffix = hidden ? `${names[k]}:\nnever on top` : names[k];
    found.push({
      text: `output ${y(k)},\n`,
      suffix,
      k,
      at,
      offset: [4 * side, -1],
      kind: "output",
    });
  }

  const level = common(ground.map((corner) => sheets.height(tied, corner)));
  if (level && !sheets.curved) {
    const edge = ground.map((corner) => pixel(corner, sheets.height(tied, corner)));
    const at = furthest(edge, [-1, 0]);
    found.push({ text: `${y(tied)} is level,\nat ${level}`, at, offset: [-4, 0], kind: "output" });
  }

  const ends = boundaries(ground, sheets.linear).flat();
  const heights = ends.map((at) => Math.max(...sheets.linear.map((_, k) => sheets.height(k, at))));
  const tops = ends.map((at, i) => pixel(at, heights[i]));
  // A level sheet is masked because the others cross no lower than it, so say how high that is.
  const crossing =
    level && common(heights) ? `sheets cross\nat ${common(heights)}` : "sheets cross";
  // The end of the crossing that is likelier to be clear of points.
  const [way, offset] = names.length > 2 ? [1, [18, 22]] : [-1, [0, -24]];
  if (tops.length) found.push({ text: crossing, at: furthest(tops, [0, way]), offset });

  const misses = places.map((place, n) => {
    const [target, output] = [Number(labels[n] === tied), sheets.height(tied, place)];
    const slack = scene.forgiving && (target ? output > 1 : output < 0);
    const halfway = pixel(place, (target + Math.min(high, Math.max(low, output))) / 2);
    // The ties of the points at 1 hang clear of the rest, so one of those is named if possible.
    return { size: Math.abs(output - target) * (target ? 1 : 0.5), slack, halfway };
  });
  const longest = Math.max(...misses.map(({ size }) => size));
  const [named] = misses
    .filter(({ size }) => size >= 0.7 * longest)
    .sort((a, b) => a.halfway[0] - b.halfway[0]);
  if (longest > 0.05) {
    const text = named.slack ? "slack: overshoot\nis forgiven" : "residuals";
    found.push({ text, at: named.halfway, offset: [-24, 0], kind: "residual" });
  }
  return found;
}

/** @type {(heights: number[]) => string | null} the height as printed, if all print alike */
function common(heights) {
  const printed = new Set(heights.map((height) => fixed(height)));
  return printed.size === 1 ? [...printed][0] : null;
}

/** @type {(pixels: number[][], way: number[]) => number[]} */
function furthest(pixels, [dx, dy]) {
  return pixels.reduce((a, b) => (dx * b[0] + dy * b[1] > dx * a[0] + dy * a[1] ? b : a));
}
