/** One model's picture: the lanes of points, the K curves, and the outputs at the probe. */

import { calloutsOn } from "../../kit/callouts.js";
import { swatch } from "../../kit/controls.js";
import { html, polyline, set, setText, svg } from "../../kit/dom.js";
import { Plot } from "../../kit/plot.js";
import { clamp, fixed, format } from "../../kit/scales.js";
import { stamp, tint } from "../../kit/theme.js";
import { crossing, strays } from "./fits.js";
import { Lanes } from "./lanes.js";

/** @typedef {import("./fits.js").Curves} Curves */
/** @typedef {{labels: number[], copies: number, hinted: boolean}} Scene */

/**
 * @param {import("./fits.js").Model} model
 * @param {import("../../kit/theme.js").Palette} palette
 * @param {string[]} names of the classes
 * @param {boolean} squared whether to draw each residual as a square, and no probe
 */
export function curvePanel(model, palette, names, squared) {
  const name = model.name[0].toUpperCase() + model.name.slice(1);
  const score = html("span");
  const title = html("div", { class: "lsq-curves-title" }, html("b", {}, name), score);
  const element = tint(html("div", { "data-lsq-model": model.pythonKey }, title), model.colour);
  const lanes = new Lanes(element, `${name}: the points`, palette, names.length);
  const plot = new Plot(element, `${name}: the outputs and the probe`, (width) =>
    clamp(0.4 * width, 210, 260),
  );

  const colours = palette.colours.slice(0, names.length);
  const band = svg("rect", { class: "lsq-curves-band", x: -1 });
  const sum = svg("path", { class: "lsq-curves-sum" });
  const targets = colours.map((stroke) => svg("path", { class: "lsq-curves-targets", stroke }));
  const lines = colours.map((c) => svg("path", { class: "lsq-line", style: `--lsq-colour: ${c}` }));
  const ghosts = colours.map((stroke) => svg("path", { class: "lsq-curves-ghost", stroke }));
  const dots = colours.map((fill) => svg("path", { class: "lsq-curves-dot", fill }));
  const probe = svg("path", { class: "lsq-curves-probe" });
  const knob = svg("path", { class: "lsq-curves-knob" });
  const hint = svg("text", { class: "lsq-label lsq-hint" }, "drag to read");
  const [squares, ties, aims, border] = ["squares", "ties", "aims", "border"].map((part) =>
    svg("path", { class: `lsq-curves-${part}` }),
  );
  const label = squared ? calloutsOn(plot) : null;
  if (squared) plot.marks.append(squares, border, ...ghosts, ...lines, ties, aims);
  else plot.marks.append(band, ...targets, ...ghosts, sum, ...lines, probe, ...dots, knob, hint);

  const where = html("span", { class: "lsq-curves-where" });
  const values = names.map(() => html("span"));
  const whole = html("b");
  const terms = values.flatMap((value, k) => [
    k ? " + " : "",
    html("span", { class: "lsq-curves-term" }, swatch(palette, k), value),
  ]);
  const note = html("div", { class: "lsq-curves-note" });
  const masking = html("div", { class: "lsq-curves-note" });

  const equation = html("div", {}, where, " ", html("span", {}, ...terms, " = ", whole));
  equation.hidden = squared;
  element.append(html("div", { class: "lsq-curves-reading" }, equation, note, masking));

  const height = (/** @type {number} */ y) => clamp(plot.y(y), -1e4, 1e4);
  /** @type {(k: number, scene: Scene) => number} only the last class is repeated */
  const copiesOf = (k, { copies }) => (k === names.length - 1 ? copies : 1);

  /**
   * @param {Curves | null} curves
   * @param {Curves | null} start the curves before any point was moved, if one has been
   * @param {number[][]} pixels of the points, in the lanes
   * @param {Scene} scene
   */
  function drawFit(curves, start, pixels, scene) {
    const { labels } = scene;
    const { width } = plot;
    set(band, { y: plot.y(1), width: width + 2, height: plot.y(0) - plot.y(1) });
    const grid = Float64Array.from({ length: width + 1 }, (_, px) => plot.x.invert(px));
    const { Y, won = null } = curves?.at(grid) ?? {};
    const before = start?.at(grid).Y;
    /** @type {(y: Float64Array | undefined) => string} */
    const path = (y) =>
      polyline(Array.from(y ?? [], (v, px) => [px, height(v)]).filter(([, v]) => !Number.isNaN(v)));
    for (const [k, line] of lines.entries()) set(line, { d: path(Y?.[k]) });
    for (const [k, ghost] of ghosts.entries()) set(ghost, { d: path(before?.[k]) });
    set(sum, { d: path(Y?.reduce((a, b) => a.map((value, i) => value + b[i]))) });

    const ticks = names.map(() => new Set());
    for (const [n, [px]] of pixels.entries()) ticks[labels[n]].add(Math.round(px));
    for (const [k, tick] of targets.entries()) {
      set(tick, { d: [...ticks[k]].map((px) => `M${px} ${plot.y(1) - 4}v8`).join("") });
    }

    lanes.drawStrip(won, names);
    lanes.drawPoints(pixels, labels, curves?.wrong ?? []);
    equation.style.visibility = curves ? "" : "hidden";
    lanes.drawCopies(
      pixels.filter((_, n) => copiesOf(labels[n], scene) > 1),
      scene.copies,
    );
    /** @type {(some: number[]) => string} how many points have these labels, with their copies */
    const total = (some) => some.reduce((n, k) => n + copiesOf(k, scene), 0).toLocaleString("en");
    const [N, errors] = [labels, labels.filter((_, n) => curves?.wrong[n])].map(total);
    setText(score, curves ? `${errors} of ${N} wrong` : "no fit");
    if (!curves || !won) {
      for (const line of [note, masking]) setText(line, "");
      return;
    }
    const right = new Set(labels.filter((_, n) => !curves.wrong[n]));
    const masked = names.filter((_, k) => !won.includes(k) && !right.has(k));
    const strayed = labels.filter((_, n) => curves.Y.some((y) => strays(y[n])));
    const count = curves.outside ? `${total(strayed)} of ${N} points` : "";
    const outside = `${count || "No point"} ${curves.outside > 1 ? "have" : "has"} an output outside [0, 1].`;
    setText(note, squared ? drawSquares(curves, pixels, scene) : outside);
    const tie = crossing(curves, ...plot.x.domain);
    set(border, { d: tie === null ? "" : `M${plot.x(tie)} 0V${plot.height}` });
    const parted = tie === null ? "" : `The boundary is at ${format(tie, digitsFor(tie))}.`;
    const fair = names.length > 2 ? "Every class wins somewhere." : parted;
    setText(masking, masked.length ? `Never the winner on this plot: ${masked.join(", ")}.` : fair);
  }

  /**
   * Returns a sentence that gives the error.
   * @type {(curves: Curves, pixels: number[][], scene: Scene) => string}
   */
  function drawSquares(curves, pixels, scene) {
    const { labels, copies, hinted } = scene;
    /** @type {number[][][]} two corners of each square, for the labels to keep off */
    const boxes = [];
    const drawn = { squares: "", ties: "", aims: "" };
    const dot = stamp("o", 3.5);
    let error = 0;
    for (const [n, [px]] of pixels.entries()) {
      for (const [k, y] of curves.Y.entries()) {
        const target = Number(labels[n] === k);
        const forgiven = model.pythonKey === "hinge" && (target ? y[n] > 1 : y[n] < 0);
        const residual = forgiven ? 0 : y[n] - target;
        const [from, to] = [plot.y(target), height(target + residual)];
        const side = Math.abs(to - from);
        drawn.squares += `M${px} ${Math.min(from, to)}h${side}v${side}h${-side}z`;
        boxes.push([
          [px, from],
          [px + side, to],
        ]);
        drawn.ties += `M${px} ${from}V${to}`;
        drawn.aims += dot(px, from);
        error += (copiesOf(labels[n], scene) * residual ** 2) / 2;
      }
    }
    set(squares, { d: drawn.squares });
    set(ties, { d: drawn.ties });
    set(aims, { d: drawn.aims });
    const ends = Float64Array.from({ length: 50 }, (_, i) => plot.x.invert((plot.width * i) / 52));
    const tags = curves.at(ends).Y.map((y, k) => {
      const last = Math.max(
        0,
        y.findLastIndex((value) => -0.2 < value && value < 1.2),
      );
      const at = [plot.x(ends[last]), height(y[last])];
      return { text: `output $y_${k + 1}$`, at, offset: [8, 0], kind: "output" };
    });
    const at = [pixels[pixels.length - 1][0], plot.y(1)];
    const offer = { text: "drag this point →", at, offset: [34, 22], kind: "hint" };
    label?.(hinted ? [...tags, offer] : tags, boxes);
    const counting = copies > 1 ? ", counting every copy," : "";
    return `Half the area of the squares${counting} is ${fixed(error)}.`;
  }

  /** Enough digits to tell `x` from its neighbours on the plot. */
  function digitsFor(/** @type {number} */ x) {
    const span = plot.x.domain[1] - plot.x.domain[0];
    return clamp(3 + Math.ceil(Math.log10(Math.abs(x) / span)), 3, 15);
  }

  /**
   * @param {Curves | null} curves
   * @param {number} x where to read the outputs
   * @param {{held: boolean, hinted: boolean}} look
   */
  function drawProbe(curves, x, { held, hinted }) {
    const [px, hy] = [plot.x(x), plot.height - 11];
    set(probe, { d: `M${px} 0V${plot.height}` });
    set(lanes.guide, { d: `M${px} 0V${lanes.top}` });
    const arrows = `M${px - 3} ${hy - 5}v10l-7 -5zM${px + 3} ${hy - 5}v10l7 -5z`;
    set(knob, { d: arrows, "stroke-width": held ? 2 : 0 });
    const side = px < plot.width - 95 ? 15 : -90;
    set(hint, { x: px + side, y: hy + 4, visibility: hinted ? null : "hidden" });
    const y = curves?.at(Float64Array.of(x)).Y.map(([value]) => value) ?? [];
    const finite = curves && y.every(Number.isFinite);
    setText(where, `At ${format(x, digitsFor(x))}:`);
    for (const [k, dot] of dots.entries()) {
      set(dot, { d: finite ? stamp(palette.markers[k], 5)(px, height(y[k])) : "" });
      const text = finite ? fixed(y[k]) : "?";
      setText(values[k], text);
      values[k].classList.toggle("lsq-curves-stray", strays(y[k]));
    }
    setText(whole, finite ? fixed(y.reduce((a, b) => a + b)) : "too large to show");
  }

  const summary = () =>
    `${name}: ${score.textContent}. ${note.textContent} ${masking.textContent}` +
    (note.textContent && !squared ? ` ${equation.textContent}.` : "");
  return { model, name, element, lanes, plot, drawFit, drawProbe, summary };
}
