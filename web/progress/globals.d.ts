/** Each page of the book by name, which tools/extension/progress.py writes into the scripts. */
declare const PAGES: Record<string, { title: string; exercises: number }>;
