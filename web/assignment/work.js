/**
 * One copy of an assignment: the file as it was opened, which never changes, and what was done since.
 *
 * Each cell's text, each output and each photograph is a record of its own, written only when it
 * changes. So two tabs never undo each other's work. Under the copy's id, the keys are
 *
 *     file          {notebook}
 *     cell/KEY      {source, removed}, and for an added cell {role, after, added}
 *     outputs/KEY   {outputs}, as a notebook has them
 *     photo/NAME    {bundle}, an attachment
 *     downloaded    {}
 *
 * where KEY is a cell's place in the file, or the id of one that was added.
 */

import { heading, identify, numberIn, roles } from "./handout.js";
import { joined, lines } from "./notebook.js";

/**
 * @typedef {import("./notebook.js").Notebook} Notebook
 * @typedef {import("./notebook.js").NotebookCell} NotebookCell
 *
 * @typedef {object} Part a cell as it now stands
 * @property {string} key
 * @property {import("./handout.js").Role} role
 * @property {string} source
 * @property {boolean} removed
 * @property {NotebookCell} original
 *
 * @typedef {object} Section a question, or with the number 0 what comes before or after them
 * @property {number} number
 * @property {string} title
 * @property {Part[]} parts
 */

export function newId() {
  const words = crypto.getRandomValues(new Uint32Array(2));
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}

export class Work {
  #saved;
  /** @type {Notebook} */
  #notebook;
  #roles;

  /**
   * @param {import("./saved.js").Saved} saved
   * @param {string} id
   * @param {Notebook} notebook as it was opened
   */
  constructor(saved, id, notebook) {
    this.#saved = saved;
    this.id = id;
    this.#notebook = notebook;
    this.#roles = roles(notebook);
    this.handout = identify(notebook);
    this.variants = Number(notebook.metadata?.lsq?.variants);
  }

  /**
   * Every copy in this browser, the last changed first.
   * @param {import("./saved.js").Saved} saved
   */
  static all(saved) {
    const files = saved.keys("").filter((key) => /^\w+\/file$/.test(key));
    const copies = files.map((key) => new Work(saved, key.split("/")[0], saved.get(key)?.notebook));
    return copies.sort((one, other) => other.changed - one.changed);
  }

  keep() {
    this.#saved.set(`${this.id}/file`, { notebook: this.#notebook });
  }

  discard() {
    return this.#saved.discard(`${this.id}/`);
  }

  /** Whether a reload would lose any of it. */
  get failing() {
    return this.#saved.failing(`${this.id}/`);
  }

  /** When it was opened or last edited. */
  get changed() {
    const keys = [`${this.id}/file`, ...this.#saved.keys(`${this.id}/cell/`)];
    return Math.max(...keys.map((key) => this.#saved.get(key)?.at ?? 0));
  }

  /** When it was last downloaded; 0 if never. */
  get downloaded() {
    return this.#get("downloaded")?.at ?? 0;
  }

  noteDownload() {
    this.#saved.setTyped(`${this.id}/downloaded`, {});
  }

  /** The student's. If two cells give one, the later stands, as it does in Python. */
  get number() {
    return numberIn(this.parts().findLast((part) => part.role === "number")?.source ?? "");
  }

  /**
   * The cells in order, those that were removed included.
   * @returns {Part[]}
   */
  parts() {
    const parts = this.#notebook.cells.map((cell, place) =>
      this.#part(String(place), this.#roles[place], cell),
    );
    const prefix = `${this.id}/cell/`;
    const added = this.#saved
      .keys(prefix)
      .map((key) => ({ key: key.slice(prefix.length), record: this.#saved.get(key) }))
      .filter(({ record }) => record?.added)
      .sort((one, other) => one.record?.added - other.record?.added);
    for (const { key, record } of added) {
      const role = record?.role === "scratch" ? "scratch" : "note";
      const above = parts.findIndex((part) => part.key === record?.after);
      const place = above < 0 ? parts.length : above + 1;
      parts.splice(place, 0, this.#part(key, role, this.#newCell(key, role)));
    }
    return parts;
  }

  /** @returns {Section[]} */
  sections() {
    /** @type {Section[]} */
    const sections = [{ number: 0, title: "Start", parts: [] }];
    for (const part of this.parts()) {
      const started = part.role === "text" && heading(part.source);
      if (started) sections.push({ ...started, parts: [] });
      sections[sections.length - 1].parts.push(part);
    }
    return sections;
  }

  /**
   * @param {string} key
   * @param {{source: string} | {removed: boolean}} change
   */
  edit(key, change) {
    this.#saved.setTyped(`${this.id}/cell/${key}`, { ...this.#get(`cell/${key}`), ...change });
    this.#saved.retry(`${this.id}/`);
  }

  /**
   * @param {"scratch" | "note"} role
   * @param {string} after the key of the cell above
   * @returns {string} the new cell's key
   */
  add(role, after) {
    const key = newId();
    this.#saved.setTyped(`${this.id}/cell/${key}`, { source: "", role, after, added: Date.now() });
    return key;
  }

  /**
   * @param {Part} part
   * @returns {any[]}
   */
  outputs({ key, original }) {
    const outputs = this.#get(`outputs/${key}`)?.outputs ?? original.outputs;
    return Array.isArray(outputs) ? outputs : [];
  }

  /**
   * @param {string} key
   * @param {any[]} outputs
   */
  setOutputs(key, outputs) {
    this.#saved.set(`${this.id}/outputs/${key}`, { outputs });
  }

  /**
   * @param {string} name
   * @param {import("./notebook.js").Bundle} bundle
   */
  addPhoto(name, bundle) {
    this.#saved.set(`${this.id}/photo/${name}`, { bundle });
  }

  /**
   * A picture goes where its name is written. Deleting the name takes it out of the download, and
   * it can be moved to another cell, or brought back by Undo.
   * @param {Part} part
   * @returns {Record<string, import("./notebook.js").Bundle>}
   */
  attachments({ source, original }) {
    /**
     * @param {string} text
     * @param {string} name
     */
    const names = (text, name) =>
      text.includes(`attachment:${name}`) || text.includes(`attachment:${encodeURI(name)}`);
    const prefix = `${this.id}/photo/`;
    const everywhere = [
      ...this.#notebook.cells.flatMap((cell) => Object.entries(cell.attachments ?? {})),
      ...this.#saved
        .keys(prefix)
        .map((key) => [key.slice(prefix.length), this.#saved.get(key)?.bundle]),
    ];
    const own = Object.entries(original.attachments ?? {}).filter(
      ([name]) => names(source, name) || !names(joined(original.source), name),
    );
    return Object.fromEntries([...everywhere.filter(([name]) => names(source, name)), ...own]);
  }

  /** @returns {Notebook} the file as it was opened, but for what has been changed */
  notebook() {
    const kept = this.parts().filter((part) => !part.removed);
    return { ...this.#notebook, cells: kept.map((part) => this.#cell(part)) };
  }

  /** @param {string} key */
  #get(key) {
    return this.#saved.get(`${this.id}/${key}`);
  }

  /**
   * @param {string} key
   * @param {Part["role"]} role
   * @param {NotebookCell} original
   * @returns {Part}
   */
  #part(key, role, original) {
    const edit = this.#get(`cell/${key}`);
    const source = typeof edit?.source === "string" ? edit.source : joined(original.source);
    return { key, role, source, removed: Boolean(edit?.removed), original };
  }

  /**
   * @param {string} id
   * @param {"scratch" | "note"} role
   */
  #newCell(id, role) {
    /** @type {NotebookCell} */
    const cell = { cell_type: "markdown", metadata: {}, source: [] };
    // An id is an error before version 4.5 of the format, and required from then on.
    if ((this.#notebook.nbformat_minor ?? 0) >= 5) cell.id = id;
    if (role === "note") return cell;
    return { ...cell, cell_type: "code", execution_count: null, outputs: [] };
  }

  /** @param {Part} part */
  #cell(part) {
    const cell = { ...part.original };
    if (this.#get(`outputs/${part.key}`)) {
      cell.outputs = this.outputs(part);
      cell.execution_count = null;
    }
    if (part.source === joined(cell.source)) return cell;
    cell.source = lines(part.source);
    if (cell.cell_type !== "markdown") return cell;
    cell.attachments = this.attachments(part);
    if (!Object.keys(cell.attachments).length) delete cell.attachments;
    return cell;
  }
}
