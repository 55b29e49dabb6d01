/** Draws the floor, the sheets above it, and the points that are tied to one of them. */

import { polyline, set, svg } from "../../kit/dom.js";
import { clamp, extent, ticks } from "../../kit/scales.js";
import { arrowHead } from "../../kit/stage.js";
import { stamp } from "../../kit/theme.js";
import {
  area,
  between,
  boundaries,
  clip,
  facets,
  mean,
  rectangleRound,
  region,
} from "./polygons.js";

/** @typedef {import("./polygons.js").Polygon} Polygon */
/** @typedef {import("./fits.js").Sheets} Sheets */

/**
 * @typedef {object} Scene All that one frame shows. Places are on the floor; heights are outputs.
 * @property {number[][]} places of the points
 * @property {number[]} labels
 * @property {number} tied the class whose targets and residuals are shown
 * @property {boolean} forgiving whether overshoot costs nothing
 * @property {Sheets | null} sheets
 * @property {Sheets | null} without the fit without the outliers
 * @property {number[] | null} cluster the middle of the outliers
 * @property {number} clusterLabel their class, or −1 if they are of several
 * @property {number[]} pivot the middle of the other points
 * @property {number[][]} held the places of the points under the reader's hand
 * @property {Polygon} ground the edge of the floor
 * @property {number[]} heights the lowest and highest at which a sheet is drawn
 * @property {number[][]} groups the points that are dragged together
 * @property {number} raised from 1, down to 0 when the view is from above
 * @property {(place: number[], height: number) => number[]} pixel
 * @property {ReturnType<typeof import("./fits.js").floorFor>} floor
 */

/** The floor is drawn at this height, clear of the sheets. It stands for no output. */
export const FLOOR_HEIGHT = -1.25;
/** How many straight pieces make a line across a curved sheet. */
const PIECES = 70;

/**
 * @param {SVGElement} parent
 * @param {import("../../kit/theme.js").Palette} palette
 * @param {number} K
 */
export function picture(parent, { colours, markers }, K) {
  /** @type {(name: string, into?: SVGElement) => SVGElement} */
  const path = (name, into = parent) =>
    into.appendChild(svg("path", { class: `lsq-planes-${name}` }));
  /** @type {(name: string, into?: SVGElement) => SVGElement[]} */
  const each = (name, into) => colours.slice(0, K).map((color) => set(path(name, into), { color }));

  // In the order of painting. Seen from above the floor, a lower thing never hides a higher one.
  const ground = path("ground");
  const tints = each("tint");
  const grid = path("grid");
  const numbers = parent.appendChild(svg("g", { class: "lsq-planes-numbers" }));
  const halo = path("halo");
  const shadows = each("shadow");
  const rings = path("wrong");
  const oldBoundary = path("old-boundary");
  const boundary = path("boundary");
  const air = parent.appendChild(svg("g"));
  const [posts, curtain] = ["posts", "curtain"].map((name) => path(name, air));
  const [unders, overs, meshes, edges] = ["under", "over", "mesh", "edge"].map((name) =>
    each(name, air),
  );
  const [plank, shelves, slack, ties, feet, pull, pullHead] = [
    "plank",
    "shelves",
    "slack",
    "ties",
    "feet",
    "pull",
    "pull-head",
  ].map((name) => path(name, air));
  const targets = each("target", air);
  const crossing = path("crossing", air);

  /** @type {(scene: Scene, size: number) => void} */
  function drawFloor(scene, size) {
    const { places, labels, sheets, without } = scene;
    const pixel = (/** @type {number[]} */ place) => scene.pixel(place, FLOOR_HEIGHT);
    const line = (/** @type {Polygon} */ corners) => polyline(corners.map(pixel));
    const lines = (/** @type {Sheets | null} */ fit) =>
      fit ? boundaries(scene.ground, fit.linear).map(line).join("") : "";
    set(ground, { d: `${line(scene.ground)}z` });
    set(boundary, { d: lines(sheets) });
    set(oldBoundary, { d: lines(without) });
    for (let k = 0; k < K; k++) {
      set(tints[k], { d: sheets ? line(region(scene.ground, sheets.linear, k)) : "" });
      const own = places.filter((_, n) => labels[n] === k);
      const d = marks(markers[k], size, own.map(pixel));
      set(shadows[k], { d, opacity: 1 - 0.25 * scene.raised });
    }
    const wrong = places.filter((_, n) => sheets?.wrong[n]);
    set(rings, { d: marks("o", size + 3, wrong.map(pixel)) });
    // One mat under them all, because a ring round a point means "misclassified".
    const mat = scene.held.length ? rectangleRound(scene.held, angleOf(scene.ground), 0.06) : [];
    set(halo, { d: mat.length ? `${line(mat)}z` : "" });

    const rules = gridLines(scene);
    set(grid, { d: rules.map(({ ends }) => line(ends)).join("") });
    const shown = scene.raised < 0.05 ? rules : [];
    numbers.replaceChildren(
      ...shown.map(({ ends, axis, label }) => {
        const [x, y] = pixel(ends[0]);
        const at = axis
          ? { x: x - 5, y: y + 4, "text-anchor": "end" }
          : { x, y: y + 14, "text-anchor": "middle" };
        return svg("text", at, label);
      }),
    );
  }

  /** @type {(scene: Scene, sheets: Sheets) => void} */
  function drawSheets(scene, { linear, height, curved }) {
    const { ground, pixel } = scene;
    const [low, high] = scene.heights;
    const regions = linear.map((_, k) => region(ground, linear, k));
    const pieces = regions.map((part, k) => (curved ? facets(part, linear, k) : [part]));
    const rules = [...rulesAcross(ground, 10), ...rulesAcross([...ground.slice(1), ground[0]], 6)];
    for (const [k, output] of linear.entries()) {
      // The other sheet of two is cut off soon after the crossing, to leave the floor in view.
      const lowest = k === scene.tied ? low : 0.1;
      /** @type {(corners: Polygon) => number[][]} the pixels of the sheet above them */
      const lift = (corners) => {
        const over = curved ? corners : clip(corners, (place) => output(place) - lowest);
        const shown = curved ? corners : clip(over, (place) => high - output(place));
        return shown.map((place) => pixel(place, height(k, place)));
      };
      const trace = (/** @type {Polygon} */ corners) =>
        polyline(lift(curved ? subdivided(corners) : corners));
      const fill = (/** @type {Polygon[]} */ parts) => parts.map(lift).map(oneWay).join("");
      // Of three or more sheets, the hidden parts of all but the tied one would only clutter.
      const whole = k === scene.tied || K === 2;
      set(overs[k], { d: fill(pieces[k]) });
      set(unders[k], { d: whole ? fill(pieces.filter((_, j) => j !== k).flat()) : "" });
      set(meshes[k], { d: k === scene.tied ? rules.map(trace).join("") : "" });
      const rim = whole ? ground : regions[k];
      const edge = rim.length ? trace([...rim, rim[0]]) : "";
      set(edges[k], { d: edge && `${edge}z`, "stroke-width": k === scene.tied ? 1.8 : 1 });
    }
    let [tops, drops] = ["", ""];
    for (const ends of boundaries(ground, linear)) {
      const above = (curved ? subdivided(ends) : ends).map((place) =>
        pixel(place, Math.min(high, Math.max(...linear.map((_, k) => height(k, place))))),
      );
      tops += polyline(above);
      drops += `${polyline([...above, ...ends.map((place) => pixel(place, FLOOR_HEIGHT)).reverse()])}z`;
    }
    set(crossing, { d: tops });
    set(curtain, { d: drops });
  }

  /** @type {(scene: Scene, sheets: Sheets, size: number) => void} */
  function drawTargets(scene, sheets, size) {
    const { places, labels, tied, pixel } = scene;
    let [taut, loose] = ["", ""];
    const ends = [];
    for (const [n, place] of places.entries()) {
      const target = Number(labels[n] === tied);
      const output = sheets.height(tied, place);
      const from = pixel(place, target);
      const to = pixel(place, clamp(output, scene.heights[0], scene.heights[1]));
      if (scene.forgiving && (target ? output > 1 : output < 0)) loose += wavy(from, to);
      else {
        taut += polyline([from, to]);
        ends.push(to);
      }
    }
    set(ties, { d: taut });
    set(slack, { d: loose });
    set(feet, { d: marks("o", 0.45 * size, ends) });
    for (const [k, target] of targets.entries()) {
      const own = places.filter((_, n) => labels[n] === k);
      const pixels = own.map((place) => pixel(place, Number(k === tied)));
      set(target, { d: marks(markers[k], size + 0.6, pixels) });
    }
  }

  /** @type {(scene: Scene, sheets: Sheets) => void} */
  function drawLever(scene, sheets) {
    const { pixel } = scene;
    const stands = shelvesOf(scene);
    const tops = stands.map(({ rim, target }) => polyline(rim.map((at) => pixel(at, target))));
    const legs = stands.map(({ middle, target }) =>
      polyline([pixel(middle, FLOOR_HEIGHT), pixel(middle, target)]),
    );
    set(shelves, { d: tops.map((top) => `${top}z`).join("") });
    set(posts, { d: legs.join("") });
    const moved = lever(scene, sheets);
    set(plank, { d: moved ? `${polyline(moved.plank)}z` : "" });
    set(pull, { d: moved ? polyline([moved.from, between(moved.from, moved.to, 0.95)]) : "" });
    set(pullHead, { d: moved ? arrowHead(moved.from, moved.to, 13) : "" });
  }

  /** @type {(scene: Scene, width: number) => void} */
  return (scene, width) => {
    const size = (scene.places.length > 12 ? 3.2 : 5.5) * (width < 480 ? 0.75 : 1);
    drawFloor(scene, size);
    const { sheets, raised } = scene;
    set(air, { opacity: raised < 1 ? raised : null, display: sheets && raised ? null : "none" });
    if (!sheets || !raised) return;
    drawSheets(scene, sheets);
    drawTargets(scene, sheets, size);
    drawLever(scene, sheets);
  };
}

/**
 * How far the outliers have moved the tied sheet, if enough to see. `plank` is a strip of the
 * sheet as it would be without them, and `from` and `to` are the ends of an arrow, all in pixels.
 * @param {Scene} scene
 * @param {Sheets} sheets
 */
export function lever({ without, cluster, tied, pixel, heights, pivot }, sheets) {
  if (!without || !cluster) return null;
  const [before, after] = [without, sheets].map((fit) => fit.height(tied, cluster));
  if (Math.abs(before - after) < 0.2) return null;
  const shown = (/** @type {number} */ height) => clamp(height, heights[0], heights[1]);
  const length = Math.hypot(cluster[0] - pivot[0], cluster[1] - pivot[1]) || 1;
  const [dx, dy] = [0, 1].map((i) => (0.1 * (cluster[i] - pivot[i])) / length);
  /** @type {(at: number[], on: number, side: number) => number[]} */
  const step = ([x, y], on, side) => [x + on * dx - side * dy, y + on * dy + side * dx];
  const strip = [step(pivot, 0, -1), step(cluster, 0, -1), step(cluster, 0, 1), step(pivot, 0, 1)];
  const plank = subdivided([...strip, strip[0]])
    .map((at) => ({ at, z: without.height(tied, at) }))
    .filter(({ z }) => z === shown(z))
    .map(({ at, z }) => pixel(at, z));
  const [from, tip] = [before, after].map((height) => pixel(cluster, shown(height)));
  const to = between(from, tip, Math.max(0.5, 1 - 16 / Math.abs(from[1] - tip[1])));
  return { plank, from, to, before, after };
}

/**
 * For each group of points of one class, a level shelf at the height of their target.
 * @param {Scene} scene
 */
export function shelvesOf({ groups, places, labels, tied, ground }) {
  return groups
    .filter((group) => group.every((n) => labels[n] === labels[group[0]]))
    .map((group) => {
      const own = group.map((n) => places[n]);
      const rim = rectangleRound(own, angleOf(ground), group.length > 1 ? 0.025 : 0.09);
      return { rim, middle: mean(own), target: Number(labels[group[0]] === tied) };
    });
}

/** @type {(rectangle: Polygon) => number} the direction of its first side, in radians */
const angleOf = ([from, to]) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** @type {(marker: string, size: number, pixels: number[][]) => string} */
function marks(marker, size, pixels) {
  const mark = stamp(marker, size);
  return pixels.map(([x, y]) => mark(x, y)).join("");
}

/** Outlines that all run one way add up when filled. Opposite ones would cancel. */
const oneWay = (/** @type {Polygon} */ pixels) =>
  polyline(area(pixels) < 0 ? [...pixels].reverse() : pixels);

/** @type {(corners: Polygon) => Polygon} */
const subdivided = (corners) => [
  corners[0],
  ...corners
    .slice(1)
    .flatMap((to, i) =>
      Array.from({ length: PIECES }, (_, step) => between(corners[i], to, (step + 1) / PIECES)),
    ),
];

/** @type {(rectangle: Polygon, count: number) => Polygon[]} lines that cut it into strips */
const rulesAcross = ([a, b, c, d], count) =>
  Array.from({ length: count - 1 }, (_, i) => [
    between(a, b, (i + 1) / count),
    between(d, c, (i + 1) / count),
  ]);

/**
 * Lines across the floor at round values of each feature.
 * @param {Scene} scene
 */
function gridLines({ ground, floor }) {
  const corners = ground.map(floor.point);
  return [0, 1].flatMap((axis) =>
    ticks(extent(corners.map((corner) => corner[axis])), 8).flatMap(({ value, label }) => {
      const level = floor.place([value, value])[axis];
      const ends = clip(ground, (place) => place[axis] - level)
        .filter((place) => Math.abs(place[axis] - level) < 1e-9)
        .sort((a, b) => a[1 - axis] - b[1 - axis]);
      return ends.length > 1 ? [{ ends, axis, label }] : [];
    }),
  );
}

/** @type {(from: number[], to: number[]) => string} a slack string between two pixels */
function wavy([x, top], [, bottom]) {
  const waves = Math.max(1, Math.round(Math.abs(bottom - top) / 12));
  const step = ((bottom - top) / waves).toFixed(1);
  const rest = `t0 ${step}`.repeat(waves - 1);
  return `M${x.toFixed(1)} ${top.toFixed(1)}q4 ${Number(step) / 2} 0 ${step}${rest}`;
}
