/** Least squares as a projection: with three points, a column of targets is a vector in space. */

import { calloutsOn } from "../../kit/callouts.js";
import { button, slider } from "../../kit/controls.js";
import { html, polyline, set, setText, svg } from "../../kit/dom.js";
import { makeDraggable } from "../../kit/dragging.js";
import { defineFigure } from "../../kit/figure.js";
import { setMaths } from "../../kit/notation.js";
import { Plot } from "../../kit/plot.js";
import { clamp, extent, fixed, roundUp } from "../../kit/scales.js";
import { arrowHead, Stage, TURNING_HELP } from "../../kit/stage.js";
import { stamp } from "../../kit/theme.js";
import { ONES, plus, solve, times, unit } from "./geometry.js";

const ORIGIN = [0, 0, 0];
/** A drag that comes within this many pixels of the best weights lands on them. */
const CATCH = 7;

export const render = defineFigure("projection", "Least squares as a projection", (figure) => {
  const read = () => ({
    x: /** @type {number[]} */ (figure.get("x")),
    t: /** @type {number[]} */ (figure.get("t")),
    weights: /** @type {number[]} */ (figure.get("weights")),
    spread: /** @type {number} */ (figure.get("spread")),
  });
  const readView = () => ({ azimuth: figure.get("azimuth"), elevation: figure.get("elevation") });
  const [first, firstView] = [read(), readView()];
  let state = read();
  let ranges = rangesFor(state);
  let hinted = true;
  const save = () => figure.save({ weights: state.weights, spread: state.spread, ...stage.goal });
  const change = (/** @type {Partial<typeof state>} */ parts) => {
    state = { ...state, ...parts };
    figure.redraw();
  };
  figure.watch(["weights", "spread"], () => {
    state = read();
    ranges = rangesFor({ ...first, weights: state.weights });
  });
  figure.watch(["azimuth", "elevation"], () => stage.jump(readView()));

  const side = html("div", { class: "lsq-projection-side" });
  const row = figure.root.appendChild(html("div", { class: "lsq-projection-panels" }));
  const stage = new Stage(figure, row, "The targets, and the plane of possible outputs", (width) =>
    clamp(0.62 * width, 230, 380),
  );
  stage.jump(firstView);
  row.append(side);
  const line = new Plot(side, "The same outputs as a line through three points", () => 120);
  /** @type {(plot: Plot, ...names: string[]) => Record<string, SVGElement>} */
  const paths = (plot, ...names) =>
    Object.fromEntries(
      names.map((name) => [
        name,
        plot.marks.appendChild(svg("path", { class: `lsq-projection-${name}` })),
      ]),
    );
  const marks = paths(
    stage,
    ...["plane", "lattice", "axes", "columns", "drop", "corner", "output", "target", "residual"],
    "knob",
  );
  const flatMarks = paths(line, "output", "residual", "target");
  const label = calloutsOn(stage);

  const numbers = ["residual", "residual", null].map((kind) => html("div", { "data-kind": kind }));
  const verdict = html("div", { class: "lsq-projection-verdict" });
  side.append(html("div", { class: "lsq-projection-numbers" }, ...numbers, verdict));

  const pixelOf = (/** @type {number[]} */ vector) => stage.pixel(solve(state).place(vector));
  const grip = makeDraggable(figure, stage, {
    count: () => 1,
    position: () => pixelOf(solve(state).y),
    pick(px, py) {
      const [x, y] = pixelOf(solve(state).y);
      return Math.hypot(px - x, py - y) < 24 ? 0 : null;
    },
    move(_, px, py) {
      const { weightsAt, outputsOf, best, flat, atBest } = solve(state);
      let [a, b] = stage.under(px, py, 0);
      if (flat) {
        // There is only a line to move along: take its nearest point on the screen.
        const [[x0, y0], [x1, y1]] = [ORIGIN, [1, 0, 0]].map(stage.pixel);
        a = ((px - x0) * (x1 - x0) + (py - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2);
      }
      const slope = clamp(weightsAt(a, b)[1], ranges[1][0], ranges[1][1]);
      const [bias, wanted] = weightsAt(a, b);
      const centre = (state.x[0] + state.x[1] + state.x[2]) / 3;
      const weights = [clamp(bias + (wanted - slope) * centre, ranges[0][0], ranges[0][1]), slope];
      const [x, y] = pixelOf(outputsOf(best));
      // A key press is a short step, which must be able to leave.
      const caught = Math.hypot(px - x, py - y) < CATCH && (grip.dragging || !atBest);
      change({ weights: caught ? best : weights });
      hinted = false;
    },
    end: save,
    help: () => TURNING_HELP,
  });
  stage.makeTurnable(grip, save);

  const sliders = ["Bias w₀", "Slope w₁"].map((name, i) =>
    slider(name, {
      ...{ min: 0, max: 1, step: 1, end: save },
      input: (value) => change({ weights: state.weights.map((w, j) => (j === i ? value : w)) }),
    }),
  );
  const spread = slider("Spread of x", {
    ...{ min: 0, max: 1, step: 0.01, end: save },
    input: (value) => change({ spread: value }),
  });
  const jump = button("Jump to the nearest", () => {
    change({ weights: solve(state).best });
    ranges = rangesFor({ ...first, weights: state.weights });
    save();
  });
  const reset = button("Reset", () => {
    change(first);
    ranges = rangesFor(first);
    stage.glide(firstView);
    save();
  });
  const controls = [...[...sliders, spread].map(({ element }) => element), jump, reset];
  figure.root.append(html("div", { class: "lsq-row" }, ...controls));

  /** @param {ReturnType<typeof solve>} now */
  function drawSpace({ x, t, y, r, flat, best, atBest, place, outputsOf }) {
    const [[left, right], [near, far]] = ranges;
    const corners = [
      [left, near],
      [right, near],
      [right, far],
      [left, far],
    ];
    // The frame is that of the whole plane, so that the plane is seen to shrink within it.
    const whole = solve({ ...state, spread: 1 });
    stage.begin();
    const reach = 0.62 * Math.max(...t.map(Math.abs), 1);
    const ends = [0, 1, 2].map((n) => ONES.map((_, m) => (m === n ? reach : 0)));
    stage.frame([...corners.map(whole.outputsOf), t, ONES, whole.x, ...ends].map(place), [8, 22]);
    const pixel = (/** @type {number[]} */ vector) => stage.pixel(place(vector));
    const path = (/** @type {number[][]} */ ...vectors) => polyline(vectors.map(pixel));
    const arrow = (/** @type {number[]} */ to) =>
      path(ORIGIN, to) + arrowHead(pixel(ORIGIN), pixel(to));

    const rules = [0, 1].flatMap((i) => {
      const step = roundUp((ranges[i][1] - ranges[i][0]) / 9);
      const found = [];
      for (let j = Math.ceil(ranges[i][0] / step); j * step <= ranges[i][1]; j++) {
        const pair = ranges[1 - i].map((other) => (i ? [other, j * step] : [j * step, other]));
        found.push(path(...pair.map(outputsOf)));
      }
      return found;
    });
    const foot = outputsOf(best);
    const drawn = {
      plane: `${path(...corners.map(outputsOf))}z`,
      lattice: rules.join(""),
      axes: ends.map((end) => path(ORIGIN, end)).join(""),
      columns: arrow(ONES) + arrow(x),
      drop: atBest ? "" : path(t, foot, ORIGIN),
      corner: atBest ? rightAngles(y, r, flat ? [ONES] : [ONES, x], path) : "",
      output: arrow(y),
      target: arrow(t),
      residual: path(t, y),
      knob: stamp("o", grip.hovered === null && grip.chosen === null ? 7 : 9)(...pair(pixel(y))),
    };
    for (const [name, d] of Object.entries(drawn)) set(marks[name], { d });

    const lowest = corners.map((w) => pixel(outputsOf(w))).sort((a, b) => b[1] - a[1])[0];
    const outward = (/** @type {number[]} */ vector) =>
      [0, 1].map((i) => 4 * Math.sign(Math.round(pixel(vector)[i] - pixel(ORIGIN)[i])));
    /** @type {import("../../kit/callouts.js").Callout[]} */
    const words = [
      { text: "targets $t$", at: pixel(t), offset: [0, -6], kind: "target" },
      {
        text: `outputs $y$${hinted ? ": drag" : ""}`,
        at: pixel(y),
        offset: [6, 8],
        kind: "output",
      },
      { text: "residual $r$", at: pixel(plus(t, 0.45, r)), offset: [7, 0], kind: "residual" },
      { text: "ones", at: pixel(ONES), offset: outward(ONES) },
      { text: "$x$", at: pixel(x), offset: outward(x) },
      { text: `column space: a ${flat ? "line" : "plane"}`, at: lowest, offset: [0, 4] },
    ];
    for (const [n, end] of ends.entries()) {
      // On the side away from the targets' arrow.
      const offset = [pixel(end)[1] < pixel(ORIGIN)[1] ? -3 : 3, outward(end)[1]];
      words.push({ text: `axis ${n + 1}`, at: pixel(end), offset, kind: "hint" });
    }
    label(words);
  }

  /** @param {ReturnType<typeof solve>} now */
  function drawLine({ x, t, y }) {
    line.layout({ x: extent(state.x, 0.2), y: extent([...t, 0], 0.6), names: ["x", "output"] });
    const [w0, w1] = state.weights;
    const at = (/** @type {number[]} */ [across, up]) => [line.x(across), line.y(up)];
    const dot = stamp("o", 3.5);
    set(flatMarks.output, { d: polyline(line.x.domain.map((end) => at([end, w0 + w1 * end]))) });
    const ties = x.map((value, n) => polyline([at([value, t[n]]), at([value, y[n]])]));
    set(flatMarks.residual, { d: ties.join("") });
    set(flatMarks.target, { d: x.map((value, n) => dot(...pair(at([value, t[n]])))).join("") });
  }

  function draw() {
    const now = solve(state);
    drawSpace(now);
    drawLine(now);
    for (const [i, { range, show }] of sliders.entries()) {
      set(range, { min: ranges[i][0], max: ranges[i][1], step: "any" });
      show(state.weights[i], fixed(state.weights[i]));
    }
    spread.show(state.spread, `${Math.round(100 * state.spread)}%`);
    const list = (/** @type {number[]} */ values) => `(${values.map((v) => fixed(v)).join(", ")})`;
    const length = fixed(Math.hypot(...now.r));
    setMaths(numbers[0], `$r$ = ${list(now.r)}`);
    setMaths(numbers[1], `length ${length}`);
    setMaths(numbers[2], `$X~^⊤r$ = ${list(now.gradient)}`);
    const space = now.flat ? "line" : "plane";
    let said = `Not at right angles to the ${space}: it can be shorter.`;
    if (now.atBest) said = `At right angles to the ${space}, and as short as it can be.`;
    if (now.atBest && now.r.every((value) => value === 0)) said = "The targets are met exactly.";
    setText(verdict, said);
    figure.say(
      `The residual has length ${length}, and the gradient is ${list(now.gradient)}. ${said}`,
    );
  }

  const snapshot = () => {
    const { x, t, y, r, gradient, best, flat } = solve(state);
    const { weights, spread } = state;
    return { x, t, weights, spread, outputs: y, residuals: r, gradient, best, flat, ...stage.view };
  };
  const screenPosition = (weights = state.weights) => {
    const { place, outputsOf } = solve(state);
    return stage.placeToClient(place(outputsOf(weights)));
  };
  return { draw, api: { snapshot, screenPosition } };
});

/** @type {(pixel: number[]) => [number, number]} */
const pair = ([x, y]) => [x, y];

/**
 * The weights that the patch of plane covers: each column itself, the best weights, and these.
 * @param {Parameters<typeof solve>[0]} state
 */
function rangesFor(state) {
  const { best } = solve({ ...state, spread: 1 });
  return [0, 1].map((i) => extent([0, 1, best[i], state.weights[i]], 0.12));
}

/**
 * A mark for the right angle, at `y`, between the residual and each of `columns`.
 * @type {(y: number[], r: number[], columns: number[][], path: (...v: number[][]) => string) => string}
 */
function rightAngles(y, r, columns, path) {
  const side = 0.3 * Math.hypot(...r);
  if (!side) return "";
  const up = times(-side, unit(r));
  const marks = columns.map((column) => {
    const out = plus(y, side, unit(column));
    return path(y, out, plus(out, 1, up), plus(y, 1, up));
  });
  return marks.join("");
}
