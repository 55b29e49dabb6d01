// Arriving by a link or a search: unfold the place, mark the words that were found, and stay there
// while the mathematics above it is typeset.
{
  const target = () => document.getElementById(location.hash.slice(1));

  /**
   * @param {Element} place
   * @param {string[]} words
   */
  const mark = (place, words) => {
    const literal = words.map((word) => word.replace(/[^\p{L}\d\s]/gu, ".").replace(/\s/g, "\\s+"));
    const pattern = new RegExp(`(${literal.join("|")})`, "iu");
    const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    for (const text of texts) {
      const parts = text.data.split(pattern);
      const busy = text.parentElement?.closest(".math, .text_html, .cm-editor, button, textarea");
      if (busy || parts.length === 1) continue;
      text.replaceWith(
        ...parts.map((part, i) =>
          i % 2 ? Object.assign(document.createElement("mark"), { textContent: part }) : part,
        ),
      );
    }
  };

  // A place that has moved leaves a link under its old name: see tools/extension/moved.py.
  const forward = () => {
    const link = target();
    if (link instanceof HTMLLinkElement) location.replace(link.href);
  };
  forward();
  addEventListener("hashchange", forward);

  const place = target();
  const words = new URLSearchParams(location.search).getAll("mark").filter((word) => word.trim());
  if (place && words.length) {
    const figure = place.id.startsWith("figure-") && place.closest(".cell")?.nextElementSibling;
    const found = figure || place;
    mark(found, words);
    const first = found.querySelector("mark");
    // An exercise's solution stays folded unless the words were found there alone.
    for (const start of [place, first]) {
      for (
        let fold = start?.closest("details");
        fold;
        fold = fold.parentElement?.closest("details")
      ) {
        fold.open = true;
      }
    }
  }

  // After a reload or Back, the browser's own memory of the place is the better one.
  const [visit] = performance.getEntriesByType("navigation");
  const article = place?.closest("article");
  if (place && article && /** @type {PerformanceNavigationTiming} */ (visit)?.type === "navigate") {
    const watcher = new ResizeObserver(() => {
      place.scrollIntoView({ behavior: "instant" });
      // In a tall figure or a long cell, the words may lie below the fold.
      document
        .querySelector("article mark")
        ?.scrollIntoView({ behavior: "instant", block: "nearest" });
    });
    watcher.observe(article);
    const stop = () => watcher.disconnect();
    for (const sign of ["wheel", "pointerdown", "keydown", "hashchange"]) {
      addEventListener(sign, stop, { capture: true, passive: true });
    }
    addEventListener("load", async () => {
      await window.MathJax?.startup?.promise;
      await document.fonts.ready;
      setTimeout(stop, 300);
    });
  }
}
