/** The text of figures.css, which tools/web.py writes into the script. */
declare const FIGURE_STYLES: string;

interface Window {
  /** Only on the site. */
  lsqTables?: typeof import("./tables/index.js");
}

/** The one call that we make. Its published types would bring Node's into the browser's code. */
declare module "papaparse" {
  export function parse(
    text: string,
    options: { delimiter: string; newline: string },
  ): { data: string[][]; errors: { type: string; row?: number }[] };
}
