/** Any of the models, fitted to a polynomial in one feature. */

import { outputs, winners } from "../../maths/model.js";

/** @typedef {import("../../maths/linalg.js").Columns} Columns */
/** @typedef {import("../../maths/models.js").Model} Model */

/**
 * @typedef {object} Curves
 * @property {(x: Float64Array) => {Y: Columns, won: Uint8Array}} at outputs and winners anywhere
 * @property {Columns} Y the outputs at the points
 * @property {boolean[]} wrong
 * @property {number} errors
 * @property {number} outside how many points have an output outside [0, 1]
 * @property {number} degree less than was asked for, if there are too few different x
 * @property {import("../../maths/model.js").Found} fit
 */

/** Whether an output is outside [0, 1] by more than rounding. */
export const strays = (/** @type {number} */ y) => y < -1e-9 || y > 1 + 1e-9;

/**
 * Null if there is no fit to trust.
 * @param {Model} model
 * @param {{x: Float64Array, labels: number[], K: number, degree: number, copies: number}} scene
 * @param {Curves | null} [nearby] a fit to much the same data, to start from
 * @returns {Curves | null}
 */
export function fitCurves(model, { x, labels, K, degree, copies }, nearby) {
  // A penalty is on the weights of the plain powers. With none, any basis will do.
  const basis = model.ridge ? powers(degree) : newtonBasis(x, degree);
  const counted = labels.flatMap((k, n) => Array(k === K - 1 ? copies : 1).fill(n));
  const X = basis.at(Float64Array.from(counted, (n) => x[n]));
  const classes = counted.map((n) => labels[n]);
  const alone = model.fitsEmptyClass && labels.every((k) => k === labels[0]);
  const previous = model.ridge ? nearby?.fit : null;
  const fit = alone ? constant(labels[0], K, X) : model.fit(X, classes, K, { previous });
  if (!fit || fit.status === "stopped") return null;
  /** @type {Curves["at"]} */
  const at = (where) => {
    const features = basis.at(where);
    const Y = outputs(fit, features);
    return { won: winners(fit, features, Y), Y: model.shown(Y) };
  };
  const { Y, won } = at(x);
  if (!Y.every((y) => y.every(Number.isFinite))) return null;
  const wrong = labels.map((k, n) => k !== won[n]);
  const outside = labels.filter((_, n) => Y.some((y) => strays(y[n]))).length;
  return { at, Y, wrong, errors: wrong.filter(Boolean).length, outside, degree: basis.degree, fit };
}

/**
 * Where two straight outputs cross, if they do between `low` and `high`.
 * @type {(curves: Curves, low: number, high: number) => number | null}
 */
export function crossing({ at, degree, Y }, low, high) {
  if (degree !== 1 || Y.length !== 2) return null;
  const winner = (/** @type {number} */ x) => at(Float64Array.of(x)).won[0];
  const left = winner(low);
  if (left === winner(high)) return null;
  for (let halvings = 0; halvings < 50; halvings++) {
    const middle = (low + high) / 2;
    [low, high] = winner(middle) === left ? [middle, high] : [low, middle];
  }
  return low;
}

/**
 * With every point in one class there is no boundary, but the targets can be met exactly.
 * @type {(only: number, K: number, X: Columns) => Curves["fit"]}
 */
function constant(only, K, X) {
  const none = X.map(() => 0);
  const biases = Array.from({ length: K }, (_, k) => Number(k === only));
  return { centre: none, biases, slopes: biases.map(() => none), status: "converged", rank: 0 };
}

/** @param {number} degree */
function powers(degree) {
  const at = (/** @type {Float64Array} */ where) =>
    Array.from({ length: degree }, (_, p) => where.map((value) => value ** (p + 1)));
  return { at, degree };
}

/**
 * Columns (x − a), (x − a)(x − b), ... that span the same curves as x, x², ... Each new root is
 * the point where the last column is largest (Leja's order), so they stay far from dependent even
 * when the points are far from 0, or one is far from the rest.
 * @param {Float64Array} x
 * @param {number} degree
 */
function newtonBasis(x, degree) {
  /** @type {{root: number, size: number}[]} */
  const factors = [];
  let [column, root] = [x.map(() => 1), x[farthest(x)]];
  while (factors.length < degree) {
    const next = column.map((value, n) => value * (x[n] - root));
    const top = farthest(next);
    const size = next[top];
    if (size === 0) break;
    factors.push({ root, size });
    [column, root] = [next.map((value) => value / size), x[top]];
  }
  /** @param {Float64Array} where */
  const at = (where) => {
    let product = where.map(() => 1);
    const columns = factors.map(({ root, size }) => {
      product = product.map((value, n) => (value * (where[n] - root)) / size);
      return product;
    });
    return columns.length ? columns : [product];
  };
  return { at, degree: factors.length };
}

/** @param {Float64Array} values */
function farthest(values) {
  let top = 0;
  for (let n = 1; n < values.length; n++) if (Math.abs(values[n]) > Math.abs(values[top])) top = n;
  return top;
}
