/**
 * Keep figures in a notebook that JupyterLab saves.
 *
 * By default JupyterLab saves no widget, and at best only those that a kernel is connected to. A
 * figure needs no kernel, but would read "model not found" once its own had gone.
 */

const STATE = "application/vnd.jupyter.widget-state+json";
const VIEW = "application/vnd.jupyter.widget-view+json";

/** @param {any} manager a notebook's widget manager; any but JupyterLab's is left alone */
export function keepInNotebook(manager) {
  if (!manager.context?.saveState || !manager._modelsSync || manager.lsqKeeps) return;
  manager.lsqKeeps = true;
  manager.context.saveState.connect((/** @type {any} */ context, /** @type {string} */ stage) => {
    if (stage !== "started") return;
    const all = stateOfAll(manager);
    const state = onShow(all.state, context.model.toJSON().cells);
    context.model.setMetadata("widgets", { [STATE]: { ...all, state } });
  });
}

/** @param {any} manager It leaves out the widgets with no kernel, so they briefly claim one. */
function stateOfAll(manager) {
  const alone = [...manager._modelsSync.values()].filter((model) => !model.comm_live);
  try {
    for (const model of alone) model.comm_live = true;
    return manager.get_state_sync({ drop_defaults: true });
  } finally {
    for (const model of alone) model.comm_live = false;
  }
}

/**
 * The widgets that the cells' outputs show, and those that they are made of or linked by.
 * @param {Record<string, any>} widgets by id
 * @param {{outputs?: any[]}[]} cells
 */
function onShow(widgets, cells) {
  /** @type {(id: string) => string[]} */
  const partsOf = (id) => JSON.stringify(widgets[id]).match(/[0-9a-f]{32}/g) ?? [];
  const outputs = cells.flatMap((cell) => cell.outputs ?? []);
  const wanted = new Set(outputs.map((output) => output.data?.[VIEW]?.model_id));
  for (const id of wanted) {
    if (id in widgets) for (const part of partsOf(id)) wanted.add(part);
  }
  /** @param {string} id one of `jslink`, which nothing shows */
  const joinsTwo = (id) =>
    /LinkModel$/.test(widgets[id].model_name) && partsOf(id).every((end) => wanted.has(end));
  return Object.fromEntries(
    Object.entries(widgets).filter(([id]) => wanted.has(id) || joinsTwo(id)),
  );
}
