/** Where the disc about the outliers goes, and the tab by which they are dragged. */

import { clamp } from "../../kit/scales.js";
import { centre, members } from "./cluster.js";

/** @typedef {import("../../kit/plot.js").Plot} Plot */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {{way: number[], gap: number}} Side a unit step from the disc, and pixels beyond its rim */

/** @param {Plot} plot */
export const tabFor = ({ width }) =>
  width < 420
    ? { text: "outliers", width: 82, height: 26 }
    : { text: "drag the outliers", width: 132, height: 26 };

/** @type {WeakMap<Plot, {side: Side, scene: Scene, view: string}>} */
const chosen = new WeakMap();

/**
 * The disc about the outliers, the middle of its tab, and the line that joins them, in pixels.
 * @param {import("./store.js").Store} store
 * @param {Plot} plot
 */
export function halo({ scene, grip }, plot) {
  const middle = centre(scene, true);
  const [x, y] = [plot.x(middle[0]), plot.y(middle[1])];
  const gaps = members(scene).map((n) =>
    Math.hypot(plot.x(scene.x[n]) - x, plot.y(scene.y[n]) - y),
  );
  const sorted = Float64Array.from(gaps).sort();
  // One member dragged far off should not stretch the disc over everything else.
  const limit = 3 * sorted[sorted.length >> 1];
  const r = clamp((sorted.findLast((gap) => gap <= limit) ?? 0) + 11, 20, 90);
  const { width, height } = tabFor(plot);

  /** @param {Side} side */
  const tabOn = ({ way, gap }) => [
    clamp(x + way[0] * (r + gap + width / 2 - 4), width / 2 + 2, plot.width - width / 2 - 2),
    clamp(y + way[1] * (r + gap + height / 2 - 4), height / 2 + 2, plot.height - height / 2 - 2),
  ];
  let last = chosen.get(plot);
  // The tab does not change sides under the pointer.
  if (!last || (!grip.dragging && (last.scene !== scene || last.view !== plot.key))) {
    const outward = y < plot.y(centre(scene, false)[1]) ? -1 : 1;
    last = { side: clearest(sides(outward), tabOn, scene, plot), scene, view: plot.key };
    chosen.set(plot, last);
  }
  const { way, gap } = last.side;
  const stem = [r, r + gap].map((length) => [x + way[0] * length, y + way[1] * length]);
  return { x, y, r, tab: tabOn(last.side), stem };
}

/**
 * The places for the tab, best first: on the rim, and away from the other points.
 * @type {(outward: number) => Side[]}
 */
function sides(outward) {
  const ways = [
    [0, outward],
    [0, -outward],
    [1, 0],
    [-1, 0],
  ];
  return [0, 20, 40, 70, 100].flatMap((gap) => ways.map((way) => ({ way, gap })));
}

/**
 * The first side on which the tab covers no point, or else the one on which it covers fewest.
 * @type {(sides: Side[], tabOn: (side: Side) => number[], scene: Scene, plot: Plot) => Side}
 */
function clearest(sides, tabOn, scene, plot) {
  const { width, height } = tabFor(plot);
  let [best, fewest] = [sides[0], Infinity];
  for (const side of sides) {
    const [x, y] = tabOn(side);
    const [left, right] = [-1, 1].map((way) => plot.x.invert(x + way * (width / 2 + 5)));
    const [top, bottom] = [-1, 1].map((way) => plot.y.invert(y + way * (height / 2 + 5)));
    let covered = 0;
    for (let n = 0; n < scene.x.length && covered < fewest; n++) {
      const inside = scene.x[n] > left && scene.x[n] < right;
      if (inside && scene.y[n] > bottom && scene.y[n] < top) covered++;
    }
    if (covered < fewest) [best, fewest] = [side, covered];
    if (fewest === 0) break;
  }
  return best;
}
