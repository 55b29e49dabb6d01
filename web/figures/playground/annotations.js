/** What is drawn above the points: hints, the outliers' handle and the probe. */

import { polyline, set, setText, svg } from "../../kit/dom.js";
import { clamp } from "../../kit/scales.js";
import { halo, tabFor } from "./halo.js";
import { meaning } from "./handles.js";
import { classNames } from "./scene.js";
import { describeStack } from "./stacks.js";

/** @typedef {import("../../kit/plot.js").Plot} Plot */

const FOUR_ARROWS = "M-6 0H6M0-6V6M-4-2l-2 2 2 2M4-2l2 2-2 2M-2-4l2-2 2 2M-2 4l2 2 2-2";

/**
 * Show an SVG element at a pixel, or hide it.
 * @type {(element: Element, at: number[] | null | false, more?: string) => void}
 */
export function put(element, at, more = "") {
  const transform = at && `translate(${at[0].toFixed(1)} ${at[1].toFixed(1)})${more}`;
  set(element, { display: at ? null : "none", transform });
}

export class Annotations {
  /**
   * @param {import("./store.js").Store} store
   * @param {Plot} plot
   */
  constructor(store, plot) {
    this.store = store;
    this.plot = plot;
    this.disc = svg("circle", { class: "lsq-halo" });
    this.stem = svg("path", { class: "lsq-halo" });
    this.tab = svg("g", { class: "lsq-tab" });
    this.probe = svg(
      "g",
      { class: "lsq-probe" },
      svg("circle", { r: 9 }),
      svg("path", { d: "M-14 0h10M14 0H4M0-14v10M0 14V4" }),
      svg("text", { class: "lsq-label", y: -19, "text-anchor": "middle" }, "probe"),
    );
    this.rings = [0.45, 1].map((opacity) => svg("circle", { class: "lsq-ring", r: 10, opacity }));
    this.hintText = svg("text", { class: "lsq-label lsq-hint", y: 25 });
    this.hintArrow = svg("path", { class: "lsq-arrow", d: "M20 21Q3 21 1 8M-2 13l3-5 4 4" });
    this.hint = svg("g", {}, this.hintArrow, this.hintText);
    this.advice = svg("text", { class: "lsq-label lsq-hint", x: 8, y: 17 });
    this.count = svg("text", { class: "lsq-label lsq-count", "text-anchor": "middle" });
    this.layer = svg("svg", { class: "lsq-layer", "aria-hidden": "true" });
    this.layer.append(this.hint, this.advice, this.tab, ...this.rings, this.probe, this.count);
    plot.marks.append(this.disc, this.stem);
    plot.area.append(this.layer);
  }

  /** @param {import("./analysis.js").Analysis} analysis */
  draw({ stacks }) {
    const { store, plot } = this;
    const { scene, grip, tool } = store;
    /** @type {(x: number, y: number) => number[]} pinned to the edge when dragged beyond it */
    const pixel = (x, y) => [clamp(plot.x(x), 0, plot.width), clamp(plot.y(y), 0, plot.height)];
    const active = [grip.hovered, grip.chosen].map((handle) => meaning(store, handle));
    for (const [i, n] of active.entries()) {
      put(this.rings[i], typeof n === "number" && pixel(scene.x[n], scene.y[n]));
    }
    const pointed = active[0] ?? active[1];
    const count = typeof pointed === "number" && describeStack(stacks, pointed, classNames(scene));
    setText(this.count, count || "");
    if (count) {
      const [x, y] = pixel(scene.x[pointed], scene.y[pointed]);
      const half = Math.min(this.count.getComputedTextLength() + 8, plot.width) / 2;
      put(this.count, [clamp(x, half, plot.width - half), y + (y > 34 ? -18 : 28)]);
    }

    const cluster = scene.outliers.includes(true) && halo(store, plot);
    put(this.disc, cluster && [cluster.x, cluster.y]);
    put(this.tab, cluster && tool === "move" && cluster.tab);
    if (cluster) set(this.disc, { r: cluster.r.toFixed(1) });
    set(this.stem, { d: cluster && tool === "move" ? polyline(cluster.stem) : "" });
    const { text, width, height } = tabFor(plot);
    if (this.tab.textContent !== text) {
      this.tab.replaceChildren(
        svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
        svg("path", { d: FOUR_ARROWS, transform: `translate(${15 - width / 2} 0)` }),
        svg("text", { x: 8, y: 4, "text-anchor": "middle" }, text),
      );
    }
    for (const part of [this.disc, this.tab]) {
      part.classList.toggle("lsq-active", active.includes("cluster"));
    }
    put(this.probe, store.shows.probe && pixel(store.probe[0], store.probe[1]));
    this.probe.classList.toggle("lsq-active", active.includes("probe"));

    const advice = {
      move: "",
      relabel: "click a point to change its class",
      delete: "click a point to delete it",
    };
    setText(
      this.advice,
      typeof tool === "number" ? `click to add to ${classNames(scene)[tool]}` : advice[tool],
    );
    if (store.touched || tool !== "move") put(this.hint, null);
    else this.#pointAtLowest();
  }

  /** Nothing is below the lowest point, so a hint there covers no other. */
  #pointAtLowest() {
    const { x, y, outliers } = this.store.scene;
    let n = Math.max(0, outliers.indexOf(false));
    for (let i = 0; i < y.length; i++) if (!outliers[i] && y[i] < y[n]) n = i;
    const at = [this.plot.x(x[n]), this.plot.y(y[n])];
    const leftward = outliers.includes(true) ? at[0] > 105 : at[0] > this.plot.width - 115;
    const side = leftward ? -1 : 1;
    put(this.hint, at);
    const room = leftward ? at[0] : this.plot.width - at[0];
    setText(this.hintText, room > 105 ? "drag any point" : "drag me");
    set(this.hintText, { x: 24 * side, "text-anchor": side > 0 ? "start" : "end" });
    set(this.hintArrow, { transform: `scale(${side} 1)` });
  }
}
