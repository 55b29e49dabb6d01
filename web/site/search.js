// The search page. tools/extension/search.py writes its index, and arrival.js marks the place that it leads to.

/**
 * @typedef {object} Passage
 * @property {string} anchor
 * @property {string} section the heading above it
 * @property {string[]} keys what it introduces: its title, its number, the terms that it stresses
 * @property {string[]} text prose and TeX by turns; for a heading, of the paragraph below it
 * @property {boolean} heading
 * @property {boolean} minor code, or part of a solution or of the API
 *
 * @typedef {{address: string, title: string, passages: Passage[]}} IndexedPage
 */
{
  const MOST_RESULTS = 40;
  const MOST_WORDS = 12;
  const LEAD = 70; // characters of an excerpt before the first word found
  const LENGTH = 240;
  const JOIN = "[-_\\s'’–]?";

  /** Names that a reader may bring from elsewhere, and what the book says. @type {[RegExp, string][]} */
  const OTHER_NAMES = [
    [/(l2 )?regulari[sz]\w*|l2( penalty)?|tikhonov|weight decay|shrinkage|λ|\\?lambda/i, "ridge"],
    [/moore\W*penrose( (pseudo\W*)?inverse)?|generali[sz]ed inverse|†|dagger/i, "pseudo-inverse"],
    [/(multi)?col+inear\w*|rank\W*deficien\w*/i, "inverse does not exist"],
    [/(dummy|indicator)( variables?| coding| matrix)?/i, "1-of-K"],
    [/design matrix/i, "augmented"],
    [/ols|ordinary least squares/i, "least squares"],
    [/[ms]se|rss|mean squared? error/i, "sum of squares"],
    [/svms?/i, "support vector"],
    [/irls/i, "Newton"],
    [/(class )?(im|un)balanced?/i, "unequal"],
    [/multinomial( logistic( regression)?)?/i, "softmax"],
    [/robust\w*/i, "outliers"],
    [/mle/i, "maximum likelihood"],
    [/σ/, "sigmoid"],
    [/∇/, "gradient"],
  ];

  /** @param {string} query Returns it in the book's words. */
  const reworded = (query) =>
    OTHER_NAMES.reduce(
      (text, [{ source, flags }, name]) =>
        text.replace(new RegExp(`(?<![a-z])(${source})(?![a-z])`, flags), name),
      query,
    );

  /** @param {string} word */
  const isNumber = (word) => /^(\d+|[a-z](?=\.))(\.\d+)*$/.test(word);

  /**
   * A word matches whatever its ending, and however it is hyphenated.
   * @param {string} word
   */
  const patternFor = (word) => {
    if (isNumber(word)) return `(?<![\\p{L}\\d.])${word.replaceAll(".", "\\.")}(?!\\.?\\d)`;
    let stem = new Stemmer().stemWord(word);
    while (!word.startsWith(stem)) stem = stem.slice(0, -1);
    const letters = [...(stem.length < 4 ? word.replace(/(?<=...)s$/, "") : stem)];
    const spelt = letters.map((letter) => ("sz".includes(letter) ? "[sz]" : letter));
    // Short words stay whole, or "lda" would be found across "l da".
    return `(?<![\\p{L}\\d])${spelt.join(letters.length > 5 ? JOIN : "[-_]?")}\\p{L}*`;
  };

  /** @param {string} query */
  const search = (query) => {
    const typed = query.toLowerCase().match(/(?:\d+|\b[a-z])(?:\.\d+)+|[\p{L}\d]+/gu) ?? [];
    const all = typed.slice(0, MOST_WORDS);
    const telling = all.filter((word) => !stopwords.includes(word) && !/^\p{L}$/u.test(word));
    const words = telling.length ? telling : all;
    if (!words.length) return { results: [], complete: true, anyWord: /$^/g };
    if (/^\s*\(.*\d\)\s*$/.test(query)) words.unshift("equation");
    const patterns = words.map((word) => new RegExp(patternFor(word), "iu"));
    // "soft max" and "pseudo inverse" may each be one word in the book.
    const glued = all.length > 1 && !all.some(isNumber) ? [patternFor(all.join(""))] : [];
    const phrase = new RegExp([...glued, words.map(patternFor).join("[\\W_]+")].join("|"), "iu");
    const anyWord = new RegExp([...glued, ...words.map(patternFor)].join("|"), "giu");

    const hits = lsqSearchIndex.flatMap((page) =>
      page.passages.flatMap((passage) => {
        const prose = passage.text.filter((_, i) => i % 2 === 0);
        const own = (passage.heading ? passage.keys : prose).join(" ");
        const marks = own.match(anyWord);
        if (!marks) return [];
        const together = phrase.test(own);
        const around = `${own} ${passage.section} ${page.title}`;
        const found = together ? words.length : patterns.filter((p) => p.test(around)).length;
        // Best is where the query is the whole of a title, a number or a stressed term.
        const named = passage.keys.map((key) => {
          if (!phrase.test(key) && !patterns.every((pattern) => pattern.test(key))) return 0;
          return 4 + (8 * (key.match(anyWord) ?? []).join(" ").length) / key.length;
        });
        const exact = own.toLowerCase().includes(query.trim().toLowerCase());
        const score =
          Math.max(0, ...named) +
          Number(phrase.test(page.title)) +
          2 * (Number(together) + Number(exact) - Number(passage.minor)) +
          Math.min(marks.length, 4) / 4;
        return [{ page, passage, marks, found, score }];
      }),
    );
    const most = Math.max(...hits.map((hit) => hit.found));
    const seen = new Set();
    const results = hits
      .filter((hit) => hit.found === most)
      .sort((a, b) => b.score - a.score)
      .filter(({ page, passage }) => {
        const section = `${page.address} ${passage.section}`;
        return !seen.has(section) && seen.add(section);
      });
    return { results, complete: most === words.length, anyWord };
  };

  /**
   * @param {string} tag
   * @param {(Node | string)[]} children
   */
  const make = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };

  /**
   * @param {string} prose
   * @param {RegExp} anyWord
   */
  const marked = (prose, anyWord) =>
    prose
      .split(new RegExp(`(${anyWord.source})`, "iu"))
      .map((part, i) => (i % 2 ? make("mark", part) : part));

  /**
   * A few lines around the first word found. A formula is never cut, and counts as a short word.
   * @param {string[]} text
   * @param {RegExp} anyWord
   */
  const excerpt = (text, anyWord) => {
    const FORMULA = "\ufffc";
    const line = text.map((part, i) => (i % 2 ? FORMULA : part)).join("");
    const start = line.lastIndexOf(" ", Math.max(0, line.search(anyWord) - LEAD)) + 1;
    const end = `${line} `.indexOf(" ", Math.min(line.length, start + LENGTH));
    const skipped = line.slice(0, start).split(FORMULA).length - 1;
    const shown = `${start ? "… " : ""}${line.slice(start, end)}${end < line.length ? " …" : ""}`;
    return shown.split(FORMULA).flatMap((prose, i) => {
      if (i === 0) return marked(prose, anyWord);
      const formula = make("span", `\\(${text[2 * (skipped + i) - 1]}\\)`);
      formula.className = "math mathjax_process";
      return [formula, ...marked(prose, anyWord)];
    });
  };

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const wording = reworded(query);
  const { results, complete, anyWord } = search(wording);
  for (const field of document.querySelectorAll("input")) {
    if (field.name === "q") field.value = query;
    if (!query && field.closest(".bd-search-container")) field.focus();
  }

  let report = `${results.length} ${results.length === 1 ? "place" : "places"} found.`;
  if (!results.length) report = `Nothing in the book matches “${query}”.`;
  else if (!complete) report = "No passage has all of those words. These have some of them.";
  else if (results.length > MOST_RESULTS) report += ` Here are the best ${MOST_RESULTS}.`;
  if (results.length && wording !== query) report = `In the book’s words, “${wording}”. ${report}`;
  if (query.trim()) document.querySelector("#search-results > p")?.append(report);

  for (const { page, passage, marks } of results.slice(0, MOST_RESULTS)) {
    const titles = [...new Set([page.title, passage.section])].join(" › ");
    const link = make("a", ...marked(titles, anyWord));
    const found = new URLSearchParams([...new Set(marks)].map((word) => ["mark", word]));
    link.setAttribute("href", `${page.address}?${found}#${passage.anchor}`);
    const context = make("p", ...excerpt(passage.text, anyWord));
    context.className = "context";
    document.querySelector("#search-results ul")?.append(make("li", link, context));
  }
}
