/**
 * Under Deno: start Pyodide from the folder that this file is in, give up the one permission that
 * it had, and hand the pipes to a Python function. See coursework/grading/launchers.py.
 *
 * Arguments: the function's module, its name, and the zips of packages.
 */

/** @type {any} */
const { Deno } = /** @type {any} */ (globalThis);
const [module, entry, ...archives] = Deno.args;

/** @param {string} name */
const here = (name) => new URL(name, import.meta.url);

const input = new Uint8Array(1 << 16);

/** The grader sends one line and then waits, so nothing follows the line's end. */
function receive() {
  let line = "";
  while (!line.endsWith("\n")) {
    const count = Deno.stdin.readSync(input);
    if (count === null) return "";
    line += new TextDecoder().decode(input.subarray(0, count));
  }
  return line;
}

/** @param {string} line */
function send(line) {
  let rest = new TextEncoder().encode(`${line}\n`);
  while (rest.length) rest = rest.subarray(Deno.stdout.writeSync(rest));
}

const { loadPyodide } = await import(here("pyodide.js").href);
/** @type {import("pyodide").PyodideAPI} */
const pyodide = await loadPyodide({
  indexURL: /** @type {any} */ (import.meta).dirname,
  createPyodideModule: (await import(here("pyodide.asm.js").href)).default,
  lockFileContents: Deno.readTextFileSync(here("pyodide-lock.json")),
  stdin: () => null,
  stdout: () => {},
  stderr: () => {},
});
const path = pyodide.pyimport("sys").path;
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
for (const name of archives) {
  const content = Deno.readFileSync(here(name));
  if (name === "sympy.zip") {
    // Python imports straight from a zip, so this large one costs nothing until it is wanted.
    pyodide.FS.writeFile(`/lib/${name}`, content);
    path.append(`/lib/${name}`);
  } else {
    pyodide.unpackArchive(content, "zip", { extractDir });
  }
}

Deno.permissions.revokeSync({ name: "read" });
// Deno asks no permission for these. They would fill the disk, or outlive a cell.
for (const name of ["caches", "localStorage", "sessionStorage", "Worker"]) {
  Reflect.deleteProperty(globalThis, name);
}
// This never returns to the event loop, so nothing that a notebook schedules is ever run.
try {
  pyodide.pyimport(module)[entry](receive, send);
} catch (error) {
  console.error(String(error));
}
Deno.exit();

export {};
