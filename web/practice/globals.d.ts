/** What tools/extension/exercises.py and practice.py write. problems/problem.py explains it. */

interface Part {
  /** HTML, made by the build. */
  label: string;
  /** The label as plain text. */
  name: string;
  /** The choice, or the entries row by row. */
  answer: (string | number)[];
  slips: { hint: string; gives: (string | number)[] }[];
  choices: string[];
  hint: string;
  /** How many boxes make a row. */
  width: number;
  columns: string[];
  within: number;
}

interface Problem {
  /** Such as "trace/0a1b2c3d4e". */
  key: string;
  /** HTML, like the solution. */
  question: string;
  solution: string;
  parts: Part[];
  derivation: { task: Record<string, string>; hint: string; lines: string } | null;
}

interface Family {
  title: string;
  derived: boolean;
}
