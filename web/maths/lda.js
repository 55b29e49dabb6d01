/** Linear discriminant analysis, with the conventions of `lda.py`. */

import { dot, orthogonalise, scratch, triangle, whiten } from "./linalg.js";
import { ifFinite, sumToZero } from "./model.js";

const room = scratch();

/** @type {import("./model.js").Method} */
export function lda({ X, labels, K, ridge }) {
  const whole = triangle(X);
  if (!whole) return null;
  const { N, means: centre } = whole;
  const sizes = new Float64Array(K);
  for (let n = 0; n < N; n++) sizes[labels[n]]++;
  const R = room(X.length, N);
  const means = X.map((x, j) => lessClassMeans(x, centre[j], labels, sizes, R[j]));
  const within = triangle(R);
  if (!within) return null;

  const B = perUnitSpread(whole, within.R, ridge); // Σ⁻¹ = N·BBᵀ
  const rows = Array.from(sizes, (size, k) => {
    const mean = means.map((column) => column[k]);
    const along = B.map((b) => dot(b, mean));
    const slopes = X.map((_, j) => N * B.reduce((sum, b, m) => sum + b[j] * along[m], 0));
    return [Math.log(size / N) - (N * dot(along, along)) / 2, ...slopes];
  });
  const W = sumToZero(rows);
  const [biases, slopes] = [W.map((w) => w[0]), W.map((w) => w.slice(1))];
  const status = /** @type {const} */ ("converged");
  return ifFinite({ centre, biases, slopes, status, rank: B.length });
}

/**
 * Directions along which the spread within the classes is 1. One in which there is only rounding
 * is given a thousandth of the whole data's spread.
 * @param {import("./linalg.js").Centred} whole
 * @param {import("./linalg.js").Columns} R the triangle of the points less their classes' means
 * @param {number} ridge
 */
function perUnitSpread(whole, R, ridge) {
  const whitened = whiten(whole, ridge).map(({ b }) => b);
  const stacked = whitened.map((b) =>
    Float64Array.of(
      ...b.map((_, i) => R.reduce((sum, column, j) => sum + column[i] * b[j], 0)),
      ...b.map((value) => Math.sqrt(ridge) * value),
    ),
  );
  return orthogonalise(stacked).map((v, m) => {
    const b = R.map((_, j) => whitened.reduce((sum, axis, i) => sum + v[i] * axis[j], 0));
    const within = Math.hypot(...stacked[m]);
    const onlyRounding = within <= 4 * dot(whole.rounding, b.map(Math.abs));
    return b.map((value) => value / (onlyRounding ? Math.max(within, 1e-3) : within));
  });
}

/**
 * Each class's mean of x − centre. What is left of each point after that goes into `left`.
 * @param {Float64Array} x
 * @param {number} centre
 * @param {Uint8Array} labels
 * @param {Float64Array} sizes
 * @param {Float64Array} left
 */
function lessClassMeans(x, centre, labels, sizes, left) {
  const sums = new Float64Array(sizes.length);
  for (let n = 0; n < x.length; n++) sums[labels[n]] += x[n] - centre;
  const means = sums.map((sum, k) => sum / sizes[k]);
  for (let n = 0; n < x.length; n++) left[n] = x[n] - centre - means[labels[n]];
  return means;
}
