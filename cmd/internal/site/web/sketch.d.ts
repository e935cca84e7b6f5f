// What the drawing page gets from cmd/internal/sketch, whose types explain the fields.

interface SketchPlace {
  holder: string;
  index: number;
}

interface SketchTurn {
  collection: number;
  gap: number;
}

interface SketchObject {
  name: string;
  cell: number;
  slots: string[];
}

interface SketchStore {
  turn: SketchTurn;
  place: SketchPlace;
  target: string;
  new: boolean;
  cell: number;
}

interface Sketch {
  example: string;
  collector: string;
  barrier: boolean;
  objects: SketchObject[];
  roots: string[];
  collections: string[];
  stores: SketchStore[];
  step: number;
}

interface SketchShown extends SketchObject {
  state: string;
  reachable: boolean;
  notes: string[];
}

interface SketchSpace {
  name: string;
  blocks: { name: string; forwarded: boolean; gap: number }[];
}

interface SketchStep {
  kind: string;
  sentence: string;
  subjects: string[];
  collection: number;
  storesDone: number;
  turn: SketchTurn | null;
  roots: string[];
  objects: SketchShown[];
  memory: SketchSpace[];
  dangling: SketchPlace[];
}

interface SketchCollector {
  name: string;
  about: string;
  barrier: string;
  usual: { name: string };
  full: { name: string } | null;
}

interface SketchChoices {
  collectors: SketchCollector[];
  examples: { name: string; title: string; hint: string }[];
  limits: { objects: number; stores: number; collections: number; columns: number; cells: number };
}

/** Something on the board: a root or a slot, an object, or an empty cell. A slot has its object's name too. */
interface SketchSpot {
  place?: SketchPlace;
  name?: string;
  cell?: number;
}
