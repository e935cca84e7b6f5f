// The objects of one pause after some of its steps, and the words for each step.
import { counted, formatAddress, formatCount, formatSize } from "./format.js";

// A step's kind, from heap.StepKind.
const markStep = 0, scanStep = 1, moveStep = 2;

/** An object's colour. */
export const shades = { white: 0, grey: 1, black: 2, freed: 3 };

/** @type {Record<string, string>} */
const chapterOpenings = {
  collection: "begins", sweep: "begins to sweep", compaction: "begins to compact", "back-out": "begins to back out", failure: "fails its check",
};

export class Steps {
  /**
   * @param {Closeup} closeup
   * @param {boolean} counts whether the collector counts references, and does not trace them
   */
  constructor(closeup, counts) {
    this.closeup = closeup;
    this.counts = counts;
    this.count = closeup.steps.length / 3;
    /** Whether the colours mean anything. */
    this.traces = closeup.marked.length > 0 || closeup.steps.some((kind, i) => i % 3 === 0 && kind <= scanStep);
    this.moves = closeup.steps.some((kind, i) => i % 3 === 0 && kind === moveStep);
    this.done = 0;
    this.addresses = closeup.addresses;
    this.colours = new Uint8Array();
    /** Where each object that has moved came from. @type {Map<number, number>} */
    this.origins = new Map();
    this.chapter = closeup.chapters[0].name;
  }

  /** Works out every object's place and colour. @param {number} done steps */
  replay(done) {
    const { steps, addresses, marked, chapters } = this.closeup;
    this.done = done;
    this.addresses = [...addresses];
    this.colours = new Uint8Array(addresses.length);
    this.origins = new Map();
    this.chapter = chapters[0].name;
    for (const object of marked) this.colours[object] = shades.black;
    for (let step = 0, next = 1; step < done; step++) {
      for (; chapters[next]?.step === step; next++) this.beginChapter(chapters[next].name);
      this.apply(steps[3 * step], steps[3 * step + 1], steps[3 * step + 2]);
    }
  }

  /** @param {string} name */
  beginChapter(name) {
    this.chapter = name;
    if (name !== "collection") return;
    // Another collection in the same pause has reached nothing yet.
    this.colours = this.colours.map((colour) => (colour === shades.freed ? colour : shades.white));
    this.origins.clear();
  }

  /**
   * @param {number} kind
   * @param {number} object
   * @param {number} to the address that it moved to
   */
  apply(kind, object, to) {
    if (kind !== moveStep) {
      this.colours[object] = kind === markStep ? shades.grey : kind === scanStep ? shades.black : shades.freed;
      return;
    }
    this.origins.set(object, this.addresses[object]);
    this.addresses[object] = to;
    if (this.chapter === "back-out") this.colours[object] = shades.white;
    else if (this.chapter !== "compaction") this.colours[object] ||= shades.grey;
  }

  /**
   * The step that shows a chapter under way. A scavenge may scan a little more before it undoes its first copy.
   * @param {number} start of the chapter
   * @param {string} name
   */
  firstOf(start, name) {
    const { steps, chapters } = this.closeup, end = chapters.find(({ step }) => step > start)?.step ?? this.count;
    for (let step = start; name === "back-out" && step < end; step++) if (steps[3 * step] === moveStep) return step + 1;
    return start + 1;
  }

  /** The object of the latest step, or at the start that of the first. */
  get current() {
    return this.closeup.steps[3 * Math.max(this.done - 1, 0) + 1] ?? 0;
  }

  /** @param {number} object */
  isFreed(object) {
    return this.colours[object] === shades.freed;
  }

  /** @param {number} object */
  name(object) {
    return `object at ${formatAddress(this.addresses[object])} (${formatSize(this.closeup.sizes[object])})`;
  }

  get story() {
    const { pause, addresses, roots, steps } = this.closeup;
    if (!this.done) {
      return `Pause ${formatCount(pause)} ${chapterOpenings[this.chapter]} with ${counted(addresses.length, "object")} and ${counted(roots.length, "root")}.`;
    }
    const from = formatAddress(this.origins.get(this.current) ?? 0);
    const deeds = [
      "is reached and marked, and waits to be scanned",
      "is scanned: all that it points at has been reached",
      this.chapter === "back-out" ? `is back in its old place, and its copy at ${from} is abandoned` : `is moved here from ${from}`,
      this.counts ? "has a count of zero, and is freed" : "was not reached, and is freed",
    ];
    return `Step ${formatCount(this.done)} of ${formatCount(this.count)}: the ${this.name(this.current)} ${deeds[steps[3 * this.done - 3]]}.`;
  }

  /**
   * The object that has an address in it now, or else the one that had as the steps began, or -1.
   * @param {number} address
   */
  find(address) {
    const { sizes, addresses: first } = this.closeup;
    /** @type {(start: number, object: number) => boolean} */
    const covers = (start, object) => start <= address && address < start + sizes[object];
    const here = this.addresses.findIndex((start, object) => covers(start, object) && !this.isFreed(object));
    return [here, this.addresses.findIndex(covers), first.findIndex(covers)].find((object) => object >= 0) ?? -1;
  }

  /**
   * The unfreed object that starts nearest to an address, at it or on one side, or -1.
   * @param {number} address
   * @param {number} direction 1 or -1
   */
  next(address, direction) {
    let nearest = -1, least = Infinity;
    this.addresses.forEach((start, object) => {
      const distance = (start - address) * direction;
      if (distance < 0 || distance >= least || this.isFreed(object)) return;
      nearest = object;
      least = distance;
    });
    return nearest;
  }

  /** The unfreed objects that point at one. @param {number} object */
  holdersOf(object) {
    return this.closeup.targets.flatMap((targets, holder) => (targets.includes(object) && !this.isFreed(holder) ? [holder] : []));
  }
}
