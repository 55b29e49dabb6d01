/** The playground in words: each model's heading, the key to the marks, notes, the spoken summary. */

import { swatch } from "../../kit/controls.js";
import { html, set, setText, svg } from "../../kit/dom.js";
import { fixed, format } from "../../kit/scales.js";
import { tint } from "../../kit/theme.js";
import { hasBlurredPowers } from "../../maths/linalg.js";
import { members } from "./cluster.js";
import { meaning } from "./handles.js";
import { CROWD } from "./points.js";
import { classNames } from "./scene.js";
import { describeStack } from "./stacks.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */
/** @typedef {import("./store.js").Store} Store */

/** @param {number} count */
const whole = (count) => String(count).replace(/\B(?=\d{3}$)/, ",");
/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
/** @param {number} turn */
const degrees = (turn) => `${fixed(turn, turn < 9.95 ? 1 : 0)}°`;

/**
 * @param {Store} store
 * @param {import("../../maths/models.js").Model} model
 */
export function modelHeading(store, { name, colour, dash }) {
  const [errors, total, turn] = [html("b"), html("span"), html("b")];
  const turned = html("span", { class: "lsq-turn" }, "turned ", turn, " by the outliers");
  const line = svg("path", { class: "lsq-line", d: "M0 5H26", "stroke-dasharray": dash || null });
  const sample = svg("svg", { class: "lsq-sample", "aria-hidden": "true" }, line);
  const element = html(
    "div",
    { class: `lsq-heading${dash ? " lsq-dashed" : ""}` },
    html("div", { class: "lsq-model" }, capital(name), sample),
    html("span", { class: "lsq-errors" }, errors, total),
    " ",
    turned,
  );
  return {
    element: tint(element, colour),
    /** @param {Analysis["results"][number]} result */
    update(result) {
      const { scene, entry, controls } = store;
      setText(errors, result ? whole(result.wrong.length) : "");
      setText(total, result ? ` of ${whole(scene.x.length)} misclassified` : "no fit");
      // The line keeps its room while outliers may come and go, so that the plot stays put.
      const possible =
        controls.has("outliers") || [scene, entry.home].some((s) => s.outliers.includes(true));
      const straight = scene.classes.length === 2 && scene.features === "linear";
      set(turned, { hidden: !(possible && straight) });
      turned.style.visibility = typeof result?.turn === "number" ? "" : "hidden";
      setText(turn, degrees(result?.turn ?? 0));
    },
  };
}

/** @param {Store} store */
export function legend(store) {
  const element = html("div", { class: "lsq-row lsq-legend" });
  let shown = "";
  return {
    element,
    /** @type {(analysis: Analysis, sideBySide: boolean) => void} */
    update({ scene, problem: { clean }, models, stacks }, sideBySide) {
      const names = classNames(scene);
      const before = scene.features === "linear" ? "turned from here: the fit" : "the fit";
      const marks = [
        clean && ["lsq-key-before", `${before} without the outliers`],
        clean && !sideBySide && ["lsq-key-swept", "changed sides"],
        stacks.counts.size > 0 && ["lsq-key-stack", "several points on one spot"],
        scene.x.length > CROWD && ["lsq-key-ring", "one or more errors"],
        store.shows.influence && [
          "",
          `area: how far ${models[0].name} would move without the point`,
        ],
      ].filter((mark) => Array.isArray(mark));
      const key = JSON.stringify([names, marks]);
      if (key === shown) return;
      shown = key;
      tint(element, models[0].colour).replaceChildren(
        ...names.map((name, k) => html("span", {}, swatch(store.figure.palette, k), name)),
        ...marks.map(([css, text]) => html("span", {}, html("i", { class: css }), text)),
      );
    },
  };
}

/**
 * What is unusual about the scene or its fits.
 * @param {Analysis} analysis
 */
export function notes({ scene, models, problem, results }) {
  const fits = results.map((result) => result?.fit ?? null);
  const names = classNames(scene);
  const empty = names.filter((_, k) => !scene.labels.includes(k));
  if (empty.length === names.length - 1) {
    return ["Every point is in one class, so there is no boundary to fit."];
  }
  if (fits.includes(null)) {
    if (!hasBlurredPowers(problem.whole.X, 0)) {
      return ["These numbers are too large to fit. Rescale them."];
    }
    return [
      "One axis varies so little, beside its distance from 0, that rounding blurs its squares. " +
        "Subtract an offset from that column, or use linear features.",
    ];
  }

  const found = [];
  if (empty.length) {
    found.push(`No point is in ${empty.join(" or ")}. An empty class is never predicted.`);
  }
  const flat = models.filter((_, m) => results[m]?.flat).map(({ name }) => name);
  if ([scene.x, scene.y].every((values) => values.every((v) => v === values[0]))) {
    found.push("Every point is on one spot, so there is no boundary.");
  } else if (flat.length) {
    found.push(`There is no boundary for ${flat.join(" or ")}: every point gets the same outputs.`);
  } else if (fits[0] && fits[0].rank < problem.whole.X.length) {
    const shape = scene.features === "linear" ? "line" : "line or conic, to within rounding";
    found.push(`The points lie on one ${shape}, so many boundaries fit equally well. This is one.`);
  }
  for (const [m, { name }] of models.entries()) {
    if (fits[m]?.status === "separable") {
      found.push(
        `The classes are separable, so with no ridge ${name} has no one best fit: its weights ` +
          "can grow for ever. The boundary drawn is one stop on the way.",
      );
    } else if (fits[m]?.status === "stopped") {
      found.push(`${capital(name)} stopped short of its best fit. Raise its ridge.`);
    }
  }
  return found;
}

/**
 * @param {Analysis} analysis
 * @param {Store} store
 */
export function summary({ scene, models, results, stacks }, store) {
  const names = classNames(scene);
  const chosen = meaning(store, store.grip.chosen);
  /** @param {number[]} point */
  const at = (point) => point.map((v, j) => `${scene.axisNames[j]} ${format(v, 4)}`).join(", ");
  let subject = `${whole(scene.x.length)} points in ${names.length} classes.`;
  if (chosen === "probe") subject = `Probe at ${at(store.probe)}.`;
  else if (chosen === "cluster") {
    subject =
      `${members(scene).length} outliers at distance ${format(scene.distance)}, ` +
      `direction ${fixed(scene.direction, 0)} degrees.`;
  } else if (chosen !== null) {
    const kind = `${names[scene.labels[chosen]]}${scene.outliers[chosen] ? ", an outlier" : ""}`;
    subject = `Point ${chosen + 1}, ${kind}, at ${at([scene.x[chosen], scene.y[chosen]])}.`;
    const stack = describeStack(stacks, chosen, names);
    if (stack) subject += ` ${stack}.`;
  }
  const verdicts = results.map((result, m) => {
    const turn =
      typeof result?.turn === "number" ? `, turned ${degrees(result.turn)} by the outliers` : "";
    const errors = result ? `${whole(result.wrong.length)} misclassified` : "no fit";
    return `${capital(models[m].name)}: ${errors}${turn}.`;
  });
  return [subject, ...verdicts].join(" ");
}
