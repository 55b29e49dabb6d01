/** Fill each `data-lsq-practice` with what it names: "test", "every kind", or one family. */

import { chooser, Drill } from "./drill.js";
import { Test } from "./test.js";

const kinds = document.querySelector("[data-lsq-practice='every kind']");
const choose = kinds && chooser(kinds);

/** @param {string} family */
async function practise(family) {
  await choose?.(family);
  kinds?.querySelector("h3")?.focus();
}

for (const host of document.querySelectorAll("[data-lsq-practice]")) {
  const name = host.getAttribute("data-lsq-practice") ?? "";
  if (name === "test") new Test(host, practise);
  else if (host !== kinds) new Drill(host).open(name);
}
