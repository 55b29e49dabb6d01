/** A scene as the fragment of an address, and back. The formats are in docs/formats.md. */

import { MODELS, RIVALS } from "../../maths/models.js";
import { crc32 } from "./crc.js";
import { MAX_CLASSES, MAX_POINTS, MAX_SIZE } from "./scene.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {Record<string, import("./scene.js").PlainScene>} Scenes the book's, by name */

const MOST_BYTES = 2e6;

/**
 * @param {Scene} given
 * @param {number} place which playground on the page it is for, from 0
 * @param {Scenes} scenes the link says only how it differs from the nearest of these
 */
export async function encode(given, place, scenes) {
  const scene = complete(given); // Its keys are then in one order, so one scene has one link.
  const whole = { ...scene, x: [...scene.x], y: [...scene.y] };
  const forms = [whole, ...Object.keys(scenes).map((name) => changes(scene, name, scenes[name]))];
  const [shortest] = forms.map((form) => JSON.stringify(form)).sort((a, b) => a.length - b.length);
  const packed = new Blob([shortest]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const payload = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#lsq-v2-${place}-${crc32(`v2-${place}-${payload}`)}-${payload}`;
}

/** @type {(scene: Scene, name: string, base: Scenes[string]) => object} */
function changes({ x, y, ...settings }, name, base) {
  const rows = new Map(base.points.map((point, n) => [point.join(), n + 1]));
  /** @type {{x: number[], y: number[]}} */
  const own = { x: [], y: [] };
  let at = 0;
  // How far each point is from the last in the base's list, or 0 if it is not there.
  const steps = Array.from(x, (_, n) => {
    const point = `${x[n]},${y[n]}`;
    const step = base.points[at]?.join() === point ? 1 : (rows.get(point) ?? at) - at;
    if (!step) {
      own.x.push(x[n]);
      own.y.push(y[n]);
    }
    at += step;
    return step;
  });
  /** @type {Record<string, unknown>} */
  const usual = { ...base, steps: base.points.map(() => 1) };
  const differing = Object.entries({ ...settings, steps }).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(usual[key]),
  );
  return { base: name, ...own, ...Object.fromEntries(differing) };
}

/**
 * Which playground a fragment is for: the first if that cannot be read, null if it is no link.
 * @param {string} fragment
 */
export function addressee(fragment) {
  if (!fragment.startsWith("#lsq")) return null;
  return Number(/^#lsq-v\d+-(\d{1,4})-/.exec(fragment)?.[1] ?? 0);
}

/**
 * @param {string} fragment
 * @param {Scenes} scenes
 * @returns {Promise<Scene | string>} the scene, or what is wrong with the link
 */
export async function decode(fragment, scenes) {
  const version = /^#lsq-v(\d{1,4})-/.exec(fragment)?.[1];
  if (version && !/^[12]$/.test(version)) {
    return `has version ${version}, which this page cannot read`;
  }
  const [, place, sum, payload] = /^#lsq-v[12]-(\d{1,4})-(\w{8})-([\w-]+)$/.exec(fragment) ?? [];
  if (!payload || crc32(`v${version}-${place}-${payload}`) !== sum) {
    return "has been cut or altered";
  }
  try {
    const text = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
    const given = version === "1" ? readVersion1(bytes) : await inflate(bytes);
    if ("base" in given && !Object.hasOwn(scenes, given.base)) {
      return "starts from a scene that only the book's Playground page has";
    }
    const scene = complete("base" in given ? onBase(given, scenes[given.base]) : given);
    if (isValid(scene)) return scene;
  } catch {
    // Whatever could not be parsed is reported like any other invalid scene.
  }
  return "does not hold a valid scene";
}

/** @param {Uint8Array} bytes */
function readVersion1(bytes) {
  const [size, outlier, end] = [17, 128, bytes.indexOf(0)];
  const records = new DataView(bytes.buffer, end + 1);
  if (end < 0 || records.byteLength % size) throw new RangeError("Part of a record is missing.");
  const starts = Array.from({ length: records.byteLength / size }, (_, n) => size * n);
  return {
    ...JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(0, end))),
    x: starts.map((at) => records.getFloat64(at, true)),
    y: starts.map((at) => records.getFloat64(at + 8, true)),
    labels: starts.map((at) => records.getUint8(at + 16) % outlier),
    outliers: starts.map((at) => records.getUint8(at + 16) >= outlier),
  };
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
function inflate(bytes) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, out) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError("No scene is that large.");
      out.enqueue(chunk);
    },
  });
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(text.pipeThrough(limit)).json();
}

/** @type {(given: any, base: Scenes[string]) => object} undoes `changes` */
function onBase(given, base) {
  let [at, own] = [0, 0];
  const points = [...(given.steps ?? base.points.map(() => 1))].map((step) => {
    at += step;
    return step ? base.points[at - 1] : [given.x[own], given.y[own++]];
  });
  return { ...base, ...given, x: points.map(([x]) => x), y: points.map(([, y]) => y) };
}

/** @type {(given: any) => Scene} with defaults for the models that the link does not know */
function complete(given) {
  const { labels, outliers, classes, axisNames, distance, direction, features } = given;
  const [x, y] = [given.x, given.y].map((values) =>
    Float64Array.from(values, (value) => (typeof value === "number" ? value : Number.NaN)),
  );
  const ridges = Object.values(MODELS).map(({ key, ridge }) => [key, given.ridge[key] ?? ridge]);
  const [compare, ridge] = [given.compare ?? RIVALS[0].key, Object.fromEntries(ridges)];
  const settings = { classes, axisNames, distance, direction, features, compare, ridge };
  return { x, y, labels, outliers, ...settings };
}

/** @param {Scene} scene of which only the shape is known so far */
export function isValid({ x, y, labels, outliers, classes, axisNames, ...settings }) {
  const { distance, direction, features, compare, ridge } = settings;
  /** @param {unknown} value */
  const isNumber = (value) => typeof value === "number" && Math.abs(value) <= MAX_SIZE;
  /** @param {unknown} value */
  const isLabel = (value) =>
    typeof value === "number" ? Math.abs(value) < 2 ** 53 : /^(string|boolean)$/.test(typeof value);
  return [
    x.length >= 1 && x.length <= MAX_POINTS && x.every(isNumber) && y.every(isNumber),
    [y, labels, outliers].every((list) => list.length === x.length),
    classes.length >= 2 && classes.length <= MAX_CLASSES && classes.every(isLabel),
    new Set(classes).size === classes.length,
    labels.every((k) => Number.isInteger(k) && k >= 0 && k < classes.length),
    outliers.every((flag) => typeof flag === "boolean"),
    axisNames.length === 2 && axisNames.every((name) => typeof name === "string"),
    [distance, ...Object.values(ridge)].every((value) => isNumber(value) && value >= 0),
    isNumber(direction) && (features === "linear" || features === "quadratic"),
    RIVALS.some(({ key }) => key === compare),
  ].every(Boolean);
}
