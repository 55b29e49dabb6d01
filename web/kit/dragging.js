/** Moving a plot's handles, numbered from 0, by mouse, touch and keyboard. */

import { hasFocus, html, set } from "./dom.js";

/**
 * @typedef {object} Handles All positions are pixels of the plot's area.
 * @property {() => number} count
 * @property {(i: number) => number[]} position
 * @property {(i: number, px: number, py: number) => void} move
 * @property {() => void} end a drag or a key press has finished: the time to save
 * @property {(px: number, py: number, touch: boolean) => number | null} [pick] default: nearest
 * @property {(i: number | null, px: number, py: number) => void} [tap] a click with no drag
 * @property {() => boolean} [tapping] whether a press is likelier to be a tap than a drag
 * @property {(key: string, i: number | null) => boolean} [key] true if it used the key
 * @property {() => string} [help] describes the keys that `key` adds
 *
 * @typedef {object} Grip What the reader is doing now.
 * @property {number | null} hovered
 * @property {number | null} chosen the handle last pressed, or chosen with the keys
 * @property {boolean} dragging keep the view still while this holds
 */

/** How many pixels a tap may slip. */
const SLIP = 10;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const CHOOSE = { n: 1, p: -1, "]": 1, "[": -1, pagedown: 1, pageup: -1 };

/**
 * The handle nearest to a pixel, if one is within `reach`.
 * @param {Pick<Handles, "count" | "position">} handles
 * @param {number} px
 * @param {number} py
 * @param {number} reach
 */
export function nearest({ count, position }, px, py, reach) {
  let best = null;
  let least = reach ** 2;
  for (let i = 0, n = count(); i < n; i++) {
    const [x, y] = position(i);
    const gap = (x - px) ** 2 + (y - py) ** 2;
    if (gap <= least) [best, least] = [i, gap];
  }
  return best;
}

/**
 * Redraws the figure after every change, so the callbacks need only update its state.
 * @param {import("./figure.js").Figure} figure
 * @param {import("./plot.js").Plot} plot
 * @param {Handles} handles
 * @param {Grip} grip pass one in to share it between plots
 */
export function makeDraggable(
  figure,
  plot,
  handles,
  grip = { hovered: null, chosen: null, dragging: false },
) {
  set(plot.area, { tabindex: 0, role: "application", "aria-roledescription": "draggable plot" });
  listenToPointer(figure, plot, handles, grip);
  listenToKeys(figure, plot, handles, grip);
  return grip;
}

/** @typedef {Required<Parameters<typeof makeDraggable>>} Parts */

/** @type {(...parts: Parts) => void} */
function listenToPointer(figure, plot, handles, grip) {
  const { area } = plot;
  const pick = handles.pick ?? ((px, py, touch) => nearest(handles, px, py, touch ? 20 : 12));
  /** @type {{id: number, handle: number | null, from: number[], offset: number[]} | null} */
  let press = null;

  /** @param {number | null} handle */
  const hover = (handle) => {
    if (handle === grip.hovered) return;
    grip.hovered = handle;
    area.classList.toggle("lsq-can-grab", handle !== null);
    figure.redraw();
  };

  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || press || grip.dragging) return;
    const [px, py] = plot.fromClient(event);
    const handle = pick(px, py, event.pointerType === "touch");
    const [x, y] = handle === null ? [px, py] : handles.position(handle);
    press = { id: event.pointerId, handle, from: [px, py], offset: [x - px, y - py] };
    grip.chosen = handle;
    area.setPointerCapture(event.pointerId);
    figure.redraw();
  });

  area.addEventListener("pointermove", (event) => {
    const [px, py] = plot.fromClient(event);
    if (!press) return hover(pick(px, py, false));
    const { id, handle, from, offset } = press;
    // Python may have removed the handle since it was pressed.
    if (event.pointerId !== id || handle === null || handle >= handles.count()) return;
    grip.dragging ||= Math.hypot(px - from[0], py - from[1]) >= (handles.tapping?.() ? SLIP : 2);
    if (!grip.dragging) return;
    area.classList.add("lsq-grabbing");
    handles.move(handle, px + offset[0], py + offset[1]);
    figure.redraw();
  });

  /** @param {PointerEvent} event */
  const release = (event) => {
    if (event.pointerId !== press?.id) return;
    const { handle, from } = press;
    const [px, py] = plot.fromClient(event);
    const dragged = grip.dragging;
    press = null;
    grip.dragging = false;
    area.classList.remove("lsq-grabbing");
    if (dragged) handles.end();
    else if (event.type === "pointerup" && Math.hypot(px - from[0], py - from[1]) < SLIP) {
      handles.tap?.(handle, px, py);
    }
    figure.redraw();
  };
  area.addEventListener("pointerup", release);
  area.addEventListener("pointercancel", release);
  area.addEventListener("lostpointercapture", release);
  area.addEventListener("pointerleave", () => hover(null));

  // A finger on a handle drags it. Anywhere else it scrolls the page, as it should.
  /** @param {TouchEvent} event */
  const holdPage = (event) => {
    if (press && press.handle !== null && event.cancelable) event.preventDefault();
  };
  area.addEventListener("touchstart", holdPage, { passive: false });
  // JupyterLab would otherwise take the focus, or start to drag the cell.
  area.addEventListener("mousedown", (event) => event.stopPropagation());
}

/** @type {(...parts: Parts) => void} */
function listenToKeys(figure, { area }, handles, grip) {
  const help = html("div", { class: "lsq-keys", "aria-hidden": "true", hidden: true });
  area.parentElement?.after(help);
  const showHelp = () => {
    help.hidden = !area.matches(":focus-visible");
  };
  area.addEventListener("focus", showHelp);
  area.addEventListener("keyup", showHelp);
  area.addEventListener("blur", () => {
    // Hiding it moves all that lies below, so a click that has begun must be let finish.
    if (document.documentElement.matches(":active")) {
      addEventListener("click", showHelp, { once: true, capture: true, signal: figure.signal });
    } else help.hidden = true;
  });

  area.addEventListener("focus", () => {
    const choose = handles.count() > 1 ? " N and P choose the next or previous." : "";
    const text = `Arrows move, further with Shift.${choose} ${handles.help?.() ?? ""}`.trim();
    help.textContent = text;
    area.setAttribute("aria-description", text);
    if (area.matches(":focus-visible") && handles.count() > 0) grip.chosen ??= 0;
    figure.redraw();
  });
  area.addEventListener("blur", () => {
    // The choice survives a move to the figure's own controls, and is dropped on leaving it.
    setTimeout(() => {
      if (hasFocus(figure.root) || grip.dragging) return;
      grip.chosen = null;
      figure.redraw();
    });
  });

  area.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || grip.dragging) return;
    const count = handles.count();
    const chosen = grip.chosen !== null && grip.chosen < count ? grip.chosen : null;
    const [arrow, choose] = [ARROWS[event.key], CHOOSE[event.key.toLowerCase()]];
    if (arrow && chosen !== null) {
      const [px, py] = handles.position(chosen);
      const step = event.shiftKey ? 25 : 5;
      handles.move(chosen, px + step * arrow[0], py + step * arrow[1]);
      handles.end();
    } else if (choose && count > 0) {
      const from = chosen ?? (choose > 0 ? -1 : 0);
      const step = choose * (event.shiftKey && count > 10 ? 10 : 1);
      grip.chosen = (from + step + count) % count;
    } else if (event.key === "Escape" && chosen !== null) grip.chosen = null;
    else if (!handles.key?.(event.key, chosen)) return;
    event.preventDefault();
    event.stopPropagation();
    figure.redraw();
  });
}
