/** The checker, off the page's thread, so that typing never waits for it. */

import { serve, start } from "../cells/pyodide.js";

serve(start(["lsq_helpers.zip"]).then((pyodide) => pyodide.pyimport("lsq_kernel.pad").check));
