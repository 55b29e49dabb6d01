// A display's HTML must carry figures.js, for whoever opens the saved notebook with no kernel.
// So that each widget does not send it again, a kernel's figures share one hidden widget's copy.

async function borrowed(model) {
  const id = model.get("_script").replace("IPY_MODEL_", "");
  const lender = await model.widget_manager.get_model(id);
  lender.lsq ??= import(
    URL.createObjectURL(new Blob([lender.get("value")], { type: "text/javascript" }))
  );
  return (await lender.lsq).default;
}

export default {
  // This runs even for a figure that is never scrolled into view.
  initialize({ model }) {
    borrowed(model).then((figures) => figures.keepInNotebook(model.widget_manager));
  },
  render: async (context) => (await borrowed(context.model)).render(context),
};
