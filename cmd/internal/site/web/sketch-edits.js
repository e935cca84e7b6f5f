// Changes to a sketch, and its address. At the first step a change alters the drawing. Later it is a store of the program's.
import { pageData } from "./engine.js";

/** @type {SketchChoices} */
export const choices = pageData();
const { limits } = choices;

/** A change that cannot be made. Its message is for the student. */
export class Impossible extends Error {}

/** @param {SketchPlace} place */
export function placeName({ holder, index }) {
  return holder ? `${holder}.${index + 1}` : `root${index + 1}`;
}

/** @param {SketchStore} store */
export function storeName(store) {
  return `${placeName(store.place)} = ${store.new ? "new " : ""}${store.target || "null"}`;
}

/** Writes what address.go reads. No character in it needs escaping. @param {Sketch} sketch */
export function addressOf(sketch) {
  const pointer = (/** @type {string} */ name) => name || "-";
  const stores = sketch.stores.map(({ turn, place, target, new: isNew, cell }) =>
    `${turn.collection}.${turn.gap}:${placeName(place)}:${isNew ? `${target}@${cell}` : pointer(target)}`);
  const parts = [
    `collector=${sketch.collector}`,
    `barrier=${sketch.barrier ? "on" : "off"}`,
    `roots=${sketch.roots.map(pointer)}`,
    `objects=${sketch.objects.map(({ name, cell, slots }) => `${name}@${cell}:${slots.map(pointer).join("")}`)}`,
    `collections=${sketch.collections}`,
    `stores=${stores}`,
    `step=${sketch.step}`,
  ];
  if (sketch.example) parts.unshift(`example=${sketch.example}`);
  return `?${parts.join("&")}`;
}

/** Every object that has a cell at some step. @param {Sketch} sketch */
export function allObjects(sketch) {
  const made = sketch.stores.filter((store) => store.new).map(({ target, cell }) => ({ name: target, cell }));
  return [...sketch.objects, ...made];
}

/**
 * Says why the program cannot use an object at a step, or gives "". It needs no object to use a root or null.
 * @param {SketchStep} step
 * @param {string} name
 */
export function obstacle(step, name) {
  if (step.kind === "drawing") return "";
  if (step.kind === "crash") return "The run has ended. Go back to change it.";
  if (!step.turn) return "The collector is at work, so the program cannot store now.";
  if (name && !step.objects.find((object) => object.name === name)?.reachable) return `The program has no way to reach ${name}.`;
  return "";
}

/** @param {Sketch} sketch */
function unusedName(sketch) {
  const used = allObjects(sketch).map(({ name }) => name);
  const name = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => !used.includes(letter));
  if (!name || used.length >= limits.objects) throw new Impossible(`There can be at most ${limits.objects} objects.`);
  return name;
}

/**
 * @param {Sketch} sketch
 * @param {number} cell
 */
export function addObject(sketch, cell) {
  const name = unusedName(sketch);
  sketch.objects.push({ name, cell, slots: ["", ""] });
  return name;
}

/**
 * Points a place at an object, at null, or at a new object in a cell.
 * @param {Sketch} sketch
 * @param {SketchStep} step
 * @param {SketchPlace} place
 * @param {SketchSpot} to
 */
export function point(sketch, step, place, { name = "", cell }) {
  const problem = obstacle(step, place.holder) || obstacle(step, name);
  if (problem) throw new Impossible(problem);
  if (step.turn) {
    if (sketch.stores.length >= limits.stores) throw new Impossible(`There can be at most ${limits.stores} stores.`);
    const isNew = cell !== undefined;
    const store = { turn: step.turn, place, target: isNew ? unusedName(sketch) : name, new: isNew, cell: cell ?? 0 };
    sketch.stores.splice(step.storesDone, 0, store);
    return;
  }
  if (name && !sketch.objects.some((object) => object.name === name)) throw new Impossible(`The drawing has no object ${name}.`);
  const slots = sketch.objects.find((object) => object.name === place.holder)?.slots ?? sketch.roots;
  slots[place.index] = cell === undefined ? name : addObject(sketch, cell);
}

/**
 * @param {Sketch} sketch
 * @param {string} name
 * @param {number} cell
 */
export function moveObject(sketch, name, cell) {
  const moved = sketch.objects.find((object) => object.name === name) ?? sketch.stores.find((store) => store.new && store.target === name);
  if (moved) moved.cell = cell;
}

/**
 * Removes an object, with the pointers to it and the stores that name it.
 * @param {Sketch} sketch
 * @param {string} name
 */
export function removeObject(sketch, name) {
  const without = (/** @type {string[]} */ pointers) => pointers.map((target) => target === name ? "" : target);
  sketch.roots = without(sketch.roots);
  sketch.objects = sketch.objects.filter((object) => object.name !== name).map((object) => ({ ...object, slots: without(object.slots) }));
  removeStores(sketch, (store) => store.place.holder === name || store.target === name);
}

/**
 * Removes some stores, and the objects that they made.
 * @param {Sketch} sketch
 * @param {(store: SketchStore, index: number) => boolean} unwanted
 */
export function removeStores(sketch, unwanted) {
  const removed = sketch.stores.filter(unwanted);
  sketch.stores = sketch.stores.filter((store) => !removed.includes(store));
  for (const store of removed) {
    if (store.new) removeObject(sketch, store.target);
  }
}

/** @param {Sketch} sketch */
export function removeLastCollection(sketch) {
  const last = sketch.collections.length;
  sketch.collections.pop();
  removeStores(sketch, ({ turn }) => turn.collection > last || turn.collection === last && turn.gap > 0);
}
