/** Three points' columns as vectors in space, and the plane that they span. */

import { total } from "../../kit/notation.js";
import { dot } from "../../kit/stage.js";

export const ONES = [1, 1, 1];

/** @type {(a: number[], scale: number, b: number[]) => number[]} */
export const plus = (a, scale, b) => a.map((value, n) => value + scale * b[n]);
/** @type {(scale: number, a: number[]) => number[]} */
export const times = (scale, a) => a.map((value) => scale * value);
/** @type {(a: number[]) => number[]} */
export const unit = (a) => times(1 / Math.hypot(...a), a);

/**
 * All that follows from the data and the weights.
 * @param {{x: number[], t: number[], weights: number[], spread: number}} state
 */
export function solve({ x: given, t, weights, spread }) {
  const centre = dot(ONES, given) / 3;
  const varies = given.some((value) => value !== given[0]);
  const offsets = varies ? plus(given, -centre, ONES) : [0, 0, 0];
  const x = given.map((_, n) => centre + spread * offsets[n]);
  const flat = !varies || spread === 0;

  // The scene's own axes: along the ones, then across the plane, then up towards the targets.
  const along = unit(ONES);
  const across = unit(varies ? offsets : [-1, 0, 1]);
  const normal = [0, 1, 2].map((n) => {
    const [p, q] = [(n + 1) % 3, (n + 2) % 3];
    return along[p] * across[q] - along[q] * across[p];
  });
  const axes = [along, across, dot(normal, t) < 0 ? times(-1, normal) : normal];

  const width = spread * Math.hypot(...offsets);
  /** @type {(a: number, b: number) => number[]} the weights of the vector at (a, b) in the plane */
  const weightsAt = (a, b) => {
    const slope = flat ? weights[1] : b / width;
    return [a / Math.sqrt(3) - slope * centre, slope];
  };
  const outputsOf = (/** @type {number[]} */ w) => plus(times(w[0], ONES), w[1], x);
  const y = outputsOf(weights);
  const r = x.map((value, n) => total([weights[0], weights[1] * value, -t[n]]));
  const gradient = [ONES, x].map((column) =>
    total(x.flatMap((value, n) => times(column[n], [weights[0], weights[1] * value, -t[n]]))),
  );
  const best = weightsAt(dot(along, t), dot(across, t));
  return {
    ...{ x, t, y, r, gradient, flat, best, weightsAt, outputsOf },
    atBest: Math.hypot(...plus(y, -1, outputsOf(best))) <= 1e-9 * Math.hypot(...t),
    /** @type {(vector: number[]) => number[]} where a vector of three numbers is in the scene */
    place: (vector) => axes.map((axis) => dot(axis, vector)),
  };
}
