/** Start Python inside a worker, from the site's own files. */

/** @param {string} name */
const address = (name) => new URL(`${name}?v=${CELLS.files[name].version}`, location.href).href;

/** @param {string} name */
const notFetched = (name) => `Could not fetch ${name}. Check your connection, and try again.`;

/**
 * Tell the page how it goes, with a `status` or a `crash`; see Message in python.js.
 * @param {string[]} packages the archives to unpack at once; others come when they are imported
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
export async function start(packages) {
  const [[wasm, library, ...archives], { loadPyodide }, module, lock] = await Promise.all([
    download(["pyodide.asm.wasm", "python_stdlib.zip", ...packages]),
    import(address("pyodide.js")),
    import(address("pyodide.asm.js")),
    fetch(address("pyodide-lock.json")).then((response) => response.text()),
  ]);
  postMessage({ status: "Starting Python…" });

  // Pyodide would fetch these two itself, but it shows no progress, waits for ever if that
  // fails, and needs the host to know WebAssembly's media type.
  const ordinaryFetch = fetch;
  self.fetch = async (url) =>
    String(url).endsWith(".wasm")
      ? new Response(wasm, { headers: { "Content-Type": "application/wasm" } })
      : new Response(library);
  /** @type {import("pyodide").PyodideAPI} */
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location.href).href,
    createPyodideModule: module.default,
    lockFileContents: lock,
  });
  self.fetch = ordinaryFetch;

  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide
    .pyimport("lsq_kernel.packages")
    .fetch_on_import(pyodide.toPy(CELLS.archives), downloadNow);
  return pyodide;
}

/** @param {string[]} names */
function download(names) {
  const total = names.reduce((sum, name) => sum + CELLS.files[name].size, 0);
  const status = `Fetching Python (${Math.round(total / 1e6)} MB)…`;
  let received = 0;
  const fetching = names.map(async (name) => {
    const response = await fetch(address(name)).catch(() => null);
    if (!response?.ok || !response.body) throw new Error(notFetched(name));
    const counter = new TransformStream({
      transform(chunk, stream) {
        received += chunk.length;
        postMessage({ status, done: received / total });
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter)).arrayBuffer();
  });
  return Promise.all(fetching);
}

/**
 * An import cannot wait for a promise. A worker, unlike a page, may block.
 * @param {string} name
 */
function downloadNow(name) {
  postMessage({ status: `Loading ${name.replace(".zip", "")}…` });
  const request = new XMLHttpRequest();
  request.open("GET", address(name), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
    if (request.status === 200) return request.response;
  } catch {
    // There is no connection.
  }
  // A module that failed half way through its imports cannot be trusted, so Python must go.
  postMessage({ crash: notFetched(name) });
  throw new Error(notFetched(name));
}

/**
 * Answer the page's requests one at a time, once Python is ready.
 * @param {Promise<(request: string, send: (message: string) => void) => string>} starting gives a
 *   Python function that takes, sends and returns JSON
 */
export function serve(starting) {
  starting.catch((error) => postMessage({ crash: `Python could not start. ${error.message}` }));
  self.onmessage = async ({ data }) => {
    const answer = await starting.catch(() => null);
    if (!answer) return;
    try {
      const result = answer(JSON.stringify(data), (message) => postMessage(JSON.parse(message)));
      postMessage({ result: JSON.parse(result) });
    } catch {
      postMessage({
        crash: "Python crashed, perhaps for want of memory. It starts afresh when you try again.",
      });
    }
  };
}
