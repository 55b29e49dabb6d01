/** The error bowl's two pictures: the contours over the weights, and the line over the data. */

import { html, polyline, set, setText, svg } from "../../kit/dom.js";
import { typeset } from "../../kit/notation.js";
import { Plot } from "../../kit/plot.js";
import { clamp } from "../../kit/scales.js";
import { tint } from "../../kit/theme.js";
import { LEAST_SQUARES } from "../../maths/models.js";

/** @typedef {import("./shape.js").Bowl} Bowl */
/** @typedef {import("../../kit/scales.js").Interval} Interval */

const CONTOURS = 12;

/** @type {(parent: Element, name: string) => {plot: Plot, title: HTMLElement}} */
function titledPlot(parent, name) {
  const title = html("div", { class: "lsq-bowl-title" });
  const panel = html("div", {}, title);
  parent.append(panel);
  return { title, plot: new Plot(panel, name, (width) => Math.min(0.85 * width, 340)) };
}

/** @type {(text: string, kind?: string) => SVGTextElement} */
const label = (text, kind = "") =>
  svg("text", { class: `lsq-label ${kind}`, "text-anchor": "middle" }, text);

/** @type {(plot: Plot, text: SVGTextElement, x: number, y: number) => void} */
function place(plot, text, x, y) {
  const half = 3.4 * (text.textContent?.length ?? 0) + 3;
  set(text, { x: clamp(x, half, plot.width - half), y: clamp(y + 4, 14, plot.height - 5) });
}

/** @type {(plot: Plot, x: number, y: number) => boolean} */
const inside = ({ width, height }, x, y) => x >= 0 && x <= width && y >= 0 && y <= height;

/** @param {Element} parent */
export function contourPanel(parent) {
  const { plot, title } = titledPlot(parent, "Contours of the error");
  title.append(...typeset("The error $E$ for every pair of weights"));
  const rings = Array.from({ length: CONTOURS }, () => svg("path", { class: "lsq-bowl-contour" }));
  const level = svg("path", { class: "lsq-bowl-level" });
  const floor = svg("path", { class: "lsq-bowl-best" });
  const cross = svg("path", { class: "lsq-ring" });
  const steps = svg("path", { class: "lsq-bowl-steps" });
  const shaft = svg("path", { class: "lsq-bowl-arrow" });
  const halo = svg("circle", { class: "lsq-ring", r: 11 });
  const dot = svg("circle", { class: "lsq-bowl-dot", r: 7.5 });
  const [bottom, nabla, hint] = [label(""), label("gradient"), label("drag me", "lsq-hint")];
  for (const mark of [...rings, level, dot]) tint(mark, LEAST_SQUARES.colour);
  plot.marks.append(...rings, level, floor, steps, cross, bottom, shaft, nabla, halo, dot, hint);

  /**
   * @param {Bowl} bowl
   * @param {object} state
   * @param {number[]} state.w
   * @param {number[]} state.gradient
   * @param {number[][]} state.trail where the steps downhill began
   * @param {number} state.unit the targets' range, which sets the spacing and the arrow's length
   * @param {boolean} state.lowest
   * @param {boolean} state.ringed
   * @param {boolean} state.hinted
   */
  function draw(bowl, { w, gradient, trail, unit, lowest, ringed, hinted }) {
    const pixel = (/** @type {number[]} */ [w0, w1]) => [plot.x(w0), plot.y(w1)];
    const far = 1.1 * Math.max(...plot.y.domain.map((end) => Math.abs(end - bowl.best[1])));
    const contour = (/** @type {number} */ rho) =>
      `${polyline(bowl.contour(rho, far).map(pixel))}z`;
    const corners = plot.x.domain.flatMap((w0) => plot.y.domain.map((w1) => [w0, w1]));
    const gap = Math.max(...corners.map((corner) => bowl.radius(corner))) / (CONTOURS + 0.5);
    for (const [i, ring] of rings.entries()) set(ring, { d: contour(gap * (i + 1)) });
    set(level, { d: lowest ? "" : contour(bowl.radius(w)) });
    set(floor, { d: bowl.flat ? polyline(bowl.contour(0, far).slice(0, 49).map(pixel)) : "" });
    set(steps, { d: polyline([...trail, w].map(pixel)) });

    const [bx, by] = pixel(bowl.nearestMinimum([0, 0]));
    set(cross, { d: `M${bx - 4} ${by - 4}l8 8m0 -8l-8 8` });
    setText(bottom, bowl.flat ? "shortest minimum" : "minimum");
    set(bottom, { visibility: inside(plot, bx, by) ? null : "hidden" });
    place(plot, bottom, bx, by + 19);

    const [px, py] = pixel(w);
    set(dot, { cx: px, cy: py });
    set(halo, { cx: px, cy: py, visibility: ringed ? null : "hidden" });

    // The gradient is a move in the weights, so it goes through the same scales as they do.
    const pixelsFor = (/** @type {number} */ size, /** @type {Interval} */ [low, high]) =>
      size / (high - low);
    const dx = gradient[0] * pixelsFor(plot.width, plot.x.domain);
    const dy = -gradient[1] * pixelsFor(plot.height, plot.y.domain);
    const size = lowest ? 0 : Math.hypot(dx, dy);
    const [ux, uy] = size ? [dx / size, dy / size] : [0, -1];
    const typical = bowl.x.length * unit * Math.hypot(1, bowl.m, bowl.s);
    // Its length grows with the slope, but shows a gentle one and does not run away on a steep one.
    const steepness = Math.sqrt(Math.tanh(Math.hypot(...gradient) / typical));
    const length = 9 + 0.22 * plot.height * steepness;
    const tip = [px + length * ux, py + length * uy];
    const barb = Math.min(7, length - 8);
    const wing = (/** @type {number} */ side) => [
      tip[0] - barb * (ux + 0.55 * side * uy),
      tip[1] - barb * (uy - 0.55 * side * ux),
    ];
    set(shaft, { d: size ? polyline([[px, py], tip]) + polyline([wing(1), tip, wing(-1)]) : "" });
    set(nabla, { visibility: size && length > 34 ? null : "hidden" });
    // The name goes past the tip, or beside the shaft if the edge of the plot is in the way.
    const [lx, ly] = [tip[0] + 14 * ux, tip[1] + (uy > 0 ? 11 : -11)];
    if (inside(plot, lx, ly + 8 * Math.sign(uy))) place(plot, nabla, lx, ly);
    else if (Math.abs(uy) < 0.5) place(plot, nabla, lx, py + (py > 40 ? -24 : 24));
    else place(plot, nabla, (px + tip[0]) / 2 + (px > 80 ? -38 : 38), (py + tip[1]) / 2);
    set(hint, { visibility: hinted ? null : "hidden" });
    place(plot, hint, px - 38 * ux, py - 20 * Math.sign(uy || 1));
  }
  return { plot, draw };
}

/** @param {Element} parent */
export function linePanel(parent) {
  const { plot, title } = titledPlot(parent, "The data, the line and its residuals");
  const best = svg("path", { class: "lsq-bowl-best" });
  const stems = svg("path", { class: "lsq-bowl-residuals" });
  const line = tint(svg("path", { class: "lsq-line" }), "var(--lsq-output)");
  const dots = svg("path", { class: "lsq-bowl-data" });
  const key = [
    ["lsq-line", "your line"],
    ["lsq-bowl-residuals", "residuals"],
    ["lsq-bowl-best", "best line"],
  ].map(([kind, name]) =>
    html(
      "span",
      {},
      svg("svg", { "aria-hidden": "true" }, svg("path", { class: kind, d: "M0 5h18" })),
      name,
    ),
  );
  plot.element.after(tint(html("div", { class: "lsq-bowl-key" }, ...key), "var(--lsq-output)"));
  plot.marks.append(best, stems, line, dots);

  /** @type {(bowl: Bowl, w: number[]) => void} */
  function draw(bowl, w) {
    /** @type {(weights: number[], x: number) => number[]} */
    const on = ([w0, w1], x) => [plot.x(x), clamp(plot.y(w0 + w1 * x), -1e6, 1e6)];
    /** The part of a line that is in view, however steep it is. */
    const visible = (/** @type {number[]} */ [w0, w1]) => {
      const [low, high] = plot.x.domain;
      const ends = w1 ? plot.y.domain.map((y) => clamp((y - w0) / w1, low, high)) : [low, high];
      return polyline(ends.map((x) => on([w0, w1], x)));
    };
    set(line, { d: visible(w) });
    set(best, { d: visible(bowl.nearestMinimum(w)) });
    // Points that share a pixel are drawn once, which keeps large data quick.
    /** @type {Map<number, number[][]>} */
    const seen = new Map();
    for (const [n, x] of bowl.x.entries()) {
      const point = [plot.x(x), plot.y(bowl.t[n])];
      seen.set(Math.round(point[0]) * 4096 + Math.round(point[1]), [point, on(w, x)]);
    }
    const pairs = [...seen.values()];
    set(stems, { d: pairs.map(polyline).join("") });
    set(dots, { d: pairs.map(([point]) => `${polyline([point])}h0`).join("") });
    plot.marks.classList.toggle("lsq-bowl-crowd", pairs.length > 40);
  }
  return { plot, title, draw };
}
