/** The floating-point care that the fits share. It follows `_linalg.py`. */

/** @typedef {Float64Array[]} Columns A matrix, one array for each column. */

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => number} */
export function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/**
 * `dot` for whole columns, where the time goes. It sees one kind of array only, and keeps four
 * sums so that no addition waits for the one before.
 * @type {(a: Float64Array, b: Float64Array) => number}
 */
function columnDot(a, b) {
  let p = 0;
  let q = 0;
  let r = 0;
  let s = 0;
  let n = 0;
  for (; n + 3 < a.length; n += 4) {
    p += a[n] * b[n];
    q += a[n + 1] * b[n + 1];
    r += a[n + 2] * b[n + 2];
    s += a[n + 3] * b[n + 3];
  }
  for (; n < a.length; n++) p += a[n] * b[n];
  return p + q + r + s;
}

/** @param {Float64Array} values */
export function mean(values) {
  let sum = 0;
  for (let n = 0; n < values.length; n++) sum += values[n];
  const rough = sum / values.length;
  let left = 0;
  for (let n = 0; n < values.length; n++) left += values[n] - rough;
  return rough + left / values.length;
}

/**
 * Columns to work in that are kept from call to call, since collecting garbage drops frames.
 * What they hold lasts only until the next call, so never across a `yield`.
 * @returns {(count: number, N: number) => Columns}
 */
export function scratch() {
  let store = new Float64Array();
  return (count, N) => {
    if (store.length < count * N) store = new Float64Array(count * N);
    return Array.from({ length: count }, (_, j) => store.subarray(j * N, (j + 1) * N));
  };
}

/**
 * @typedef {object} Centred Data less their means, turned so that only D rows matter.
 * @property {Columns} R those rows: the D columns of X, then those of T
 * @property {number[]} means
 * @property {number[]} rounding (D) the length of the error that each column of X may carry
 * @property {number} N
 */

const centring = scratch();

/**
 * The QR factorisation of the centred [X, T], by modified Gram–Schmidt. Null if there are no
 * points, or they overflow.
 * @param {Columns} X D columns
 * @param {Columns} T
 * @returns {Centred | null}
 */
export function triangle(X, T = []) {
  const N = X[0].length;
  const means = [...X, ...T].map(mean);
  const columns = centring(means.length, N);
  for (const [j, column] of [...X, ...T].entries()) {
    addMultiple(columns[j].fill(0), 1, column, means[j]);
  }
  const R = columns.map(() => new Float64Array(X.length));
  for (let i = 0; i < X.length; i++) {
    const q = columns[i];
    const length = Math.sqrt(columnDot(q, q));
    R[i][i] = length;
    if (length === 0) continue;
    for (let j = i + 1; j < columns.length; j++) {
      R[j][i] = columnDot(q, columns[j]) / length;
      if (i + 1 < X.length) addMultiple(columns[j], -R[j][i] / length, q, 0);
    }
  }
  const single = X.map(wasFloat32);
  const several = single.filter(Boolean).length > 1;
  const rounding = X.map((_, j) => {
    const eps = several && single[j] ? 2 ** -23 : Number.EPSILON;
    return eps * (Math.sqrt(N) * Math.abs(means[j]) + 2 * Math.hypot(...R[j]));
  });
  return rounding.every(Number.isFinite) ? { R, means, rounding, N } : null;
}

/** @param {Float64Array} x Returns whether it once had that type, as in `hidden_precision`. */
function wasFloat32(x) {
  let fills = false;
  for (let n = 0; n < x.length; n += 1 + Math.floor(x.length / 64)) {
    if (Math.fround(x[n]) !== x[n]) return false;
    const twentiethBit = 2 ** (Math.floor(Math.log2(Math.abs(x[n]))) - 19);
    fills ||= x[n] % 2 ** -8 !== 0 && x[n] % twentiethBit !== 0;
  }
  return fills;
}

/** @type {(y: Float64Array, slope: number, x: Float64Array, centre: number) => void} */
export function addMultiple(y, slope, x, centre) {
  for (let n = 0; n < y.length; n++) y[n] += slope * (x[n] - centre);
}

/**
 * Directions b in feature space with bᵀ(RᵀR + ridge·I)b = 1, orthogonal in the same sense.
 * Those in which the data vary by no more than their own rounding are left out.
 * @param {Centred} centred
 * @param {number} ridge
 * @returns {{b: number[], Rb: Float64Array, dual: number[]}[]} dual·w is w's coordinate along b
 */
export function whiten({ R: all, rounding, N }, ridge) {
  const D = rounding.length;
  const R = all.slice(0, D);
  const spread = R.map((column) => Math.hypot(...column));
  const varies = spread.map((size, j) => size > rounding[j]);
  const scale = spread.map((size, j) => (varies[j] ? Math.hypot(size, ridge ** 0.5) : Infinity));
  // Ridge is least squares with D extra rows.
  const A = R.map((column, j) => {
    const stacked = new Float64Array(2 * D);
    stacked.set(column);
    stacked[D + j] = Math.sqrt(ridge);
    return stacked.map((value) => value / scale[j]);
  });
  const V = orthogonalise(A);
  const sizes = A.map((column) => Math.hypot(...column));
  const floor = 4 * Number.EPSILON * Math.sqrt(Math.max(N, D)) * Math.max(...sizes);
  return V.flatMap((v, i) => {
    const noise = v.reduce((sum, vj, j) => sum + (Math.abs(vj) * rounding[j]) / scale[j], floor);
    if (!(sizes[i] > noise)) return [];
    return {
      b: Array.from(v, (vj, j) => vj / sizes[i] / scale[j]),
      Rb: A[i].subarray(0, D).map((value) => value / sizes[i]),
      dual: Array.from(v, (vj, j) => (varies[j] ? vj * sizes[i] * scale[j] : 0)),
    };
  });
}

/**
 * Whether X holds powers of a feature so far from 0 that rounding has blurred their curvature,
 * by the rule of `_check_powers`.
 * @param {Columns} X
 * @param {number} ridge
 */
export function hasBlurredPowers(X, ridge) {
  return X.some((x) => {
    // Nearly always no column starts with this one's square, and the points need not be read.
    const others = X.filter((other) => other !== x);
    if (!others.some((other) => other[0] === x[0] * x[0])) return false;
    const middle = mean(x);
    let squares = 0;
    for (let n = 0; n < x.length; n++) squares += (x[n] - middle) ** 2;
    const offset = Math.abs(middle) / Math.sqrt(squares / x.length);
    const share = 2 * Number.EPSILON * (offset + 2);
    if (!(offset > 1 && share < 2)) return false;
    const blurred = Math.max(2, 1 + Math.ceil(Math.log(0.01 / share) / Math.log(2 * offset + 2)));
    for (let power = blurred; power <= X.length; power++) {
      /** @param {Float64Array} other */
      const isPower = (other) => other.every((v, n) => Math.abs(v / x[n] ** power - 1) < 1e-14);
      if (!others.some(isPower)) return false;
      const curve =
        (Math.sqrt(squares) / offset ** (blurred - 1)) * Math.abs(middle) ** (power - blurred);
      if (curve >= 0.03 * Math.sqrt(ridge)) return new Set(x).size > blurred;
    }
    return false;
  });
}

/**
 * Jacobi's singular value decomposition: rotate the columns of A, in place, until they are
 * orthogonal. Returns the rotation V, so that the new A is the old A times V.
 * @param {Columns} A
 */
export function orthogonalise(A) {
  const V = A.map((_, j) => Float64Array.from(A, (_, i) => Number(i === j)));
  for (let sweep = 0, turned = true; turned && sweep < 40; sweep++) {
    turned = false;
    for (let p = 0; p < A.length; p++) {
      for (let q = p + 1; q < A.length; q++) {
        const [pp, qq, pq] = [dot(A[p], A[p]), dot(A[q], A[q]), dot(A[p], A[q])];
        if (!(Math.abs(pq) > Number.EPSILON * Math.sqrt(pp * qq))) continue;
        turned = true;
        const angle = Math.atan((2 * pq) / (qq - pp)) / 2;
        const [c, s] = [Math.cos(angle), Math.sin(angle)];
        for (const M of [A, V]) {
          for (const [i, a] of M[p].entries()) {
            M[p][i] = c * a - s * M[q][i];
            M[q][i] = s * a + c * M[q][i];
          }
        }
      }
    }
  }
  return V;
}

/**
 * Solve Hx = g for a symmetric H with no negative eigenvalue, by elimination.
 * @param {number[][]} H
 * @param {number[]} g
 */
export function solve(H, g) {
  const size = g.length;
  const scale = H.map((row, i) => Math.sqrt(Math.max(row[i], 1e-300)));
  const A = H.map((row, i) => row.map((h, j) => h / scale[i] / scale[j] + (i === j ? 1e-14 : 0)));
  const x = g.map((value, i) => value / scale[i]);
  for (let p = 0; p < size; p++) {
    A[p][p] = Math.max(A[p][p], 1e-14);
    for (let i = p + 1; i < size; i++) {
      const share = A[i][p] / A[p][p];
      for (let j = p; j < size; j++) A[i][j] -= share * A[p][j];
      x[i] -= share * x[p];
    }
  }
  for (let p = size - 1; p >= 0; p--) {
    for (let j = p + 1; j < size; j++) x[p] -= A[p][j] * x[j];
    x[p] /= A[p][p];
  }
  return x.map((value, i) => value / scale[i]);
}

/** @param {Float64Array} values Returns the largest absolute value. */
export function largest(values) {
  let size = 0;
  for (let n = 0; n < values.length; n++) size = Math.max(size, Math.abs(values[n]));
  return size;
}
