/** The K outputs of a model along one feature, refitted as the points are dragged. */

import { button, choice, slider, swatch } from "../../kit/controls.js";
import { html, set, setText } from "../../kit/dom.js";
import { makeDraggable, nearest } from "../../kit/dragging.js";
import { defineFigure } from "../../kit/figure.js";
import { clamp, extent, format, snap } from "../../kit/scales.js";
import { stamp } from "../../kit/theme.js";
import { MODELS } from "../../maths/models.js";
import { fitCurves } from "./fits.js";
import { laneHeights } from "./lanes.js";
import { curvePanel } from "./panel.js";

/** @typedef {import("./fits.js").Model} Model */
/** @typedef {import("./fits.js").Curves} Curves */
/** @typedef {import("../../kit/dragging.js").Grip} Grip */
/**
 * @typedef {object} Setup
 * @property {string[]} names of the classes
 * @property {string} axis
 * @property {string[]} controls
 * @property {string[]} both the models that "both" stands for
 * @property {number} most the highest degree
 * @property {number[]} span values of x to keep in view
 */

const SPARE = 0.2;
const ROOM = 0.6;

export const render = defineFigure("output-curves", "Output curves", (figure) => {
  /** @type {Setup} */
  const { names, axis, controls, both, most, span } = figure.get("_setup");
  const [squared, repeated] = ["squares", "copies"].map((name) => controls.includes(name));
  const viewOf = (/** @type {Float64Array} */ x) => extent([...extent(x, SPARE), ...span]);
  const K = names.length;
  const read = () => ({
    x: Float64Array.from(figure.get("x")),
    labels: /** @type {number[]} */ (figure.get("_indices")),
    degree: /** @type {number} */ (figure.get("degree")),
    copies: /** @type {number} */ (figure.get("copies")),
    model: /** @type {string} */ (figure.get("model")),
  });
  const first = read();
  let scene = read();
  let heights = laneHeights(scene.x, scene.labels);
  let view = viewOf(scene.x);
  const within = (/** @type {number} */ share) => view[0] + share * (view[1] - view[0]);
  const firstProbe = () => snap(within(0.3), (view[1] - view[0]) / 50);
  let probe = firstProbe();
  let together = false;
  const hinted = { points: true, probe: true };
  /** @type {Map<Model, Curves | null>} */
  const fits = new Map();
  /** @type {Map<Model, Curves | null>} the fits to the points as they were at first */
  const starts = new Map();
  /** @type {Map<Model, string>} the layout that each fit was drawn in, while it still holds */
  const drawn = new Map();

  const changed = () => {
    starts.clear();
    drawn.clear();
    figure.redraw();
  };
  const save = () => {
    const { x, degree, copies, model } = scene;
    figure.save({ x: [...x], degree, copies, model });
  };
  const restart = (/** @type {typeof scene} */ next) => {
    const moved = next.x.some((x, n) => x !== scene.x[n]);
    if (moved) view = viewOf(next.x);
    if (moved || next.labels !== scene.labels) heights = laneHeights(next.x, next.labels);
    scene = next;
    if (!(view[0] <= probe && probe <= view[1])) probe = firstProbe();
    changed();
  };
  figure.watch(["x", "_indices", "degree", "copies", "model"], () => restart(read()));

  const key = (/** @type {string} */ kind, /** @type {string} */ text) =>
    html("span", {}, html("span", { class: `lsq-curves-key-${kind}` }), text);
  const row = html("div", { class: "lsq-curves-panels" });
  figure.root.append(
    row,
    html(
      "div",
      { class: "lsq-row lsq-curves-key" },
      ...names.map((name, k) => html("span", {}, swatch(figure.palette, k), name)),
      ...(squared
        ? [key("aim", "target"), key("square", "squared residual")]
        : [key("target", "target of 1"), key("sum", "sum of the outputs"), key("band", "0 to 1")]),
      key("wrong", "misclassified"),
      key("ghost", "before you dragged"),
    ),
  );
  const panels = Object.values(MODELS).map((model) =>
    curvePanel(model, figure.palette, names, squared),
  );
  const visible = () => {
    const keys = scene.model === "both" ? both : [scene.model];
    return panels.filter(({ model }) => keys.includes(model.pythonKey));
  };

  /** @type {Grip[]} */
  const [grip, probeGrip] = [0, 1].map(() => ({ hovered: null, chosen: null, dragging: false }));
  for (const { lanes, plot } of panels) {
    const valueAt = (/** @type {number} */ px) =>
      snap(plot.x.invert(clamp(px, 0, plot.width)), (0.6 * (view[1] - view[0])) / plot.width);
    /** @type {import("../../kit/dragging.js").Handles} */
    const points = {
      count: () => scene.x.length,
      position: (n) => [plot.x(scene.x[n]), heights[n]],
      move(n, px) {
        if (Math.abs(px - plot.x(scene.x[n])) < 1e-6) return;
        const { x, labels } = scene;
        const [to, by] = [valueAt(px), valueAt(px) - x[n]];
        if (together) scene.x = x.map((value, m) => (labels[m] === labels[n] ? value + by : value));
        scene.x[n] = to;
        hinted.points = false;
        drawn.clear();
      },
      end() {
        // A point let go near an edge gets room to go further.
        const [low, high] = extent(scene.x);
        const [left, right] = extent([low, high, within(0.5)], ROOM);
        view = [low < within(0.04) ? left : view[0], high > within(0.96) ? right : view[1]];
        save();
      },
    };
    makeDraggable(figure, lanes, points, grip);
    if (squared) {
      // The squares take the place of the probe, and a point can be dragged by its target of 1.
      const position = (/** @type {number} */ n) => [plot.x(scene.x[n]), plot.y(1)];
      /** @type {(px: number, py: number, touch: boolean) => number | null} */
      const pick = (px, py, touch) => {
        // A fingertip covers the neighbours of the point that the hint offers, and means that one.
        const offered = scene.x.length - 1;
        const [x, y] = position(offered);
        if (touch && hinted.points && !repeated && Math.hypot(px - x, py - y) < 12) return offered;
        return nearest({ count: points.count, position }, px, py, touch ? 20 : 12);
      };
      makeDraggable(figure, plot, { ...points, position, pick }, grip);
      continue;
    }

    /** @type {(handle: number | null, px: number) => void} */
    const move = (_, px) => {
      [probe, hinted.probe, grip.chosen] = [valueAt(px), false, null];
    };
    /** @type {import("../../kit/dragging.js").Handles} */
    const reader = {
      count: () => 1,
      position: () => [plot.x(probe), plot.height - 11],
      // A finger takes the probe by its knob, so that the rest of the plot can scroll the page.
      pick: (px, py, touch) =>
        Math.abs(px - plot.x(probe)) < (touch ? 24 : 12) && (!touch || py > plot.height - 44)
          ? 0
          : null,
      move,
      tap: move,
      end() {},
    };
    makeDraggable(figure, plot, reader, probeGrip);
  }

  /** @type {[string, string][]} with short names, to fit a phone */
  const models = panels.map(({ model }) => [
    model.pythonKey,
    model.name.replace(" regression", ""),
  ]);
  models.splice(both.length, 0, ["both", "both"]);
  const chooser = choice("Model", models, (model) => {
    scene.model = model;
    changed();
    save();
  });
  const degree = slider("Polynomial degree", {
    min: 1,
    max: most,
    step: 1,
    input(value) {
      scene.degree = value;
      changed();
    },
    end: save,
  });
  const copies = slider(`Copies of ${names[K - 1]}`, {
    min: 1,
    max: 20,
    step: 1,
    input(value) {
      scene.copies = value;
      changed();
    },
    end: save,
  });
  /** @type {[boolean, string][]} */
  const ways = [
    [false, "drag a point"],
    [true, "drag its class"],
  ];
  const way = choice("What a drag moves", ways, (value) => {
    together = value;
    figure.redraw();
  });
  const reset = button("Reset", () => {
    view = viewOf(first.x);
    together = false;
    restart({ ...first, x: first.x.slice(), labels: scene.labels });
    save();
  });
  chooser.element.hidden = !controls.includes("model");
  degree.element.hidden = !controls.includes("degree");
  copies.element.hidden = !repeated;
  way.element.hidden = squared || repeated;
  const widgets = [copies.element, degree.element, chooser.element, way.element, reset];
  const bar = html("div", { class: "lsq-row lsq-curves-controls" }, ...widgets);
  row.append(...panels.map(({ element }) => element), bar);

  /** @param {Model} model */
  function refit(model) {
    if (!drawn.has(model)) fits.set(model, fitCurves(model, { ...scene, K }, fits.get(model)));
    const moved = scene.x.some((x, n) => x !== first.x[n]);
    if (moved && !starts.has(model)) {
      starts.set(model, fitCurves(model, { ...scene, K, x: first.x }));
    }
    return { curves: fits.get(model) ?? null, start: (moved && starts.get(model)) || null };
  }

  function draw() {
    const { x, labels } = scene;
    const shown = visible();
    for (const panel of panels) {
      panel.element.hidden = !shown.includes(panel);
      panel.element.classList.toggle("lsq-curves-second", panel === shown[1]);
    }
    if (grip.chosen !== null) probe = x[grip.chosen];
    const active = grip.dragging ? grip.chosen : (grip.hovered ?? grip.chosen);
    const fitted = shown.map(({ model }) => refit(model));
    // The view grows to hold every point's outputs, however far one overshoots.
    const reached = fitted.flatMap(({ curves }) => curves?.Y.flatMap((y) => extent(y)) ?? []);
    const y = extent([
      ...(squared ? [-0.3, 1.3] : [-0.55, 1.55]),
      ...extent(reached.concat(0, 1), 0.12),
    ]);
    for (const [m, panel] of shown.entries()) {
      const { model, lanes, plot } = panel;
      const { curves, start } = fitted[m];
      plot.layout({ x: view, y, names: [axis, "output"] });
      lanes.follow(plot, names);
      if (drawn.get(model) !== plot.key) {
        const pixels = Array.from(x, (value, n) => [plot.x(value), heights[n]]);
        panel.drawFit(curves, start, pixels, { ...scene, hinted: hinted.points && !repeated });
        drawn.set(model, plot.key);
      }
      const held = probeGrip.chosen !== null || probeGrip.hovered !== null;
      const look = { held, hinted: hinted.probe && panel === shown[0] };
      if (!squared) panel.drawProbe(curves, active === null ? probe : x[active], look);
      // A square, because a ring here means "misclassified".
      const halo = active === null ? "" : stamp("s", 11)(plot.x(x[active]), heights[active]);
      set(lanes.halo, { d: halo });
      drawHint(lanes, hinted.points && !squared && panel === shown[0]);
    }
    chooser.show(scene.model);
    way.show(together);
    degree.show(scene.degree);
    copies.show(scene.copies);
    figure.warn(troubles().join(" "));
    const chosen = grip.chosen ?? -1;

    figure.say(
      [
        chosen < 0 ? "" : `Point ${chosen + 1}, ${names[labels[chosen]]}, at ${format(x[chosen])}.`,
        `${x.length} points, degree ${scene.degree}.`,
        ...shown.map((panel) => panel.summary()),
      ].join(" "),
    );
  }

  /**
   * The hint goes beside the first class's points, on whichever side has more room.
   * @type {(lanes: import("./lanes.js").Lanes, shown: boolean) => void}
   */
  function drawHint(lanes, shown) {
    if (!shown) return setText(lanes.hint, "");
    const [left, right] = extent(scene.x.filter((_, n) => scene.labels[n] === 0)).map(lanes.x);
    const after = lanes.width - right > left;
    setText(lanes.hint, after ? "← drag a point" : "drag a point →");
    set(lanes.hint, {
      x: after ? clamp(right + 100, 90, lanes.width - 4) : clamp(left - 14, 90, lanes.width - 4),
      y: lanes.rows[0] + 4,
    });
  }

  function troubles() {
    const empty = names.filter((_, k) => !scene.labels.includes(k));
    const found = empty.length ? [`There are no points in ${empty.join(", ")}.`] : [];
    for (const { model, name } of visible()) {
      const degree = fits.get(model)?.degree;
      if (degree === undefined && K - empty.length < 2) {
        found.push(`${name} needs points in two classes.`);
      } else if (degree === undefined) {
        found.push(
          `${name} cannot be fitted to such extreme powers of x. Lower the degree, or bring the points nearer to 0.`,
        );
      } else if (degree < scene.degree) {
        const places = degree ? `only ${degree + 1} different values` : "just one value";
        found.push(
          `The points have ${places} of x, so many curves fit equally well. Those of lowest degree (${degree}) are drawn.`,
        );
      }
    }
    return found;
  }

  const snapshot = () => {
    // The two models of "both" always have an entry, which is null while they are not shown.
    const shown = visible();
    const listed = panels.filter(
      (panel) => shown.includes(panel) || both.includes(panel.model.pythonKey),
    );
    const each = (/** @type {(curves: Curves) => unknown} */ part) =>
      Object.fromEntries(
        listed.map((panel) => {
          const curves = shown.includes(panel) && fits.get(panel.model);
          return [panel.model.key, curves ? part(curves) : null];
        }),
      );
    return {
      ...structuredClone(scene),
      x: [...scene.x],
      probe,
      outputs: each(({ Y }) => scene.labels.map((_, n) => Y.map((y) => y[n]))),
      errors: each(({ errors }) => errors),
      outside: each(({ outside }) => outside),
    };
  };
  /** @type {(n: number, x?: number) => number[]} */
  const screenPosition = (n, x = scene.x[n]) => {
    const { lanes } = visible()[0];
    const box = lanes.area.getBoundingClientRect();
    return [lanes.toClient(x, 0)[0], box.top + (heights[n] * box.height) / lanes.height];
  };
  return { draw, api: { snapshot, screenPosition } };
});
