/** What the checker says of a derivation: the parts of `Derivation.report()` that the pad shows. */

export interface Named {
  latex: string;
  text: string;
}

export interface Counterexample {
  values: { name: string; latex: string; rows: string[][] }[];
  left: string[][];
  right: string[][];
}

export interface Line {
  line: number;
  row: number;
  text: string;
  kind: string;
  latex: string;
  remark: string;
  verdict: string;
  message: string;
  column: number | null;
  counterexample: Counterexample | null;
}

export interface Report {
  stage: "read" | "tested" | "done";
  verdict: string | null;
  message: string;
  first_wrong: number | null;
  unfinished: boolean;
  solved: boolean;
  lines: Line[];
  shapes: { name: string; latex: string; shape: string; guessed: boolean; declaration: string }[];
  premises: Named[];
  invertible: Named[];
  notes: string[];
  latex: string;
  task: { given_latex: string[]; start_latex: string; goal_latex: string } | null;
}

/** The keywords of `check_steps`. */
export type Task = Partial<Record<"given" | "start" | "goal" | "milestones" | "form", string>>;
