/** Convex polygons on the floor, and where on them each class is on top. */

/** @typedef {number[][]} Polygon corners in order; two corners make a segment */
/** @typedef {(place: number[]) => number} Linear */

/** Leads in activation between which a softmax is nearly flat. */
const BENDS = [0.5, 1, 1.5, 2, 2.6, 3.4, 4.5, 6.5];

/**
 * The part of `polygon` where `f` is not negative.
 * @type {(polygon: Polygon, f: Linear) => Polygon}
 */
export function clip(polygon, f) {
  const values = polygon.map(f);
  return polygon.flatMap((corner, i) => {
    const j = (i + 1) % polygon.length;
    const kept = values[i] >= 0 ? [corner] : [];
    if (values[i] >= 0 === values[j] >= 0) return kept;
    return [...kept, between(corner, polygon[j], values[i] / (values[i] - values[j]))];
  });
}

/** @type {(a: number[], b: number[], share: number) => number[]} */
export const between = (a, b, share) => a.map((value, i) => value + share * (b[i] - value));

/** @type {(places: number[][]) => number[]} */
export const mean = (places) =>
  [0, 1].map((i) => places.reduce((sum, place) => sum + place[i], 0) / places.length);

/** @type {(polygon: Polygon) => number} positive if the corners run anticlockwise */
export function area(polygon) {
  let twice = 0;
  for (const [i, [x, y]] of polygon.entries()) {
    const [nextX, nextY] = polygon[(i + 1) % polygon.length];
    twice += x * nextY - nextX * y;
  }
  return twice / 2;
}

/**
 * The part of `floor` where output `k` is the largest.
 * @type {(floor: Polygon, outputs: Linear[], k: number) => Polygon}
 */
export function region(floor, outputs, k) {
  let part = floor;
  for (const [j, rival] of outputs.entries()) {
    if (j !== k) part = clip(part, (place) => outputs[k](place) - rival(place));
  }
  return part;
}

/**
 * The segments along which two outputs tie for first place.
 * @type {(floor: Polygon, outputs: Linear[]) => Polygon[]}
 */
export function boundaries(floor, outputs) {
  return outputs.flatMap((own, k) => {
    const corners = region(floor, outputs, k);
    return outputs.slice(k + 1).flatMap((rival) => {
      const tied = corners.filter((place) => Math.abs(own(place) - rival(place)) < 1e-9);
      // Outputs that are equal all over the floor have no line between them.
      const everywhere = floor.every((place) => Math.abs(own(place) - rival(place)) < 1e-9);
      return tied.length > 1 && !everywhere ? [tied] : [];
    });
  });
}

/**
 * Class `k`'s region, cut into pieces over each of which every probability is nearly a plane.
 * @type {(polygon: Polygon, activations: Linear[], k: number) => Polygon[]}
 */
export function facets(polygon, activations, k) {
  let pieces = [polygon];
  for (const [j, rival] of activations.entries()) {
    if (j === k) continue;
    const lead = (/** @type {number[]} */ place) => activations[k](place) - rival(place);
    pieces = pieces.flatMap((piece) => {
      const strips = [];
      let rest = piece;
      for (const bend of BENDS) {
        strips.push(clip(rest, (place) => bend - lead(place)));
        rest = clip(rest, (place) => lead(place) - bend);
      }
      return [...strips, rest].filter((strip) => strip.length > 2);
    });
  }
  return pieces;
}

/**
 * The smallest rectangle at `angle` (in radians) round `places`, with `spare` on every side.
 * Its corners run anticlockwise, from the near left when seen from that angle.
 * @type {(places: number[][], angle: number, spare: number) => Polygon}
 */
export function rectangleRound(places, angle, spare) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const along = places.map(([x, y]) => cos * x + sin * y);
  const across = places.map(([x, y]) => cos * y - sin * x);
  const [left, right] = [Math.min(...along) - spare, Math.max(...along) + spare];
  const [near, far] = [Math.min(...across) - spare, Math.max(...across) + spare];
  const corners = [
    [left, near],
    [right, near],
    [right, far],
    [left, far],
  ];
  return corners.map(([a, b]) => [cos * a - sin * b, sin * a + cos * b]);
}

/**
 * The place in `rectangle` that is nearest to `place`.
 * @type {(rectangle: Polygon, place: number[]) => number[]}
 */
export function nearestIn([corner, right, , far], place) {
  const nearest = [...corner];
  for (const end of [right, far]) {
    const [dx, dy] = [end[0] - corner[0], end[1] - corner[1]];
    const share = ((place[0] - corner[0]) * dx + (place[1] - corner[1]) * dy) / (dx * dx + dy * dy);
    nearest[0] += Math.min(1, Math.max(0, share)) * dx;
    nearest[1] += Math.min(1, Math.max(0, share)) * dy;
  }
  return nearest;
}
