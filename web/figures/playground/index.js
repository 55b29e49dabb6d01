/** The playground: what it is made of, and the order in which it is drawn. */

import { hasFocus, html, set } from "../../kit/dom.js";
import { defineFigure } from "../../kit/figure.js";
import { influence } from "../../maths/least_squares.js";
import { weights } from "../../maths/model.js";
import { LEAST_SQUARES, RIVALS } from "../../maths/models.js";
import { Analyst } from "./analysis.js";
import {
  editTools,
  featureChoice,
  modelMenu,
  outlierSliders,
  sceneMenu,
  undoAndReset,
  viewChoices,
} from "./controls.js";
import { meaning } from "./handles.js";
import { lossPanels } from "./losses.js";
import { classifierOverlay } from "./overlay.js";
import { Panel } from "./panel.js";
import { probeTable } from "./probe.js";
import { legend, notes, summary } from "./readout.js";
import { modelsOf, toPlain } from "./scene.js";
import { followLinks, shareControls } from "./share.js";
import { Store } from "./store.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */

export const render = defineFigure("playground", "Playground", (figure) => {
  const store = new Store(figure);
  const analyst = new Analyst(figure);
  /** @type {{update: () => void}[]} */
  const controls = [];
  /** @param {Record<string, import("./controls.js").Control>} offered */
  const chosen = (offered) =>
    Object.entries(offered).flatMap(([name, make]) => {
      if (!store.controls.has(name)) return [];
      const control = make(store);
      controls.push(control);
      return control.element;
    });

  const plots = html("div", { class: "lsq-plots" });
  const [key, probe, losses] = [legend(store), probeTable(store), lossPanels(store)];
  const [scenes, actions, share] = [sceneMenu(store), undoAndReset(store), shareControls(store)];
  const overlay = classifierOverlay(store, arrange);
  if (store.controls.has("share")) actions.element.append(...share.buttons);
  actions.element.prepend(scenes.remove);
  controls.push(scenes, actions, share);

  // It comes in a script of its own, which only the website has.
  const opener = store.controls.has("table") ? window.lsqTables?.tableOpener(store) : undefined;
  if (opener) controls.push(opener);
  const above = chosen({
    compare: modelMenu,
    features: featureChoice,
    edit: editTools,
    influence: viewChoices,
  });
  // Whatever comes and goes in a drag is below the plots, so they never move under the pointer.
  figure.root.append(
    html(
      "div",
      { class: "lsq-row lsq-toolbar" },
      scenes.element,
      ...(opener ? [opener.button] : []),
      ...above,
    ),
    ...(opener ? [opener.above] : []),
    html(
      "div",
      { class: "lsq-stage" },
      plots,
      overlay.element,
      html("div", { class: "lsq-row lsq-footer" }, key.element, actions.element),
      figure.message,
      share.box,
      ...chosen({ outliers: outlierSliders }),
      probe.element,
    ),
    ...(opener ? [opener.below] : []),
    losses.element,
  );
  followLinks(store);

  /** @type {Panel[]} */
  let panels = [];
  let arranged = "";
  /** @type {Analysis | null} */
  let analysis = null;
  /** @type {{of: Analysis, sizes: Float64Array | null} | null} */
  let pull = null;

  /** One plot or two, as the scene needs, fitted to the page and to the points. */
  function arrange() {
    const { scene, shows, grip } = store;
    const models = modelsOf(scene);
    const apart = shows.regions || scene.classes.length > 2;
    if (arranged !== `${apart} ${scene.compare}`) {
      arranged = `${apart} ${scene.compare}`;
      const focused = hasFocus(plots);
      plots.replaceChildren();
      grip.dragging = false;
      const groups = apart ? models.map((model) => [model]) : [models];
      panels = groups.map((group) => new Panel(store, plots, group));
      if (focused) panels[0].plot.area.focus({ preventScroll: true });
    }
    if (!grip.dragging) {
      const view = store.view(panels[0].plot);
      for (const { plot } of panels) plot.layout(view);
    }
    return panels;
  }

  function draw() {
    const { scene, shows } = store;
    arrange();
    analysis = analyst.analyse(scene, scene !== store.kept.scene);
    if (shows.influence && pull?.of !== analysis) pull = { of: analysis, sizes: pulls(analysis) };

    set(losses.element, { hidden: !shows.losses || scene.classes.length > 2 });
    if (!losses.element.hidden) losses.update(analysis);
    for (const panel of panels) {
      const sized = shows.influence && panel.models.includes(LEAST_SQUARES);
      panel.draw(analysis, (sized && pull?.sizes) || null);
    }
    set(probe.element, { hidden: !shows.probe });
    const outputs = shows.probe ? probe.update(analysis) : "";
    key.update(analysis, panels.length > 1);
    for (const control of controls) control.update();

    const messages = [store.notice, store.memory?.warning, ...notes(analysis), overlay.update()];
    figure.warn(messages.filter(Boolean).join(" "));
    const probing = meaning(store, store.grip.chosen) === "probe";
    figure.say(`${summary(analysis, store)} ${probing ? outputs : ""}`.trim());
  }

  return {
    draw,
    api: {
      snapshot() {
        const { scene, problem, models, results } = analyst.analyse(store.scene, false);
        const { points, labels, outliers, ridge, compare } = toPlain(scene);
        // The default rival is always there, whichever is being compared.
        const listed = [...new Set([...models, RIVALS[0]])];
        const fits = listed.map(({ key, fit }, m) =>
          m < models.length
            ? results[m]?.fit
            : fit(problem.whole.X, labels, scene.classes.length, { ridge: ridge[key] }),
        );
        return structuredClone({
          ...{ points, labels, outliers, compare },
          ridge: Object.fromEntries(listed.map(({ key }) => [key, ridge[key]])),
          weights: Object.fromEntries(
            fits.map((fit, m) => [listed[m].key, fit ? weights(fit) : null]),
          ),
        });
      },
      /** For each model, how many milliseconds old the positions are that its drawn fit is for. */
      lags() {
        const lags = analysis?.results.map((result, m) => {
          const trails = result && result.problem.whole !== analysis?.problem.whole;
          return [analysis?.models[m].key, trails ? performance.now() - result.problem.time : 0];
        });
        return Object.fromEntries(lags ?? []);
      },
      screenPosition: (n) => arrange()[0].plot.toClient(store.scene.x[n], store.scene.y[n]),
    },
  };
});

/**
 * Each point's influence on least squares, as the area of its marker: 1 for the mean, at most 9.
 * @param {Analysis} analysis
 */
function pulls({ scene, problem, models, results }) {
  const fit = results[models.indexOf(LEAST_SQUARES)]?.fit;
  if (!fit) return null;
  const sizes = influence(fit, problem.whole.X, scene.labels);
  const usual = sizes.reduce((sum, size) => sum + size) / sizes.length || 1;
  return sizes.map((size) => Math.min(size / usual, 9));
}
