/** The playground's controls. Each is an element, with an `update` that makes it show the store. */

import { button, checkbox, choice, menu, slider, swatch } from "../../kit/controls.js";
import { html, set } from "../../kit/dom.js";
import { fixed, format, roundUp } from "../../kit/scales.js";
import { tint } from "../../kit/theme.js";
import { largest } from "../../maths/linalg.js";
import { RIVALS } from "../../maths/models.js";
import { centre, members, placed, resized } from "./cluster.js";
import { capital } from "./readout.js";
import { classNames, MAX_CLASSES, MAX_POINTS, withNewClass } from "./scene.js";
import { dropLink } from "./share.js";

/** @typedef {import("./store.js").Store} Store */
/** @typedef {(store: Store) => {element: HTMLElement, update: () => void}} Control */

const RIDGES = [
  0,
  ...[-4, -3, -2, -1, 0, 1, 2, 3].flatMap((p) => [1, 2, 5].map((d) => Number(`${d}e${p}`))),
  1e4,
];

/** @param {Store} store The menu, and a button that stands beside Undo, which takes it back. */
export function sceneMenu(store) {
  const scenes = menu("Scene", (chosen) => {
    store.choose(store.entries.find(({ id }) => id === chosen) ?? store.entry);
  });
  const remove = button("Remove from menu", () => {
    store.close();
    dropLink(store);
    remove.nextElementSibling?.closest("button")?.focus();
  });
  const { element } = scenes;
  return {
    element,
    remove,
    update() {
      scenes.show(
        store.entries.map(({ id, title }) => [id, title]),
        store.entry.id,
      );
      set(remove, { hidden: !store.entry.opened });
      // A figure with no menu gets one when a link or a table gives it a second scene.
      set(element, { hidden: store.entries.length < 2 });
    },
  };
}

/** @type {Control} */
export function modelMenu(store) {
  const { element, show } = menu("Compare with", (key) => {
    store.commit({ ...store.scene, compare: /** @type {Store["scene"]["compare"]} */ (key) });
  });
  /** @type {[string, string][]} */
  const options = RIVALS.map(({ key, name }) => [key, capital(name)]);
  return { element, update: () => show(options, store.scene.compare) };
}

/** @type {Control} */
export function featureChoice(store) {
  /** @type {["linear" | "quadratic", string][]} */
  const options = [
    ["linear", "Linear"],
    ["quadratic", "Quadratic"],
  ];
  const { element, show } = choice("Features", options, (features) => {
    store.commit({ ...store.scene, features });
  });
  return {
    element: html("div", { class: "lsq-field" }, "Features", element),
    update: () => show(store.scene.features),
  };
}

/** @type {Control} */
export function viewChoices(store) {
  /** @type {[keyof Store["shows"], string][]} */
  const views = [
    ["regions", "Regions"],
    ["losses", "Losses"],
    ["probe", "Probe"],
    ["influence", "Size by influence on least squares"],
  ];
  const boxes = views.map(([view, label]) =>
    checkbox(label, store.shows[view], (checked) => store.setView(view, checked)),
  );
  return {
    element: html("div", { class: "lsq-row" }, ...boxes.slice(store.choosesViews ? 0 : -1)),
    update() {
      for (const box of boxes.slice(0, 2)) box.hidden = store.scene.classes.length > 2;
    },
  };
}

/** @type {Control} */
export function editTools(store) {
  const { figure } = store;
  /** @param {Store["tool"]} tool */
  const use = (tool) => {
    store.tool = tool;
    figure.redraw();
  };
  const more = button("New class", () => {
    if (store.scene.classes.length === MAX_CLASSES) return;
    store.commit(withNewClass(store.scene));
    use(store.scene.classes.length - 1);
  });
  let tools = choice("Tool", [], use);
  let shown = "";
  return {
    element: html("div", { class: "lsq-row lsq-tools" }, tools.element, more),
    update() {
      const names = classNames(store.scene);
      if (JSON.stringify(names) !== shown) {
        shown = JSON.stringify(names);
        /** @type {[Store["tool"], ...(Node | string)[]][]} */
        const options = [
          ["move", "Move"],
          ["relabel", "Relabel"],
          ["delete", "Delete"],
        ];
        for (const [k, name] of names.entries()) {
          const spoken = html("span", { class: "lsq-unseen" }, ` ${name}`);
          options.push([k, "Add", swatch(figure.palette, k), spoken]);
        }
        const next = choice("Tool", options, use);
        tools.element.replaceWith(next.element);
        tools = next;
      }
      tools.show(store.tool);
      set(more, { "aria-disabled": String(names.length === MAX_CLASSES) });
    },
  };
}

/** @type {WeakMap<Store["scene"], number>} */
const reaches = new WeakMap();

/**
 * How far the outliers of this scene can be slid: well clear of the rest, however near they start.
 * @param {Store["scene"]} home
 */
function reachOf(home) {
  if (!reaches.has(home)) {
    const [x, y] = centre(home, false);
    const gaps = home.x.map((_, n) => Math.hypot(home.x[n] - x, home.y[n] - y));
    const widest = largest(gaps.filter((_, n) => !home.outliers[n]));
    reaches.set(home, 2 * Math.max(home.distance, widest));
  }
  return reaches.get(home) ?? 0;
}

/** @type {Control} */
export function outlierSliders(store) {
  const end = () => store.commit();
  /** @param {"distance" | "direction"} name */
  const mover = (name) => (/** @type {number} */ value) => {
    store.change(placed({ ...store.scene, [name]: value }));
  };
  const distance = slider("Outlier distance", {
    min: 0,
    max: 1,
    step: 1,
    end,
    input: mover("distance"),
  });
  const direction = slider("Direction", {
    min: -180,
    max: 180,
    step: 1,
    end,
    input: mover("direction"),
  });
  const number = slider("Number", {
    ...{ min: 0, max: 1, step: 1, end },
    input: (value) => store.change(resized(store.scene, value, store.pattern)),
  });
  set(direction.range, { "aria-label": "Outlier direction" });
  set(number.range, { "aria-label": "Number of outliers" });
  return {
    element: html(
      "div",
      { class: "lsq-row lsq-sliders" },
      distance.element,
      direction.element,
      number.element,
    ),
    update() {
      const { scene, kept } = store;
      const { home } = store.entry;
      const count = members(scene).length;
      const others = scene.x.length - count;
      // The ends depend only on finished changes, so that they never move under the thumb.
      const furthest = roundUp(Math.max(reachOf(home), kept.scene.distance) || 1);
      const most = Math.max(50, 2 * members(home).length, members(kept.scene).length);
      set(distance.range, { max: furthest, step: Number((furthest / 200).toPrecision(3)) });
      set(number.range, { min: others ? 0 : 1, max: Math.min(most, MAX_POINTS - others) });
      const angle = scene.direction - 360 * Math.round(scene.direction / 360.001);
      distance.show(scene.distance);
      direction.show(angle, `${fixed(angle, 0)}°`);
      number.show(count, String(count));
    },
  };
}

/** @type {(store: Store, model: import("../../maths/models.js").Model) => ReturnType<Control>} */
export function ridgeSlider(store, { key, name, colour }) {
  const { element, show } = slider(`Ridge for ${name}`, {
    ...{ min: 0, max: RIDGES.length - 1, step: 1, end: () => store.commit() },
    input(step) {
      store.change({ ...store.scene, ridge: { ...store.scene.ridge, [key]: RIDGES[step] } });
    },
  });
  element.classList.add("lsq-wide");
  return {
    element: tint(element, colour),
    update() {
      const ridge = store.scene.ridge[key];
      show(
        RIDGES.findLastIndex((step) => step <= ridge),
        format(ridge),
      );
    },
  };
}

/** @type {Control} */
export function undoAndReset(store) {
  const undo = button("Undo", () => store.undo());
  const reset = button("Reset", () => store.reset());
  store.figure.root.addEventListener("keydown", (event) => {
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || store.grip.dragging) return;
    event.preventDefault();
    event.stopPropagation();
    store.undo();
  });
  return {
    element: html("div", { class: "lsq-row lsq-actions" }, undo, reset),
    // Unlike `disabled`, this lets the button keep the keyboard's focus.
    update: () => void set(undo, { "aria-disabled": String(store.past.length === 0) }),
  };
}
