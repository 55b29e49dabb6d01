/** A small scene in three dimensions, projected onto a plot's area, which the reader can turn. */

import { polyline } from "./dom.js";
import { Plot } from "./plot.js";
import { clamp, extent } from "./scales.js";

/**
 * In degrees. At azimuth 0 the first axis runs to the right and the second away from the reader.
 * At elevation 90 the third, which is upright at elevation 0, points at the reader.
 * @typedef {{azimuth: number, elevation: number}} View
 */

/** From any lower, a place on the floor could not be picked out with the pointer. */
export const LOWEST = 5;
export const RADIAN = Math.PI / 180;
export const TURNING_HELP = "W, A, S and D turn the scene.";
const GLIDE_MS = 1100;
/** @type {Record<string, number[]>} */
const TURNS = { a: [1, 0], d: [-1, 0], w: [0, -1], s: [0, 1] };

/** The projection is parallel, so that equal heights look equal and parallel lines stay so. */
export class Stage extends Plot {
  /** @type {View} */
  view = { azimuth: 0, elevation: 90 };
  /** @type {{from: View, to: View, start: number} | null} */
  #glide = null;
  /** Pixels across, and down, for a unit along each axis; and the pixel of the origin. */
  #across = [1, 0, 0];
  #down = [0, -1, 0];
  #origin = [0, 0];

  /**
   * @param {import("./figure.js").Figure} figure
   * @param {Element} parent
   * @param {string} name
   * @param {(width: number) => number} heightFor
   */
  constructor(figure, parent, name, heightFor) {
    super(parent, name, heightFor);
    this.figure = figure;
    this.element.classList.add("lsq-space");
  }

  /** Where the view is going, or else where it is. */
  get goal() {
    return this.#glide?.to ?? this.view;
  }

  /** @param {View} view */
  jump({ azimuth, elevation }) {
    this.#glide = null;
    this.view = { azimuth: wrap(azimuth), elevation: clamp(elevation, LOWEST, 90) };
  }

  /** @param {View} to */
  glide(to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.jump(to);
    else this.#glide = { from: this.view, to, start: performance.now() };
    this.figure.redraw();
  }

  /** Begin a frame: take the room that the page gives, and move on any glide. */
  begin() {
    const { whole, height } = this.room();
    if (whole !== this.width || height !== this.height) {
      Object.assign(this, { width: whole, height });
      this.element.style.setProperty("--lsq-width", `${whole}px`);
      this.element.style.setProperty("--lsq-height", `${height}px`);
    }
    if (!this.#glide) return;
    const { from, to, start } = this.#glide;
    const time = (performance.now() - start) / GLIDE_MS;
    if (time >= 1) return this.jump(to);
    const eased = time * time * (3 - 2 * time);
    this.view = {
      azimuth: from.azimuth + eased * wrap(to.azimuth - from.azimuth),
      elevation: from.elevation + eased * (to.elevation - from.elevation),
    };
    this.figure.redraw();
  }

  /**
   * Scale and centre the scene so that these places show.
   * @param {number[][]} places
   * @param {number[]} margin pixels to leave at the sides, and at the top and bottom
   */
  frame(places, margin) {
    const [turn, tilt] = [this.view.azimuth * RADIAN, this.view.elevation * RADIAN];
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    const across = [cos, sin, 0];
    const down = [sin * Math.sin(tilt), -cos * Math.sin(tilt), -Math.cos(tilt)];
    const [[left, right], [top, bottom]] = [across, down].map((way) =>
      extent(places.map((place) => dot(way, place))),
    );
    const scale = Math.min(
      (this.width - 2 * margin[0]) / (right - left),
      (this.height - 2 * margin[1]) / (bottom - top),
    );
    this.#across = across.map((part) => scale * part);
    this.#down = down.map((part) => scale * part);
    this.#origin = [
      (this.width - scale * (left + right)) / 2,
      (this.height - scale * (top + bottom)) / 2,
    ];
  }

  /** @type {(place: number[]) => number[]} */
  pixel = (place) => [
    this.#origin[0] + dot(this.#across, place),
    this.#origin[1] + dot(this.#down, place),
  ];

  /** @type {(places: number[][]) => string} path data for a line through them */
  path = (places) => polyline(places.map(this.pixel));

  /**
   * The first two coordinates of the place at height `z` that shows at a pixel.
   * @param {number} px
   * @param {number} py
   * @param {number} z
   */
  under(px, py, z) {
    const [x0, y0] = this.pixel([0, 0, z]);
    const [[a, b], [c, d]] = [this.#across, this.#down];
    const area = a * d - b * c;
    return [(d * (px - x0) - b * (py - y0)) / area, (a * (py - y0) - c * (px - x0)) / area];
  }

  /** @param {number[]} place */
  placeToClient(place) {
    // The scales that a plot starts with leave pixels as they are.
    const [px, py] = this.pixel(place);
    return this.toClient(px, py);
  }

  /**
   * Turn the scene with a drag that holds no handle. Call this after `makeDraggable`.
   * A finger that sets off up or down scrolls the page instead: see `touch-action` in stage.css.
   * @param {import("./dragging.js").Grip} grip
   * @param {() => void} end the time to save
   */
  makeTurnable(grip, end) {
    const { area, figure } = this;
    /** @type {{id: number, from: number[], view: View} | null} */
    let press = null;
    area.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || press || grip.chosen !== null) return;
      press = { id: event.pointerId, from: this.fromClient(event), view: this.view };
    });
    area.addEventListener("pointermove", (event) => {
      if (event.pointerId !== press?.id) return;
      const { from, view } = press;
      const [px, py] = this.fromClient(event);
      this.jump({
        azimuth: view.azimuth - 0.4 * (px - from[0]),
        elevation: view.elevation + 0.3 * (py - from[1]),
      });
      figure.redraw();
    });
    area.addEventListener("pointercancel", (event) => {
      if (event.pointerId === press?.id) this.jump(press.view);
      figure.redraw();
    });
    area.addEventListener("lostpointercapture", (event) => {
      if (event.pointerId !== press?.id) return;
      press = null;
      end();
    });
    area.addEventListener("keydown", (event) => {
      const turn = TURNS[event.key.toLowerCase()];
      if (!turn || event.ctrlKey || event.metaKey || event.altKey) return;
      const { azimuth, elevation } = this.view;
      this.jump({ azimuth: azimuth + 5 * turn[0], elevation: elevation + 5 * turn[1] });
      event.preventDefault();
      figure.redraw();
      end();
    });
  }
}

/** @type {(a: number[], b: number[]) => number} of two vectors in space */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(degrees: number) => number} from −180 to 180 */
const wrap = (degrees) => degrees - 360 * Math.round(degrees / 360);

/**
 * Path data for the head of an arrow between two pixels.
 * @type {(from: number[], to: number[], size?: number) => string}
 */
export function arrowHead(from, to, size = 10) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (length < 2) return "";
  const [dx, dy] = [0, 1].map((i) => ((to[i] - from[i]) * Math.min(size, length)) / length);
  const barbs = [0.42, -0.42].map((side) => [to[0] - dx + side * dy, to[1] - dy - side * dx]);
  return `${polyline([to, ...barbs])}z`;
}
