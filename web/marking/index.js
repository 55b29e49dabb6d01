/** The marking page: who is marking, the bar at the top, and which screen the address names. */

import { html, setText } from "../kit/dom.js";
import { Store } from "../kit/storage.js";
import { answerScreen } from "./answer.js";
import { address, warning } from "./parts.js";
import { call, connect, flush, me, on } from "./server.js";
import { classScreen, outputsScreen, studentScreen } from "./students.js";

/** @typedef {import("./types").Screen} Screen */

const STILL_HERE = 20_000; // ms between words to the server, which holds our answer for us
const part = (/** @type {string} */ name) =>
  /** @type {HTMLElement} */ (document.querySelector(name));
const settings = new Store("lsq-marker:1:");

/** @type {import("./types").Overview} */
let overview;
/** @type {Screen | null} Null while the next one loads, so that no key reaches the wrong student. */
let screen = null;
let turn = 0;
/** @type {string[]} The answers that this marker has seen. */
const trail = [];
/** @type {Map<string, Node>} What is wrong just now, by its cause. */
const troubles = new Map();

const place = () => location.hash.slice(1).split("/").map(decodeURIComponent);
const isQuestion = (/** @type {string} */ name) => /^q\d+$/.test(name);

/** @param {string} cause @param {(Node | string)[]} words none, if it is over */
function trouble(cause, ...words) {
  const said = warning(...words);
  if ((troubles.get(cause)?.textContent ?? "") === said.textContent) return;
  if (said.textContent) troubles.set(cause, said);
  else troubles.delete(cause);
  part("#trouble").replaceChildren(...troubles.values());
}

function showBar() {
  const links = overview.questions.map(({ name, title, done, of }) => [
    name,
    `${name.slice(1)}. ${title}`,
    `${done}/${of}`,
  ]);
  links.push(["students", "Students", ""], ["outputs", "Write the outputs", ""]);
  const nav = part("nav");
  const key = JSON.stringify([links, place()[0]]);
  if (nav.dataset.key === key) return;
  nav.dataset.key = key;
  nav.replaceChildren(
    ...links.map(([name, title, count]) => {
      const about = { href: address(name), "aria-current": name === place()[0] ? "page" : null };
      return html("a", about, title, " ", html("span", { class: "muted" }, count));
    }),
  );
  document.title = `Marking ${overview.title}`;
}

/** Show what `make` makes, unless the marker has moved on meanwhile. @param {() => Promise<Screen>} make */
async function present(make) {
  const [mine, before, main] = [++turn, screen, part("main")];
  screen = null;
  main.inert = true;
  try {
    const made = await make();
    if (mine !== turn) return;
    screen = made;
    main.replaceChildren(made.element);
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    scrollTo(0, 0);
    trouble("loading");
  } catch (error) {
    if (mine !== turn) return;
    screen = before;
    trouble("loading", /** @type {Error} */ (error).message);
  }
  main.inert = false;
  if (screen !== before) flush().catch(() => {}); // The status was about the last screen.
  showBar();
}

/** @param {string} hash */
function go(hash) {
  history.pushState(null, "", hash);
  route();
}

function route() {
  const [name, student] = place();
  if (name === "students") present(classScreen);
  else if (name === "outputs") present(outputsScreen);
  else if (name === "student") present(() => studentScreen(student));
  else if (isQuestion(name) && student) present(() => marking(name, student));
  else if (isQuestion(name)) present(() => handedOut(name, ""));
  else {
    const unfinished = overview.questions.find((question) => question.done < question.of);
    history.replaceState(null, "", address(unfinished?.name ?? "students"));
    route();
  }
}

/** @param {string} question @param {string} student */
function marking(question, student) {
  const here = address(question, student);
  if (trail.at(-1) !== here) trail.push(here);
  trouble(`clash ${here}`);
  return answerScreen(student, question, {
    go,
    reload: route,
    next: () => present(() => handedOut(question, student)),
    back() {
      if (trail.length > 1) go(trail.splice(-2)[0]);
    },
  });
}

/** @param {string} question @param {string} after @returns {Promise<Screen>} */
async function handedOut(question, after) {
  const { student, others } = await call("next", { question, student: after });
  const hash = student ? address(question, student) : address(question);
  if (after) history.pushState(null, "", hash);
  else history.replaceState(null, "", hash);
  if (student) return marking(question, student);

  const rest = overview.questions.find((one) => one.name !== question && one.done < one.of);
  const onward = address(rest?.name ?? "outputs");
  const words = rest ? `Go on to question ${rest.name.slice(1)}` : "Write the outputs";
  const title = others.length
    ? `The rest are with ${others.join(" and ")}`
    : "This question is done";
  const last = trail.at(-1);
  const element = html(
    "div",
    { class: "page" },
    html("h1", {}, title),
    html("p", {}, html("a", { href: onward }, words), " ", html("kbd", {}, "Enter")),
    html("p", {}, "To look over the marks, choose someone under Students."),
  );
  return { element, keys: { Enter: () => go(onward), b: () => last && go(last) } };
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") return target.blur();
  const isTyping = target.matches("textarea, input:not([type=checkbox])") || target.closest("form");
  const isOwn = event.key === "Enter" && target.matches("a, button, summary");
  if (isTyping || isOwn || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const action = screen?.keys?.[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

/** @returns {Promise<void>} */
function askName() {
  const field = html("input", { required: true, pattern: ".*\\S.*", maxlength: 60, value: me.who });
  const form = html(
    "form",
    { class: "page" },
    html("h1", {}, `Marking ${overview.title}`),
    html("p", {}, "Your name is kept with each mark that you give. Students do not see it."),
    html("div", { class: "buttons" }, html("label", {}, "Your name ", field)),
  );
  form.lastElementChild?.append(html("button", { class: "main" }, "Start"));
  screen = null;
  part("main").replaceChildren(form);
  field.focus();
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      me.who = field.value.trim();
      settings.set("marker", { who: me.who });
      resolve();
    });
  });
}

function begin() {
  Object.assign(part("#who"), { hidden: false, textContent: me.who });
  route();
}

on.overview = (latest) => {
  overview = latest;
  if (me.who) showBar();
  trouble("sheet", latest.trouble);
};
on.status = (status) => {
  const failed = status instanceof Error;
  const isLost = failed || document.querySelector("main [aria-invalid]") !== null;
  setText(part("#saved"), isLost ? "NOT SAVED" : status === "saving" ? "Saving…" : "Saved");
  const kept = "Your latest changes are kept in this browser, and will be sent then.";
  trouble("saving", failed ? `${status.message} ${kept}` : "");
};
on.saved = (reply) => {
  screen?.saved?.(reply);
  for (const entry of reply.entries) {
    const href = address(entry.question, entry.student);
    const name = reply.rows.find((row) => row.id === entry.student)?.name;
    const isUnseen = entry.clashes.length && !(screen && place()[1] === entry.student);
    const link = html("a", { href }, `${name}, ${entry.title}`);
    trouble(`clash ${href}`, ...(isUnseen ? ["Somebody else has also marked ", link, "."] : []));
  }
};

await connect();
me.who = String(settings.get("marker")?.who ?? "");
if (!me.who) await askName();
begin();
part("#who").addEventListener("click", () => askName().then(begin));
part("nav").addEventListener("click", (event) => {
  // The address may not change, and yet the marker wants the screen afresh.
  const link = /** @type {HTMLElement} */ (event.target).closest("a");
  if (link?.hash === location.hash) route();
});
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
setInterval(() => {
  const [question, student] = place();
  call("overview", isQuestion(question) ? { question, student } : {}).catch(() => {});
}, STILL_HERE);
