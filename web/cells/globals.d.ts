/** What tools/runtime.py writes into the scripts. */
declare const CELLS: {
  version: string;
  /** The version and size in bytes of each large file. */
  files: Record<string, { version: string; size: number }>;
  /** The archive that holds each top-level Python module. */
  archives: Record<string, string>;
};

/** Scripts that the page may or may not have loaded yet. */
declare var lsqEditor: typeof import("./editor.js");
declare var lsqFigures: typeof import("../figures.js") | undefined;
declare var lsqPad: typeof import("../pad/index.js");
