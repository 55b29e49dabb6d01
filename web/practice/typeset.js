/** @param {Element} element just put into the page, with TeX in it */
export async function typeset(element) {
  // Until MathJax has started, its own first pass over the page is still to come.
  if (!window.MathJax?.startup?.promise) return;
  await MathJax.startup?.promise;
  MathJax.typeset([element]);
  element.closest("article")?.dispatchEvent(new Event("lsq-typeset"));
}
