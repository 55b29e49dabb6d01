/** The one script behind every live figure. Its exports become the variable `lsqFigures`. */

import { render as error_bowl } from "./figures/error_bowl/index.js";
import { render as output_curves } from "./figures/output_curves/index.js";
import { render as output_planes } from "./figures/output_planes/index.js";
import { render as playground } from "./figures/playground/index.js";
import { render as projection } from "./figures/projection/index.js";
import { render as trace_explorer } from "./figures/trace_explorer/index.js";
import { html } from "./kit/dom.js";
import { offerToEnlarge } from "./kit/enlarge.js";
import { standIn } from "./kit/standalone.js";

export { keepInNotebook } from "./figures/notebook.js";

/** @type {Record<string, import("./kit/figure.js").Render>} */
const FIGURES = {
  error_bowl,
  output_curves,
  output_planes,
  playground,
  projection,
  trace_explorer,
};

/**
 * Draw the figure that the model's `_kind` names.
 * @type {import("./kit/figure.js").Render}
 */
export function render({ model, el }) {
  // Beside the figure, the styles reach it inside a shadow root too.
  const style = el.appendChild(html("style", {}, FIGURE_STYLES));
  const remove = FIGURES[model.get("_kind")]({ model, el });
  return () => {
    remove();
    style.remove();
  };
}

/**
 * Draw a figure in a page with no kernel.
 * @param {Record<string, any>} state the widget's traits
 * @param {HTMLElement} el the `.lsq-host` that holds the still, if there is one
 * @returns {() => void} removes the figure
 */
export function start(state, el) {
  const remove = render({ model: standIn(state), el });
  el.classList.add("lsq-started");
  Object.assign(el, { lsqState: state }); // Python in the page reads the reader's edits here.
  return remove;
}

/** Let the page's plain pictures be enlarged, as its live figures can be. */
export function enlargePictures() {
  document.head.append(html("style", {}, FIGURE_STYLES));
  for (const picture of document.querySelectorAll(".lsq-picture:not(.lsq-still *)")) {
    offerToEnlarge(/** @type {HTMLElement} */ (picture));
  }
}
