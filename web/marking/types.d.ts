/** What coursework/marking/views.py and desk.py send. Only a name that ends in Html is markup. */

export interface Score {
  ticks: string[];
  extra: number;
  answer: string;
}

export interface Change {
  uid: string;
  field: string;
  value: Score | string | null;
  who: string;
  at: string;
  words: string;
}

export interface Item {
  id: string;
  text: string;
  textHtml: string;
  points: number;
  seen: string[];
  clash: string;
}

export type Field = "score" | "comment" | "check";

export interface Entry {
  student: string;
  question: string;
  title: string;
  most: number;
  least: number;
  isToRead: boolean;
  automatic: number | null;
  failures: string;
  needsReason: boolean;
  fingerprint: string;
  standing: Record<Field, Change[]>;
  clashes: Field[];
  rubric: Item[];
  history: Change[];
}

export interface Row {
  id: string;
  name: string;
  status: string;
  late: boolean;
  automatic: number | null;
  written: number | null;
  total: number | null;
  notes: string[];
}

export interface SentFile {
  path: string;
  digest: string;
  document: boolean;
  counts: boolean;
}

export interface Overview {
  title: string;
  questions: { name: string; title: string; done: number; of: number }[];
  trouble: string;
}

export interface Replies {
  overview: { folder: string; other: string };
  next: { student: string; others: string[] };
  answer: {
    answerHtml: string;
    typed: string;
    warning: string;
    suspicions: string[];
    findings: string;
    outputsHtml: string;
    promptHtml: string;
    modelHtml: string;
    row: Row;
    files: SentFile[];
    entry: Entry;
    comments: string[];
    neighbours: string[];
    other: string;
  };
  notebook: { notebookHtml: string };
  student: { row: Row; files: SentFile[]; entries: Entry[]; comments: string[]; errors: string[] };
  students: { rows: Row[] };
  save: { entries: Entry[]; rows: Row[] };
  outputs: { summary: string };
}

/** One of the page's screens. */
export interface Screen {
  element: HTMLElement;
  /** What each key does while no field is being typed in. */
  keys?: Record<string, () => void>;
  /** Told what the server made of the latest changes. */
  saved?(reply: Replies["save"]): void;
}
