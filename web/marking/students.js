/** The screens about whole students: the class, one student's marks, and the outputs. */

import { html, setText } from "../kit/dom.js";
import { earlierComments } from "./comments.js";
import { Mark } from "./mark.js";
import { address, button, fileLink, fold, rendered, spelled } from "./parts.js";
import { call } from "./server.js";

/** @typedef {import("./types").Screen} Screen */
/** @typedef {import("./types").Row} Row */

const asked = { words: "", unfinished: false };

/** @param {string[]} headings @param {HTMLElement[]} rows */
function table(headings, rows) {
  const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)));
  const whole = html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
  return html("div", { class: "wide" }, whole);
}

/** @param {(Node | string)[]} cells */
const line = (...cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));

/** @returns {Promise<Screen>} */
export async function classScreen() {
  const { rows } = await call("students");
  const lines = rows.map((row) =>
    line(
      html("a", { href: address("student", row.id) }, row.name),
      row.id,
      ...[row.automatic, row.written, row.total].map(spelled),
      [row.late ? "Late." : "", ...row.notes].join(" "),
    ),
  );
  const search = html("input", { type: "search", "aria-label": "Find", value: asked.words });
  search.placeholder = "Find a name, an id or a note";
  const unfinished = html("input", { type: "checkbox", checked: asked.unfinished });
  const count = html("span", { class: "muted", role: "status" });

  function filter() {
    Object.assign(asked, { words: search.value, unfinished: unfinished.checked });
    rows.forEach((row, place) => {
      const text = lines[place].textContent?.toLowerCase() ?? "";
      const isFinished = asked.unfinished && row.total !== null;
      lines[place].hidden = isFinished || !text.includes(asked.words.trim().toLowerCase());
    });
    setText(count, `${lines.filter((one) => !one.hidden).length} of ${rows.length}`);
  }
  const only = html("label", {}, unfinished, " Only those with no total");
  const top = html("div", { class: "buttons" }, html("h1", {}, "Students"), search, only, count);
  top.addEventListener("input", filter);
  filter();
  const headings = ["Name", "Id", "Automatic", "Written", "Total", "Notes"];
  return { element: html("div", { class: "page" }, top, table(headings, lines)) };
}

/** @param {string} student @returns {Promise<Screen>} */
export async function studentScreen(student) {
  const view = await call("student", { student });
  const marks = view.entries.map((entry) => new Mark(entry));
  const total = html("p", { class: "total", role: "status" });
  const notes = html("p");
  /** @param {Row} row */
  function show(row) {
    setText(total, row.total === null ? "No total yet" : `Total: ${spelled(row.total)}`);
    setText(notes, [row.late ? "Late." : "", ...row.notes].join(" "));
  }
  show(view.row);

  const lines = marks.map((mark) => markLine(mark, view.comments));
  const files = view.files.map((file) =>
    html("li", {}, fileLink(student, file), file.counts ? " (this one counts)" : ""),
  );
  const element = html(
    "div",
    { class: "page" },
    html("div", { class: "buttons" }, html("h1", { class: "grow" }, view.row.name), total),
    notes,
    html("ul", {}, ...files),
    table(["Question", "Points", "Comment or reason, which the student sees"], lines),
  );
  const open = marks.filter(({ entry }) => !entry.needsReason && !entry.isToRead);
  if (open.length) {
    const zeros = () => {
      for (const mark of open.filter((one) => !one.score)) mark.give([], 0);
    };
    element.append(html("p", {}, button("Give 0 wherever nothing was sent or marked", zeros)));
  }
  if (view.errors.length) {
    element.append(fold("When it was run", html("pre", {}, view.errors.join("\n"))));
  }
  const history = html("div");
  const showHistory = () => history.replaceChildren(historyOf(marks));
  showHistory();
  element.append(fold("Every change", history));
  if (view.files.some((file) => file.counts)) element.append(await wholeNotebook(student));
  return {
    element,
    saved({ entries, rows }) {
      for (const entry of entries.filter((one) => one.student === student)) {
        marks.find((mark) => mark.entry.question === entry.question)?.update(entry);
      }
      rows.filter((row) => row.id === student).forEach(show);
      showHistory();
    },
  };
}

/** @param {Mark} mark @param {string[]} reasons those given for other adjustments */
function markLine(mark, reasons) {
  const { entry } = mark;
  const isAdjustment = entry.question === "adjustment";
  const name = isAdjustment ? entry.title : `${entry.question.slice(1)}. ${entry.title}`;
  const href = address(entry.question, entry.student);
  const title = html("div", {}, entry.isToRead ? html("a", { href }, name) : name);
  if (entry.failures) title.append(fold(`Failed checks`, html("pre", {}, entry.failures)));
  let outOf = isAdjustment ? " (−10 is a penalty)" : ` of ${entry.most}`;
  if (entry.automatic !== null) outOf += ` (checks: ${spelled(entry.automatic)})`;
  const words = html("div", {}, mark.comment, mark.warnings);
  if (isAdjustment) {
    mark.comment.placeholder = "Such as: two days late";
    words.append(earlierComments(mark, reasons));
  }
  return line(title, html("span", { class: "out-of" }, mark.points, outOf), words);
}

/** @param {Mark[]} marks */
function historyOf(marks) {
  const changes = marks.flatMap(({ entry }) =>
    entry.history.map((one) => ({ ...one, question: entry.question })),
  );
  changes.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const lines = changes.map((one) =>
    line(new Date(one.at).toLocaleString(), one.who, `${one.question}, ${one.field}`, one.words),
  );
  return table(["When", "Who", "What", "Became"], lines);
}

/** @param {string} student */
async function wholeNotebook(student) {
  const { notebookHtml } = await call("notebook", { student });
  return fold("The whole notebook", rendered(notebookHtml, "prose theirs"));
}

/** @returns {Promise<Screen>} */
export async function outputsScreen() {
  const { summary } = await call("outputs");
  const written = "students.csv, marks.csv, return.zip and any gradebook.csv are now up to date.";
  const content = [html("h1", {}, "Outputs"), html("p", {}, written), html("pre", {}, summary)];
  return { element: html("div", { class: "page" }, ...content) };
}
