/** A model fitted to the points, as functions of a place on the floor. */

import { outputs, winners } from "../../maths/model.js";

/** @typedef {import("./polygons.js").Linear} Linear */
/** @typedef {import("../../maths/models.js").Model} Model */

/**
 * How the data lie on the floor, whose longer side is about 2 long and whose middle is the origin.
 * @param {number[][]} points
 */
export function floorFor(points) {
  const ends = [0, 1].map((i) => points.map((point) => point[i]));
  const middle = ends.map((values) => Math.max(...values) / 2 + Math.min(...values) / 2);
  const halves = ends.map((values, i) => Math.max(...values) - middle[i]);
  const longer = Math.max(...halves) || 1;
  // Features of like size share one scale, so that angles are true.
  const units = halves.map((half) => (half > longer / 3 || half === 0 ? longer : half));
  return {
    /** @type {(point: number[]) => number[]} */
    place: (point) => point.map((value, i) => (value - middle[i]) / units[i]),
    /** @type {(place: number[]) => number[]} */
    point: (place) => place.map((value, i) => middle[i] + value * units[i]),
    units,
  };
}

/**
 * @typedef {object} Sheets
 * @property {Linear[]} linear the outputs, before any softmax
 * @property {(k: number, place: number[]) => number} height of sheet `k`
 * @property {boolean} curved
 * @property {boolean[]} wrong for each point
 * @property {import("../../maths/model.js").Found} fit
 */

/**
 * Null if there is no fit to trust.
 * @param {Model} model
 * @param {{points: number[][], labels: number[], K: number}} data
 * @param {ReturnType<typeof floorFor>} floor
 * @param {Sheets | null} [nearby] a fit to much the same data, to start from
 * @returns {Sheets | null}
 */
export function fitSheets(model, { points, labels, K }, floor, nearby) {
  const X = [0, 1].map((i) => Float64Array.from(points, (point) => point[i]));
  const fit = model.fit(X, labels, K, { previous: nearby?.fit });
  if (!fit || fit.status === "stopped") return null;
  const atOrigin = outputs(
    fit,
    floor.point([0, 0]).map((value) => Float64Array.of(value)),
  );
  /** @type {Linear[]} */
  const linear = fit.slopes.map((slope, k) => {
    const [across, away] = slope.map((value, i) => value * floor.units[i]);
    return (place) => atOrigin[k][0] + across * place[0] + away * place[1];
  });
  /** @type {Sheets["height"]} */
  const height = (k, place) => {
    const own = linear[k](place);
    if (!model.probabilities) return own;
    return 1 / linear.reduce((sum, rival) => sum + Math.exp(rival(place) - own), 0);
  };
  const won = winners(fit, X);
  const wrong = labels.map((k, n) => k !== won[n]);
  return { linear, height, curved: model.probabilities, wrong, fit };
}

/**
 * The angle in degrees between two fits' boundaries, for two classes: the twin of `model.turn`.
 * @type {(before: Sheets, after: Sheets) => number}
 */
export function turn(before, after) {
  const [a, b] = [before, after].map(({ fit: { slopes } }) =>
    [0, 1].map((i) => slopes[1][i] - slopes[0][i]),
  );
  const angle = Math.atan2(Math.abs(a[0] * b[1] - a[1] * b[0]), a[0] * b[0] + a[1] * b[1]);
  return (angle * 180) / Math.PI;
}
