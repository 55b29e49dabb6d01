/** The page's light or dark theme, and the book's palette. */

/**
 * @typedef {object} Palette From `palette.py`.
 * @property {string[]} colours one for each class
 * @property {string[]} markers one for each class, in matplotlib's notation
 * @property {Record<string, string>} roles the colours of a "target", an "output" and a "residual"
 */

/**
 * Keep `data-lsq-theme` on `root` in step with the book, JupyterLab, or else the system.
 * @param {HTMLElement} root
 * @param {Palette} palette becomes the CSS variables `--lsq-class-0`, `--lsq-class-1`, ..., and
 *   `--lsq-target`, `--lsq-output` and `--lsq-residual`
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function followTheme(root, palette, changed, signal) {
  for (const [k, colour] of palette.colours.entries()) {
    root.style.setProperty(`--lsq-class-${k}`, colour);
  }
  for (const [role, colour] of Object.entries(palette.roles)) {
    const readable = `color-mix(in srgb, ${colour} var(--lsq-role-strength), var(--lsq-ink))`;
    root.style.setProperty(`--lsq-${role}`, readable);
  }

  const system = matchMedia("(prefers-color-scheme: dark)");
  const update = () => {
    const book = document.documentElement.dataset.theme;
    const lab = document.body.dataset.jpThemeLight;
    let [dark, paper] = [system.matches, ""];
    // Paper and ink come from one source. Other hosts load JupyterLab's colours but not its theme.
    if (lab) [dark, paper] = [lab === "false", "var(--jp-layout-color0)"];
    else if (book === "light" || book === "dark") {
      [dark, paper] = [book === "dark", "var(--pst-color-background)"];
    }
    root.dataset.lsqTheme = dark ? "dark" : "light";
    root.style.setProperty("--lsq-host-paper", paper);
    changed();
  };
  const observer = new MutationObserver(update);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  system.addEventListener("change", update, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  update();
}

/**
 * Give an element's lines and labels a model's colour: `--lsq-colour`, and `--lsq-colour-text`,
 * which is nearer the ink so that it can be read.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {string} colour
 */
export function tint(element, colour) {
  element.style.setProperty("--lsq-colour", colour);
  element.style.setProperty(
    "--lsq-colour-text",
    `color-mix(in srgb, ${colour} 62%, var(--lsq-ink))`,
  );
  return element;
}

/**
 * Path data for a class's marker, centred on the origin, about as large as a disc of radius `r`.
 * @param {string} marker
 * @param {number} r
 */
export function markerPath(marker, r) {
  const up = marker === "v" ? -r : r;
  if (marker === "s") return `M${-0.88 * r} ${-0.88 * r}h${1.76 * r}v${1.76 * r}h${-1.76 * r}z`;
  if (marker === "D") return `M0 ${-1.25 * r}L${1.25 * r} 0L0 ${1.25 * r}L${-1.25 * r} 0z`;
  if (marker === "o") return `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  return `M0 ${-1.35 * up}L${1.25 * r} ${0.85 * up}L${-1.25 * r} ${0.85 * up}z`;
}

/**
 * A function that gives path data for the marker at any pixel.
 * @param {string} marker
 * @param {number} r
 * @returns {(x: number, y: number) => string}
 */
export function stamp(marker, r) {
  const [start, ...rest] = markerPath(marker, r).split(/(?=[A-Za-z])/);
  const pair = (/** @type {string} */ step) => step.slice(1).split(" ").map(Number);
  const [x0, y0] = pair(start);
  let [x, y] = [x0, y0];
  // Once every step is relative, only the first depends on where the marker is.
  const steps = rest.map((step) => {
    if (step[0] !== "L") return step;
    const [fromX, fromY] = [x, y];
    [x, y] = pair(step);
    return `l${(x - fromX).toFixed(2)} ${(y - fromY).toFixed(2)}`;
  });
  const tail = steps.join("");
  return (px, py) => `M${(px + x0).toFixed(1)} ${(py + y0).toFixed(1)}${tail}`;
}
