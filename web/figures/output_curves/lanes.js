/** The points, in one lane for each class, above a strip that shows which class wins where. */

import { set, svg } from "../../kit/dom.js";
import { Plot } from "../../kit/plot.js";
import { stamp } from "../../kit/theme.js";

const LANE = 30;
const STRIP = 18;
const SCATTER = 8;

/** A plot with no axes of its own, which borrows the x scale of the plot below it. */
export class Lanes extends Plot {
  /**
   * @param {Element} parent
   * @param {string} name
   * @param {import("../../kit/theme.js").Palette} palette
   * @param {number} K
   */
  constructor(parent, name, palette, K) {
    super(parent, name, () => 0);
    this.palette = palette;
    /** Where the strip begins. */
    this.top = K * LANE;
    this.height = this.top + STRIP;
    this.tints = palette.colours.slice(0, K).map((fill) => svg("path", { fill, opacity: 0.3 }));
    this.badges = palette.colours.slice(0, K).map((fill) => svg("path", { fill }));
    this.points = palette.colours
      .slice(0, K)
      .map((fill) => svg("path", { fill, "fill-opacity": 0.88 }));
    this.words = svg("g", { class: "lsq-curves-winner" });
    this.copies = svg("g", { class: "lsq-curves-winner" });
    this.rules = svg("path", { class: "lsq-grid" });
    this.rings = svg("path", { class: "lsq-curves-wrong" });
    this.halo = svg("path", { class: "lsq-ring" });
    this.guide = svg("path", { class: "lsq-curves-probe" });
    this.hint = svg("text", { class: "lsq-label lsq-hint", "text-anchor": "end" });
    this.marks.append(this.rules, ...this.tints, ...this.badges, this.guide, ...this.points);
    this.marks.append(this.words, this.copies, this.rings, this.halo, this.hint);
    this.element.classList.add("lsq-curves-lanes");
    this.rows = this.points.map((_, k) => (k + 0.5) * LANE);
  }

  /**
   * @param {Plot} below
   * @param {string[]} names of the classes
   */
  follow(below, names) {
    if (this.key === below.key) return;
    Object.assign(this, { key: below.key, width: below.width, x: below.x });
    const left = below.element.style.getPropertyValue("--lsq-left");
    const { width, height } = this;
    this.element.style.cssText = `height: ${height + 1}px; --lsq-top: 1px; --lsq-left: ${left};
      --lsq-width: ${width}px; --lsq-height: ${height}px`;
    const x = Number.parseFloat(left) - 6;
    /** @type {(text: string, y: number) => SVGElement} */
    const tag = (text, y) => svg("text", { x, y: y + 5, "text-anchor": "end" }, text);
    const short = names.map((name) => (name.length > 7 ? `${name.slice(0, 6)}…` : name));
    this.axes.replaceChildren(
      ...short.map((name, k) => tag(name, this.rows[k])),
      tag("winner", height - STRIP / 2),
    );
    set(this.rules, { d: this.rows.map((y) => `M0 ${y + LANE / 2 - 0.5}h${width}`).join("") });
  }

  /**
   * @param {Uint8Array | null} winners at even steps from the left edge to the right
   * @param {string[]} names of the classes
   */
  drawStrip(winners, names) {
    const words = [];
    const { top } = this;
    const [tints, badges] = [this.tints.map(() => ""), this.tints.map(() => "")];
    for (let from = 0, to = 0; winners && from < winners.length; from = to) {
      const k = winners[from];
      while (winners[to] === k) to++;
      const [left, right] = [from, to].map((i) => ((i - 0.5) * this.width) / (winners.length - 1));
      tints[k] += `M${left} ${top}H${right}v${STRIP}H${left}z`;
      const [x, y] = [(left + right) / 2, top + STRIP / 2];
      if (right - left > 7 * names[k].length + 4)
        words.push(svg("text", { x, y: y + 4 }, names[k]));
      else if (right - left > 10) badges[k] += stamp(this.palette.markers[k], 3)(x, y);
    }
    this.words.replaceChildren(...words);
    for (const [k, tint] of this.tints.entries()) set(tint, { d: tints[k] });
    for (const [k, badge] of this.badges.entries()) set(badge, { d: badges[k] });
  }

  /**
   * @param {number[][]} pixels of the points that are repeated
   * @param {number} copies of each
   */
  drawCopies(pixels, copies) {
    const tags = pixels.map(([x, y]) => svg("text", { x: x + 19, y: y + 4 }, `×${copies}`));
    this.copies.replaceChildren(...tags);
  }

  /**
   * @param {number[][]} pixels of every point
   * @param {number[]} labels
   * @param {boolean[]} wrong
   */
  drawPoints(pixels, labels, wrong) {
    const size = pixels.length > 300 ? 2.25 : pixels.length > 40 ? 3.5 : 4.5;
    const stamps = this.points.map((_, k) => stamp(this.palette.markers[k], size));
    const ring = stamp("o", size + 3);
    const paths = this.points.map(() => "");
    let rings = "";
    // Points that all but coincide are drawn once, which keeps large data quick.
    const seen = new Set();
    for (const [n, [px, py]] of pixels.entries()) {
      const spot = Math.round(px / 2) * 512 + Math.round(py / 2) * 2 + Number(wrong[n] ?? 0);
      if (seen.has(spot)) continue;
      seen.add(spot);
      paths[labels[n]] += stamps[labels[n]](px, py);
      if (wrong[n]) rings += ring(px, py);
    }
    for (const [k, path] of this.points.entries()) set(path, { d: paths[k] });
    set(this.rings, { d: rings, "stroke-opacity": pixels.length > 300 ? 0.35 : 0.8 });
  }
}

/**
 * The height of each point in the lanes. Neighbours take turns, so that each can be grabbed.
 * @param {Float64Array} x
 * @param {number[]} labels
 */
export function laneHeights(x, labels) {
  const heights = new Float64Array(x.length);
  const order = [...labels.keys()].sort((a, b) => labels[a] - labels[b] || x[a] - x[b]);
  const scatter = x.length > 8 ? SCATTER : 0;
  for (const [rank, n] of order.entries()) {
    heights[n] = (labels[n] + 0.5) * LANE + scatter * (2 * ((rank * 0.618034 + 0.5) % 1) - 1);
  }
  return heights;
}
