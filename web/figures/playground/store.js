/** What a playground remembers: its scenes, the way back, the view, and the reader's choices. */

import { largest } from "../../maths/linalg.js";
import { measured } from "./cluster.js";
import { Memory } from "./memory.js";
import { fromPlain, MAX_SIZE, same, toPlain } from "./scene.js";
import { playgrounds } from "./share.js";
import { givenEntries, isEdited, openedEntry, reread } from "./shelf.js";
import { sweeps } from "./sweeps.js";
import { frameFor, isLostIn, probeFor, widened } from "./view.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./shelf.js").Entry} Entry */
/** @typedef {{scene: Scene, entry: Entry, table: Pick<Entry, "home" | "reading" | "aside">}} Step */

const UNDO_STEPS = 100;
const AS_LEFT = "This scene is as you left it. Reset returns to its start.";

export class Store {
  /** @type {Step[]} */
  past = [];
  /** @type {number[][]} see `resized` in cluster.js */
  pattern = [];
  /** @type {import("../../kit/dragging.js").Grip} */
  grip = { hovered: null, chosen: null, dragging: false };
  /** @type {"move" | "relabel" | "delete" | number} a number adds points of that class */
  tool = "move";
  /** A message that lasts until the next change. */
  notice = "";
  /** Whether the reader has changed anything, and so needs no more hints. */
  touched = false;
  /** Called just before a change is sent to Python; returns other traits to send with it. */
  alsoSave = () => ({});
  /** @type {{key: string, plot: object, intervals: [number, number][]} | null} what is framed */
  #visible = null;

  /** @param {import("../../kit/figure.js").Figure} figure */
  constructor(figure) {
    this.figure = figure;
    /** @type {Set<string>} */
    this.controls = new Set(figure.get("_controls"));
    const offered = this.controls.has("scenes") ? figure.get("_scenes") : {};
    const { entries, first } = givenEntries(figure.get("_scene"), offered);
    this.entries = entries;
    const remembers = this.controls.has("remember") && !figure.hasKernel;
    this.memory = remembers ? new Memory(playgrounds().indexOf(figure.root), first) : null;
    const recalled = this.memory?.recall(entries);

    this.entry = entries.find(({ id }) => id === recalled?.current) ?? first;
    /** What is drawn, which during a gesture is ahead of what is `kept`. */
    this.scene = this.entry.work;
    this.kept = this.#step();
    this.frame = frameFor(this.entry.home);
    this.probe = probeFor(this.frame);
    this.#show(this.scene);
    if (isEdited(this.entry)) this.notice = AS_LEFT;
    if (recalled?.damaged)
      this.notice = "Some work kept in this browser is damaged, and is left out.";

    /** With every control there, the reader chooses which views to see. */
    this.choosesViews = ["regions", "losses", "probe", "scenes"].every((c) => this.controls.has(c));
    this.shows = {
      regions: this.controls.has("regions"),
      losses: this.controls.has("losses"),
      probe: this.controls.has("probe") && !this.choosesViews,
      influence: false,
      ...(this.choosesViews && recalled?.shows),
    };

    this.memory?.watch((id) => this.#follow(id), figure.signal);
    // Python in the page must find what is drawn, though the reader has not yet touched it.
    if (this.scene !== first.home) this.#save();

    const continuesSweep = sweeps(figure.signal);
    /** @type {Scene | null} */
    let fromPython = null;
    figure.watch(["_scene"], () => {
      const scene = fromPlain(figure.get("_scene"));
      if (same(scene, this.kept.scene)) return;
      const continues = continuesSweep() && this.kept.scene === fromPython;
      fromPython = scene;
      this.#show(scene);
      this.#keep(!continues);
    });
  }

  /** @param {Scene} scene one step of a gesture, which `commit` ends */
  change(scene) {
    const next = measured(scene);
    if (!(Math.max(largest(next.x), largest(next.y), next.distance) <= MAX_SIZE)) return;
    this.scene = next;
    this.notice = "";
    this.touched = true;
    this.figure.redraw();
  }

  /** @param {Scene} [scene] make this, or the gesture so far, one step of the history */
  commit(scene) {
    if (scene) this.change(scene);
    // When the one far point has gone, the rest should not be left as a speck.
    const frame = frameFor(this.scene);
    if (this.scene.x.length >= 10 && isLostIn(frame, this.frame)) this.#reframe(frame);
    if (this.entry === this.kept.entry && same(this.scene, this.kept.scene)) {
      this.scene = this.kept.scene;
      return;
    }
    this.#keep(true);
    this.#save();
  }

  reset() {
    this.#load(this.entry, this.entry.home);
  }

  /** @param {Entry} entry to go to, as the reader left it */
  choose(entry) {
    const edited = isEdited(entry);
    // Whoever compares a model on one of the book's scenes wants it on the next one too.
    const { compare } = edited || entry.opened ? entry.work : this.scene;
    this.#load(entry, { ...entry.work, compare });
    if (edited) this.notice = AS_LEFT;
  }

  /**
   * Show a scene that the reader has brought, under its own name in the menu. If it is there
   * already, their work on it comes back.
   * @param {Scene} scene
   * @param {string} title
   * @param {Pick<Entry, "text" | "reading">} table if it comes from one
   */
  open(scene, title, table = {}) {
    const home = measured(scene);
    const known =
      this.entries.find(({ text }) => text && text === table.text) ??
      this.entries.find((entry) => entry.opened && !entry.text && same(entry.home, home));
    const entry = known ?? openedEntry(home, title, this.entries);
    if (!entry.text && table.text) {
      Object.assign(entry, table);
      this.memory?.keep(entry);
      if (entry === this.entry) this.kept = this.#step();
    }
    this.choose(entry);
  }

  /**
   * Draw the table that is showing another way, as one step of the history.
   * @type {(scene: Scene, reading: object) => void}
   */
  reread(scene, reading) {
    Object.assign(this.entry, reread(this.entry, measured(scene), reading));
    this.#show(this.entry.work, true);
    this.#keep(true);
    this.#save();
  }

  /** @param {Scene} scene */
  findOpened(scene) {
    return this.entries.find(({ opened, home }) => opened && same(home, scene));
  }

  /** Take the scene that is showing out of the menu. */
  close() {
    const gone = this.entry;
    this.entries.splice(this.entries.indexOf(gone), 1);
    this.memory?.forget(gone);
    this.choose(this.entries[0]);
    this.notice = `${gone.title} has left the menu. Undo brings it back.`;
  }

  undo() {
    const before = this.past.pop();
    if (!before) return;
    this.#show(before.scene, before.entry !== this.entry || before.table.home !== this.entry.home);
    this.entry = Object.assign(before.entry, before.table);
    this.#keep(false);
    this.#save();
  }

  /** @type {(view: keyof Store["shows"], shown: boolean) => void} */
  setView(view, shown) {
    this.shows[view] = shown;
    this.grip.chosen = this.grip.hovered = null;
    this.#keepPlace();
    this.figure.redraw();
  }

  /**
   * What the plot should show: the frame, widened only if a point would fall outside the plot.
   * @param {import("../../kit/plot.js").Plot} plot
   */
  view(plot) {
    const framed = { ...this.frame, names: this.scene.axisNames };
    const key = JSON.stringify([framed, plot.room()]);
    if (this.#visible?.key !== key || this.#visible.plot !== plot) {
      plot.layout(framed);
      this.#visible = { key, plot, intervals: [plot.x.domain, plot.y.domain] };
    }
    const { intervals } = this.#visible;
    const [x, y] = [this.scene.x, this.scene.y].map((values, j) => widened(intervals[j], values));
    return x === intervals[0] && y === intervals[1] ? framed : { ...framed, x, y };
  }

  /** @type {(entry: Entry, scene: Scene) => void} */
  #load(entry, scene) {
    this.entry = entry;
    this.#show(scene, true);
    this.commit();
  }

  /** @type {(scene: Scene, afresh?: boolean) => void} */
  #show(scene, afresh = false) {
    const frame = frameFor(scene);
    const other = scene.axisNames.join() !== this.scene.axisNames.join();
    if (afresh || other || isLostIn(frame, this.frame)) this.#reframe(frame);
    if (afresh) this.pattern = [];
    if (scene.x.length !== this.scene.x.length) this.grip.chosen = this.grip.hovered = null;
    if (typeof this.tool === "number" && this.tool >= scene.classes.length) this.tool = "move";
    this.scene = scene;
    this.notice = "";
    this.figure.redraw();
  }

  /** @param {import("./view.js").Frame} frame */
  #reframe(frame) {
    this.frame = frame;
    this.probe = probeFor(frame);
  }

  /** @param {boolean} asStep whether Undo should stop at what was kept before */
  #keep(asStep) {
    const { scene, entry } = this;
    if (asStep) this.past = [...this.past.slice(1 - UNDO_STEPS), this.kept];
    this.kept = this.#step();
    entry.work = scene;
    if (!this.entries.includes(entry)) this.entries.push(entry);
    this.memory?.keep(entry);
    this.#keepPlace();
  }

  #keepPlace() {
    this.memory?.keepPlace({ current: this.entry.id, shows: this.shows });
  }

  /** @returns {Step} */
  #step() {
    const { scene, entry } = this;
    return {
      scene,
      entry,
      table: { home: entry.home, reading: entry.reading, aside: entry.aside },
    };
  }

  /** @param {string} id of a scene that another tab has changed, added or removed */
  #follow(id) {
    this.memory?.refresh(this.entries, id);
    // Undo here must not wipe what was done there.
    this.past = this.past.filter(({ entry }) => entry.id !== id);
    if (id === this.entry.id) {
      const removed = !this.entries.includes(this.entry);
      if (removed) {
        this.past.push(this.kept);
        this.entry = this.entries[0];
      }
      this.#show(this.entry.work, removed || !same(this.entry.home, this.kept.table.home));
      this.kept = this.#step();
      this.#save();
    }
    this.figure.redraw();
  }

  #save() {
    const more = this.figure.hasKernel && this.alsoSave();
    this.figure.save({ _scene: toPlain(this.scene), ...more });
  }
}
