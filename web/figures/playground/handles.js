/** What pressing, dragging and typing do on a playground's plot. */

import { nearest } from "../../kit/dragging.js";
import { clamp } from "../../kit/scales.js";
import { centre, placed } from "./cluster.js";
import { halo, tabFor } from "./halo.js";
import { keeping, MAX_POINTS, withPointAt, withPoints } from "./scene.js";

/** @typedef {import("./store.js").Store} Store */
/** @typedef {import("../../kit/plot.js").Plot} Plot */

/**
 * The handles that come before the points, in the order in which the keys reach them.
 * @param {Store} store
 */
function extras({ scene, shows }) {
  /** @type {("probe" | "cluster")[]} */
  const found = shows.probe ? ["probe"] : [];
  if (scene.outliers.includes(true)) found.push("cluster");
  return found;
}

/**
 * What a handle's number stands for: a point's index, or one of the extras.
 * @param {Store} store
 * @param {number | null} handle
 */
export function meaning(store, handle) {
  const first = extras(store);
  if (handle === null || handle >= first.length + store.scene.x.length) return null;
  return first[handle] ?? handle - first.length;
}

/**
 * @param {Store} store
 * @param {Plot} plot
 * @returns {import("../../kit/dragging.js").Handles}
 */
export function playgroundHandles(store, plot) {
  const editable = store.controls.has("edit");
  /** @param {number[]} point */
  const toPixels = ([x, y]) => [plot.x(x), plot.y(y)];
  const points = {
    count: () => store.scene.x.length,
    position: (/** @type {number} */ n) => [plot.x(store.scene.x[n]), plot.y(store.scene.y[n])],
  };

  /** @type {(px: number, py: number, k: number) => void} */
  const add = (px, py, k) => {
    if (points.count() >= MAX_POINTS) {
      store.notice = `A playground holds at most ${MAX_POINTS.toLocaleString("en")} points.`;
      return;
    }
    store.commit(withPoints(store.scene, [[plot.x.invert(px), plot.y.invert(py), k]], false));
    store.grip.chosen = extras(store).length + points.count() - 1;
  };
  /** @param {number} n */
  const remove = (n) => {
    if (points.count() === 1) store.notice = "The last point has to stay.";
    else store.commit(keeping(store.scene, (other) => other !== n));
    store.grip.chosen = store.grip.hovered = null;
  };
  /** @type {(n: number, k: number) => void} */
  const relabel = (n, k) => store.commit({ ...store.scene, labels: store.scene.labels.with(n, k) });

  /** @param {number | null} handle */
  const position = (handle) => {
    const what = meaning(store, handle);
    if (what === null) return [plot.width / 2, plot.height / 2];
    if (what === "probe") return toPixels(store.probe);
    return what === "cluster" ? toPixels(centre(store.scene, true)) : points.position(what);
  };

  return {
    count: () => extras(store).length + points.count(),
    position,

    pick(px, py, touch) {
      const first = extras(store);
      /** @param {number} reach */
      const point = (reach) => {
        const n = nearest(points, px, py, reach);
        return n === null ? null : n + first.length;
      };
      if (typeof store.tool === "number") return point(3);
      if (store.tool !== "move") return point(touch ? 20 : 12);
      // The probe is on top. Were a point beneath it to win, a crowd would pin it down.
      const [x, y] = toPixels(store.probe);
      if (first[0] === "probe" && Math.hypot(px - x, py - y) < (touch ? 22 : 14)) return 0;
      const direct = point(2);
      if (direct !== null) return direct;
      if (first.includes("cluster")) {
        const { x, y, r, tab } = halo(store, plot);
        const onTab = Math.abs(px - tab[0]) < tabFor(plot).width / 2 && Math.abs(py - tab[1]) < 16;
        if (onTab) return first.length - 1;
        if (Math.hypot(px - x, py - y) < r) return point(touch ? 10 : 7) ?? first.length - 1;
      }
      return point(touch ? 18 : 12);
    },

    move(handle, px, py) {
      const what = meaning(store, handle);
      const [x, y] = [plot.x.invert(px), plot.y.invert(py)];
      if (what === "probe") {
        store.probe = [clamp(x, ...plot.x.domain), clamp(y, ...plot.y.domain)];
      } else if (what === "cluster") store.change(placed(store.scene, [x, y]));
      else if (what !== null) store.change(withPointAt(store.scene, what, x, y));
    },

    end: () => store.commit(),
    tapping: () => store.tool !== "move",

    tap(handle, px, py) {
      const [n, { tool, scene }] = [meaning(store, handle), store];
      if (typeof tool === "number") add(px, py, tool);
      else if (typeof n !== "number") {
        if (n === null && tool === "move") store.probe = [plot.x.invert(px), plot.y.invert(py)];
      } else if (tool === "delete") remove(n);
      else if (tool === "relabel") relabel(n, (scene.labels[n] + 1) % scene.classes.length);
    },

    key(key, handle) {
      const [n, { tool, scene }] = [meaning(store, handle), store];
      if (!editable) return false;
      if (key.toLowerCase() === "a") {
        const [px, py] = position(handle);
        const like = typeof n === "number" ? scene.labels[n] : 0;
        add(px + 10, py, typeof tool === "number" ? tool : like);
      } else if (typeof n !== "number") return false;
      else if (key === "Delete" || key === "Backspace") remove(n);
      else if (Number(key) >= 1 && Number(key) <= scene.classes.length) relabel(n, Number(key) - 1);
      else return false;
      return true;
    },

    help: () => (editable ? "A adds, Delete deletes, a digit sets the class." : ""),
  };
}
