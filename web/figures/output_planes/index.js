/** Each class's output as a sheet above the plane of the data, refitted as points are dragged. */

import { calloutsOn } from "../../kit/callouts.js";
import { button, choice, slider, swatch } from "../../kit/controls.js";
import { html, setText } from "../../kit/dom.js";
import { makeDraggable, nearest } from "../../kit/dragging.js";
import { defineFigure } from "../../kit/figure.js";
import { clamp, fixed } from "../../kit/scales.js";
import { RADIAN, Stage, TURNING_HELP } from "../../kit/stage.js";
import { weights } from "../../maths/model.js";
import { MODELS } from "../../maths/models.js";
import { fitSheets, floorFor, turn } from "./fits.js";
import { FLOOR_HEIGHT, picture } from "./picture.js";
import { mean, nearestIn, rectangleRound } from "./polygons.js";
import { buried, callouts } from "./words.js";

/**
 * @typedef {object} Setup
 * @property {string[]} names of the classes
 * @property {string[]} axes
 * @property {number[]} labels
 * @property {boolean[]} outliers
 * @property {number} angle of the floor, in degrees: along it the classes follow one another
 * @property {string[]} controls
 * @typedef {import("./fits.js").Sheets | null} Fit
 */

const SHOWN = [MODELS.leastSquares, MODELS.logistic, MODELS.hinge];
/** Up to this many points are dragged one by one; more go a class at a time. */
const FEW = 12;
const SPARE = 0.1;

export const render = defineFigure("output_planes", "The outputs as planes", (figure) => {
  /** @type {Setup} */
  const setup = figure.get("_setup");
  const { names, labels, outliers } = setup;
  const K = names.length;
  const read = () => ({
    points: /** @type {number[][]} */ (structuredClone(figure.get("points"))),
    model: /** @type {string} */ (figure.get("model")),
    tied: /** @type {number} */ (figure.get("tied")),
  });
  const readView = () => ({ azimuth: figure.get("azimuth"), elevation: figure.get("elevation") });
  const [first, firstView] = [read(), readView()];
  let state = read();
  let floor = floorFor(state.points);
  /** The places that the floor has to hold. They change only between drags. */
  let kept = state.points.map(floor.place);
  let sideView = firstView;
  let hinted = true;
  /** @type {{sheets: Fit, without: Fit, stale: boolean}} */
  let fits = { sheets: null, without: null, stale: true };

  const everyone = [...labels.keys()];
  const [far, near] = [true, false].map((flag) => everyone.filter((n) => outliers[n] === flag));
  const classes = names.map((_, k) => near.filter((n) => labels[n] === k));
  const others = near.length > FEW ? classes : near.map((n) => [n]);
  const groups = [far, ...others].filter((group) => group.length);
  const hasCluster = far.length > 0 && near.length > 0;
  const middleOf = (/** @type {number[]} */ group) => mean(group.map((n) => state.points[n]));
  const reach = () => [0, 1].map((i) => middleOf(far)[i] - middleOf(near)[i]);
  let heading = hasCluster ? reach() : [1, 0];
  const firstDistance = Math.hypot(...heading);

  const stage = new Stage(figure, figure.root, "The floor, the targets and the sheets", (width) =>
    clamp(0.7 * width, 360, 520),
  );
  stage.jump(firstView);
  const paint = picture(stage.marks, figure.palette, K);
  const label = calloutsOn(stage);
  /** @type {import("./picture.js").Scene} what was last drawn */
  let scene;
  /** How long a unit of output is, where the floor's half length is 1. */
  let rise = 1;

  const save = () => figure.save({ ...state, ...stage.goal });
  const settle = () => {
    kept = [...first.points, ...state.points].map(floor.place);
    save();
  };
  const restart = (/** @type {typeof state} */ next) => {
    state = next;
    floor = floorFor([...first.points, ...state.points]);
    kept = [...first.points, ...state.points].map(floor.place);
    fits = { sheets: null, without: null, stale: true };
    figure.redraw();
  };
  figure.watch(["points", "model", "tied"], () => restart(read()));
  figure.watch(["azimuth", "elevation"], () => stage.jump(readView()));

  /** @type {(group: number[], to: number[]) => void} */
  function moveGroup(group, to) {
    const from = middleOf(group);
    for (const n of group) state.points[n] = state.points[n].map((x, i) => x + (to[i] - from[i]));
    [fits.stale, hinted] = [true, false];
    figure.redraw();
  }

  const shadow = (/** @type {number[]} */ point) => scene.pixel(floor.place(point), FLOOR_HEIGHT);
  const grip = makeDraggable(figure, stage, {
    count: () => groups.length,
    position: (i) => shadow(middleOf(groups[i])),
    pick(px, py, touch) {
      // A point can be taken by its shadow, or where it stands at its target.
      const N = labels.length;
      const position = (/** @type {number} */ i) =>
        i < N
          ? shadow(state.points[i])
          : scene.pixel(scene.places[i - N], Number(labels[i - N] === state.tied));
      const found = nearest({ count: () => 2 * N, position }, px, py, touch ? 18 : 10);
      if (found !== null) return groups.findIndex((group) => group.includes(found % N));
      const middle = (/** @type {number} */ i) => shadow(middleOf(groups[i]));
      return nearest({ count: () => groups.length, position: middle }, px, py, 24);
    },
    move(i, px, py) {
      const place = nearestIn(scene.ground, stage.under(px, py, rise * FLOOR_HEIGHT));
      moveGroup(groups[i], floor.point(place));
    },
    end: settle,
    help: () => TURNING_HELP,
  });
  stage.makeTurnable(grip, save);

  const models = choice(
    "Model",
    SHOWN.map(({ pythonKey, name }) => [pythonKey, name.replace(" regression", "")]),
    (model) => {
      restart({ ...state, model });
      save();
    },
  );
  const tied = choice(
    "Whose targets are shown",
    names.map((name, k) => [k, swatch(figure.palette, k), name]),
    (k) => {
      state.tied = k;
      save();
      figure.redraw();
    },
  );
  const distance = slider("Outlier distance", {
    min: 0,
    max: 1.5 * firstDistance,
    step: firstDistance / 100,
    input(value) {
      const [from, length] = [middleOf(near), Math.hypot(...heading)];
      moveGroup(
        far,
        from.map((x, i) => x + (value * heading[i]) / length),
      );
      kept = [...first.points, ...state.points].map(floor.place);
    },
    end: settle,
  });
  const fromAbove = () => stage.goal.elevation === 90 && stage.goal.azimuth === 0;
  const flip = button("", () => {
    if (!fromAbove()) sideView = stage.goal.elevation < 55 ? stage.goal : firstView;
    stage.glide(fromAbove() ? sideView : { azimuth: 0, elevation: 90 });
    save();
  });
  const reset = button("Reset", () => {
    grip.chosen = null;
    restart(structuredClone(first));
    stage.glide(firstView);
    save();
  });
  models.element.hidden = !setup.controls.includes("model");
  distance.element.hidden = !hasCluster || !firstDistance;
  const score = html("p", { class: "lsq-planes-score" });
  const whose = html("span", { class: "lsq-planes-whose" }, "Targets of", tied.element);
  const rows = [
    [models.element, whose],
    [distance.element, flip, reset],
  ].map((row) => html("div", { class: "lsq-row lsq-planes-controls" }, ...row));
  figure.root.append(score, ...rows);

  const model = () => SHOWN.find(({ pythonKey }) => pythonKey === state.model) ?? SHOWN[0];

  function refit() {
    /** @type {(rows: number[], nearby: Fit) => Fit} */
    const fit = (rows, nearby) => {
      const data = { points: rows.map((n) => state.points[n]), labels: rows.map((n) => labels[n]) };
      return fitSheets(model(), { ...data, K }, floor, nearby);
    };
    const without = hasCluster ? fit(near, fits.without) : null;
    fits = { sheets: fit(everyone, fits.sheets), without, stale: false };
  }

  /** Frame the view, and gather what it shows. */
  function compose() {
    stage.begin();
    // On the way up the sheets fade, and the floor turns to lie along the axes.
    const raised = clamp((88 - stage.view.elevation) / 33, 0, 1);
    const ground = rectangleRound(kept, raised * setup.angle * RADIAN, SPARE);
    const ceiling = hasCluster ? 3.3 : 1.6;
    const narrow = stage.width < 480;
    const margin = [narrow ? 36 - 30 * raised : 48, 22];
    // Heights are stretched to suit the shape of the stage.
    const length = Math.hypot(ground[1][0] - ground[0][0], ground[1][1] - ground[0][1]);
    const shape = (stage.height - 2 * margin[1]) / (stage.width - 2 * margin[0]);
    const top = hasCluster ? 2.9 : 1.4;
    rise = (length * Math.max(0.3, 1.16 * shape - 0.13)) / (top - FLOOR_HEIGHT);
    const corners = [FLOOR_HEIGHT, top].flatMap((height) =>
      ground.map((corner) => [...corner, rise * height]),
    );
    stage.frame(corners, margin);
    const held = groups[(grip.dragging ? grip.chosen : (grip.hovered ?? grip.chosen)) ?? -1] ?? [];
    const places = state.points.map(floor.place);
    scene = {
      ...fits,
      ...{ places, labels, groups, ground, raised, floor, tied: state.tied },
      forgiving: model() === MODELS.hinge,
      cluster: hasCluster ? floor.place(middleOf(far)) : null,
      clusterLabel: far.every((n) => labels[n] === labels[far[0]]) ? labels[far[0]] : -1,
      pivot: floor.place(middleOf(near)),
      held: held.map((n) => places[n]),
      heights: [-0.55, ceiling],
      pixel: (place, height) => stage.pixel([place[0], place[1], rise * height]),
    };
  }

  function summary() {
    const { sheets, without } = fits;
    const name = model().name[0].toUpperCase() + model().name.slice(1);
    if (!sheets)
      return `${name} cannot be fitted: it needs points in two classes, not too far out.`;
    const wrong = sheets.wrong.filter(Boolean).length;
    const said = [`${name}: ${wrong} of ${labels.length} wrong${wrong ? " (ringed)" : ""}.`];
    if (without && K === 2) {
      said.push(`The outliers turn the boundary by ${fixed(turn(without, sheets), 0)}°.`);
    }
    const hidden = buried(scene, sheets);
    const lost = names.filter((_, k) => hidden[k]);
    if (lost.length) said.push(`No part of the floor goes to ${lost.join(" or ")}.`);
    return said.join(" ");
  }

  function draw() {
    if (fits.stale) refit();
    compose();
    paint(scene, stage.width);
    const offered = hasCluster
      ? far
      : (groups.find(([n]) => labels[n] === state.tied) ?? groups[0]);
    const crowds = groups.map((group) =>
      group.flatMap((n) => {
        const [place, target] = [scene.places[n], Number(labels[n] === state.tied)];
        const output = clamp(fits.sheets?.height(state.tied, place) ?? target, 0, 1);
        return [scene.pixel(place, target), scene.pixel(place, output)];
      }),
    );
    label(callouts(scene, setup, hinted ? offered.map((n) => scene.places[n]) : null), crowds);
    models.show(state.model);
    tied.show(state.tied);
    if (hasCluster) {
      const length = Math.hypot(...reach());
      // At no distance there is no direction, so the slider remembers the last.
      if (length > 1e-6 * firstDistance) heading = reach();
      distance.show(length > 1e-6 * firstDistance ? length : 0);
    }
    setText(flip, fromAbove() ? "View from the side" : "View from above");
    setText(score, summary());
    const chosen = groups[grip.chosen ?? -1];
    const whom =
      chosen === far ? "The outliers" : chosen && `Points of ${names[labels[chosen[0]]]}`;
    const where = chosen
      ? `${whom}, at ${middleOf(chosen)
          .map((x) => fixed(x, 1))
          .join(", ")}. `
      : "";
    figure.say(
      `${where}${K} sheets of outputs above ${labels.length} points. ${score.textContent}`,
    );
  }

  const snapshot = () => {
    const { sheets } = fits;
    return {
      ...structuredClone(state),
      ...stage.view,
      weights: sheets && weights(sheets.fit),
      outputs: sheets && scene.places.map((place) => names.map((_, k) => sheets.height(k, place))),
    };
  };
  /** @type {(n: number, point?: number[]) => number[]} */
  const screenPosition = (n, point = state.points[n]) =>
    stage.placeToClient([...floor.place(point), rise * FLOOR_HEIGHT]);
  return { draw, api: { snapshot, screenPosition } };
});
