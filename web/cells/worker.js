/** The cells' Python, off the page's thread, so that the page can end an endless loop. */

import { serve, start } from "./pyodide.js";

serve(
  start(["numpy.zip", "lsq_helpers.zip"]).then((pyodide) => {
    // This imports numpy and the exercises, while the reader is still typing.
    const kernel = pyodide.pyimport("lsq_kernel.kernel");
    kernel.prepare();
    return kernel.run;
  }),
);
