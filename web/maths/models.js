/** The one table of models: the twin of `models.py`. */

import { hinge } from "./hinge.js";
import { lda } from "./lda.js";
import { leastSquares } from "./least_squares.js";
import { hasBlurredPowers } from "./linalg.js";
import { logistic, softmax } from "./logistic.js";

/** @typedef {import("./linalg.js").Columns} Columns */
/** @typedef {import("./model.js").Found} Found */
/** @typedef {import("./model.js").Work<Found | null>} Fitting */
/**
 * With two classes, a point's term in the error. Its margin z is its own class's output minus the
 * other's, before any softmax.
 * @typedef {object} Loss
 * @property {string} title
 * @property {(z: number) => number} at
 * @property {number[]} span the margins worth showing
 * @property {number} top the largest loss worth showing
 * @property {{z: number, text: string}} beyond what to call the margins above z
 *
 * @typedef {object} Row
 * @property {string} pythonKey
 * @property {string} name
 * @property {string} colour
 * @property {string} dash an SVG dash array, empty for a solid line
 * @property {import("./model.js").Method} method
 * @property {number} ridge the default
 * @property {Loss | null} loss
 * @property {boolean} probabilities whether the softmax of the outputs is the model's probabilities
 * @property {boolean} [fitsEmptyClass] whether `method` gives one an output that never wins
 */

/** @satisfies {Record<string, Row>} */
const ROWS = {
  leastSquares: {
    pythonKey: "least_squares",
    name: "least squares",
    colour: "#A855D6",
    dash: "",
    method: leastSquares,
    ridge: 0,
    loss: {
      title: "Squared loss ¼(1 − z)²",
      at: (z) => (1 - z) ** 2 / 4,
      span: [-1, 3],
      top: 1,
      beyond: { z: 1, text: "“too correct”" },
    },
    probabilities: false,
    fitsEmptyClass: true,
  },
  logistic: {
    pythonKey: "logistic",
    name: "logistic regression",
    colour: "#748290",
    dash: "7 4",
    method: logistic,
    ridge: 0.01,
    loss: {
      title: "Log loss ln(1 + e⁻ᶻ)",
      at: (z) => Math.max(-z, 0) + Math.log1p(Math.exp(-Math.abs(z))),
      span: [-5, 10],
      top: 5,
      beyond: { z: 0, text: "correct" },
    },
    probabilities: true,
  },
  hinge: {
    pythonKey: "hinge",
    name: "squared hinge",
    colour: "#8C8400",
    dash: "10 4 2 4",
    method: hinge,
    ridge: 0.01,
    loss: {
      title: "Squared hinge ¼ max(0, 1 − z)²",
      at: (z) => Math.max(1 - z, 0) ** 2 / 4,
      span: [-1, 3],
      top: 1,
      beyond: { z: 1, text: "forgiven" },
    },
    probabilities: false,
  },
  lda: {
    pythonKey: "lda",
    name: "LDA",
    colour: "#1594A6",
    dash: "2 4",
    method: lda,
    ridge: 0,
    loss: null,
    probabilities: true,
  },
};

/**
 * `previous`, the same model's fit to nearby data, saves steps and does not change the answer.
 * With `rough`, an iterative fit may stop as soon as it looks right.
 * @typedef {{ridge?: number, previous?: Found | null, rough?: boolean}} Options
 * @typedef {[X: Columns, labels: ArrayLike<number>, K: number, options?: Options]} Given
 * @typedef {keyof typeof ROWS} ModelKey
 *
 * @typedef {object} Uses A fit is null if fewer than two classes have points, or where Python
 *   would refuse the data: on overflow, and for blurred powers.
 * @property {ModelKey} key
 * @property {(...given: Given) => Found | null} fit
 * @property {(...given: Given) => Fitting} steps `fit` with pauses, during which X must not change
 * @property {(Y: Columns) => Columns} shown the outputs as probabilities, if there are any
 *
 * @typedef {Row & Uses} Model
 */

export const MODELS = /** @type {Record<ModelKey, Model>} */ (
  Object.fromEntries(Object.entries(ROWS).map(([key, row]) => [key, { key, ...withUses(row) }]))
);

/** The model that the book is about, and those that it is compared with, the default first. */
export const [LEAST_SQUARES, ...RIVALS] = Object.values(MODELS);

/** @type {(row: Row) => Omit<Model, "key">} */
function withUses(row) {
  return {
    ...row,
    steps: (...given) => fitPresent(row, ...given),
    fit(...given) {
      const work = fitPresent(row, ...given);
      for (;;) {
        const next = work.next();
        if (next.done) return next.value;
      }
    },
    shown: (Y) => (row.probabilities ? softmax(Y) : Y),
  };
}

/**
 * Fit the classes that have points. Any other gets an output too low to win.
 * @param {Row} row
 * @param {Columns} X
 * @param {ArrayLike<number>} given
 * @param {number} K
 * @param {Options} options
 * @returns {Fitting}
 */
function* fitPresent(row, X, given, K, { ridge = row.ridge, previous, rough = false } = {}) {
  const all = new Uint8Array(given);
  const classes = [...Array(K).keys()];
  const seen = classes.filter((k) => all.includes(k));
  if (seen.length < 2 || hasBlurredPowers(X, ridge)) return null;
  const present = row.fitsEmptyClass ? classes : seen;
  const place = classes.map((k) => present.indexOf(k));
  const labels = present.length < K ? all.map((k) => place[k]) : all;

  let start = null;
  const alike = previous?.biases.length === K && previous.centre.length === X.length;
  if (alike && previous.status === "converged") {
    const { centre, biases, slopes } = previous;
    start = {
      centre,
      biases: present.map((k) => biases[k]),
      slopes: present.map((k) => slopes[k]),
    };
  }
  const work = row.method({ X, labels, K: present.length, ridge, start, rough });
  const fit = work && "next" in work ? yield* work : work;
  return (
    fit && {
      ...fit,
      biases: place.map((r) => fit.biases[r] ?? -1000),
      slopes: place.map((r) => fit.slopes[r] ?? X.map(() => 0)),
    }
  );
}
