/** What other scripts give to those in web/site/. */

declare var MathJax: {
  startup?: { promise: Promise<void> };
  typeset(elements: Element[]): void;
  typesetPromise(elements: Element[]): Promise<void>;
  typesetClear(elements: Element[]): void;
};

/** From Sphinx's language_data.js. */
declare const stopwords: string[];
declare class Stemmer {
  stemWord(word: string): string;
}

/** From tools/extension/search.py. */
declare const lsqSearchIndex: IndexedPage[];
