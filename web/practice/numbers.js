/** Read a number as people write it, and compare it with an exact one. */

/** @typedef {{value: number, step: number}} Reading `step` is a decimal's last place, else 0 */

const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)`;
const PLAIN = new RegExp(`^([+-]?${DECIMAL})(?:e([+-]?\\d+))?(%?)$`, "i");
const FRACTION = new RegExp(`^([+-]?)(?:(\\d+) )?(${DECIMAL})/([+-]?${DECIMAL})$`);

/**
 * Takes 0.4, 0,4, .4, 40%, 4e-1, 2/5, -(2/5), 1 1/2 and 1½, with any kind of minus sign.
 * @param {string} typed
 * @returns {Reading | null}
 */
export function readNumber(typed) {
  const text = typed
    .replace(/[¼-¾⅐-⅞]/g, (sign) => ` ${sign.normalize("NFKC")}`)
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–—]/g, "-")
    .replace(/[⁄÷]/g, "/")
    .replaceAll(",", ".")
    .replace(/[()°]/g, " ")
    .replace(/\s+/g, " ")
    .replace(/ ?([-+/%]) ?/g, "$1")
    .trim();

  let reading = null;
  const plain = text.match(PLAIN);
  const fraction = text.match(FRACTION);
  if (plain) {
    const [, digits, exponent = "0", percent] = plain;
    const unit = 10 ** Number(exponent) / (percent ? 100 : 1);
    const places = digits.split(".")[1]?.length ?? 0;
    const step = unit / 10 ** places;
    reading = { value: Number(digits) * unit, step: step < 1 ? step : 0 };
  } else if (fraction) {
    const [, sign, whole = "0", top, bottom] = fraction;
    const size = Number(whole) + Number(top) / Number(bottom);
    reading = { value: sign === "-" ? -size : size, step: 0 };
  }
  return reading && Number.isFinite(reading.value) ? reading : null;
}

/**
 * A decimal is right if it is the number rounded, or cut off, with two places and two figures at
 * least. With fewer it is "rough".
 * @param {Reading} reading
 * @param {number} wanted
 * @param {number} within how far off an estimate may be
 * @returns {"right" | "rough" | "wrong"}
 */
export function compare({ value, step }, wanted, within = 0) {
  const NOISE = 1e-9;
  const miss = Math.abs(value - wanted);
  if (miss <= within + NOISE) return "right";
  const rounded = miss <= step / 2 + NOISE;
  const cutOff = miss < step - NOISE && Math.abs(value) < Math.abs(wanted);
  if (!rounded && !cutOff) return "wrong";
  return step < 0.05 && Math.abs(value) > 9.5 * step ? "right" : "rough";
}
