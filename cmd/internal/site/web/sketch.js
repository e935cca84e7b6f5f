// The drawing page. The address is the state: each change runs the whole sketch again, and the page shows one of its steps.
import { clamp, part } from "../../report/web/format.js";
import { ask } from "./engine.js";
import { Board } from "./sketch-board.js";
import { Editor } from "./sketch-editor.js";
import { Impossible, addressOf, choices } from "./sketch-edits.js";
import { showLegend, showMemory, showProgram } from "./sketch-facts.js";

const playInterval = 1500; // milliseconds

const view = part(document, "sketch", HTMLElement);
const refusal = part(document, "refusal", HTMLElement);
const exampleChoice = part(document, "example", HTMLSelectElement);
const collectorChoice = part(document, "collector", HTMLSelectElement);
const barrierChoice = part(document, "barrier", HTMLInputElement);
const playButton = part(view, "play", HTMLButtonElement);
const scrub = part(view, "scrub", HTMLInputElement);
const board = new Board(part(view, "board", HTMLElement));
const editor = new Editor(board, change, stopPlaying);

/** @type {{sketch: Sketch, steps: SketchStep[]} | undefined} */
let run;
/** The link that opened the page, or the example chosen since. */
let startAddress = location.search || "?";
let player = 0;
let work = Promise.resolve();
let waitingTasks = 0;

/** Tasks take turns, so that each starts from the answer to the one before. @param {() => void | Promise<void>} task */
function enqueue(task) {
  waitingTasks++;
  view.ariaBusy = "true";
  work = work.then(task).catch(reportError).finally(() => {
    waitingTasks--;
    view.ariaBusy = String(waitingTasks > 0);
  });
}

/** Runs an address, and reports whether that worked. @param {string} address */
async function load(address) {
  stopPlaying();
  const answer = await ask("sketch", new URLSearchParams(address), new AbortController().signal);
  const refused = "refused" in answer;
  part(document, "loading", HTMLElement).hidden = true;
  refusal.hidden = !refused;
  if (refused) refusal.textContent = answer.refused.replace(/^./, (/** @type {string} */ first) => first.toUpperCase());
  else run = answer;
  return !refused;
}

async function openAddress() {
  run = undefined;
  await load(location.search);
  showRun();
}

/** @param {string} address */
function startFrom(address) {
  startAddress = address;
  enqueue(() => {
    history.pushState(null, "", address);
    return openAddress();
  });
}

/** @param {(sketch: Sketch, step: SketchStep) => void} edit */
function change(edit) {
  enqueue(async () => {
    if (!run) return;
    const before = run;
    const next = structuredClone(before.sketch);
    try {
      edit(next, before.steps[next.step]);
    } catch (error) {
      if (error instanceof Impossible) return editor.complain(error.message);
      throw error;
    }
    const loaded = await load(addressOf(next));
    if (loaded) {
      run.sketch.step = stepAfterChange(before, run);
      history.pushState(null, "", addressOf(run.sketch));
    }
    showRun();
  });
}

/**
 * The step that shows best what a change has done.
 * @param {{sketch: Sketch, steps: SketchStep[]}} before
 * @param {{sketch: Sketch, steps: SketchStep[]}} after
 */
function stepAfterChange({ sketch: old, steps: oldSteps }, { sketch, steps }) {
  const { storesDone } = oldSteps[old.step];
  const stepOfStore = (/** @type {number} */ index) => steps.findIndex((step) => step.storesDone > index);
  let wanted = old.step;
  if (sketch.collector !== old.collector) wanted = 0;
  else if (sketch.stores.length > old.stores.length) wanted = stepOfStore(storesDone);
  else if (sketch.barrier !== old.barrier && storesDone > 0) wanted = stepOfStore(0);
  return wanted < 0 || wanted >= steps.length ? steps.length - 1 : wanted;
}

function showRun() {
  view.hidden = !run;
  collectorChoice.disabled = !run;
  exampleChoice.value = run?.sketch.example ?? "";
  const collector = choices.collectors.find(({ name }) => name === run?.sketch.collector);
  part(document, "barrier-choice", HTMLElement).hidden = !collector?.barrier;
  if (!run || !collector) return;
  const { sketch, steps } = run;
  if (sketch.step >= steps.length) {
    refusal.textContent = `The address asks for step ${sketch.step}, and this run ends at step ${steps.length - 1}.`;
    refusal.hidden = false;
    sketch.step = steps.length - 1;
  }
  collectorChoice.value = collector.name;
  barrierChoice.checked = sketch.barrier;
  part(document, "barrier-name", HTMLElement).textContent = `Write barrier (${collector.barrier})`;
  part(view, "collector-name", HTMLElement).textContent = `About ${collector.name}`;
  part(view, "collector-about", HTMLElement).textContent = collector.about;
  part(view, "task", HTMLElement).textContent = choices.examples.find(({ name }) => name === sketch.example)?.hint ?? "";
  scrub.max = String(steps.length - 1);
  showLegend(steps);
  showProgram(sketch, steps, collector, (step) => moveTo(() => step), change);
  showStep(run);
}

/** @param {{sketch: Sketch, steps: SketchStep[]}} shown */
function showStep({ sketch, steps }) {
  const step = steps[sketch.step];
  const last = steps.length - 1;
  view.dataset.kind = step.kind;
  view.classList.toggle("program-runs", Boolean(step.turn));
  scrub.value = String(sketch.step);
  // A disabled button would lose the focus.
  part(view, "back", HTMLElement).ariaDisabled = String(sketch.step === 0);
  part(view, "next", HTMLElement).ariaDisabled = String(sketch.step === last);
  part(view, "step-number", HTMLElement).textContent = `Step ${sketch.step} of ${last}`;
  part(view, "sentence", HTMLElement).textContent = step.sentence;
  board.show(sketch, step);
  editor.unpick();
  showMemory(step);
  if (sketch.step === last || step.kind === "loss") stopPlaying();
}

/** @param {(step: number, last: number) => number} choose */
function goTo(choose) {
  enqueue(() => {
    if (!run) return;
    const last = run.steps.length - 1;
    run.sketch.step = clamp(choose(run.sketch.step, last), 0, last);
    refusal.hidden = true;
    showStep(run);
    try {
      history.replaceState(null, "", addressOf(run.sketch));
    } catch {
      // Some browsers limit how often the address may change. A later step will set it.
    }
  });
}

/** Goes to a step at the student's wish. @param {(step: number) => number} choose */
function moveTo(choose) {
  stopPlaying();
  goTo(choose);
}

function stopPlaying() {
  clearInterval(player);
  player = 0;
  playButton.textContent = "Play";
}

playButton.addEventListener("click", () => {
  if (player) return stopPlaying();
  playButton.textContent = "Pause";
  player = setInterval(() => goTo((step) => step + 1), playInterval);
  goTo((step, last) => step === last ? 0 : step + 1);
});
part(view, "back", HTMLElement).addEventListener("click", () => moveTo((step) => step - 1));
part(view, "next", HTMLElement).addEventListener("click", () => moveTo((step) => step + 1));
scrub.addEventListener("input", () => {
  const wanted = scrub.valueAsNumber;
  moveTo(() => wanted);
});
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isTaken = event.defaultPrevented || event.altKey || event.metaKey || event.target === scrub || event.target instanceof HTMLSelectElement;
  if (by && !isTaken) moveTo((step) => step + by);
});

const noExample = new Option("Choose…", "");
noExample.disabled = true;
exampleChoice.append(noExample, ...choices.examples.map(({ name, title }) => new Option(title, name)));
exampleChoice.addEventListener("change", () => startFrom(`?example=${exampleChoice.value}`));
part(document, "reset", HTMLElement).addEventListener("click", () => startFrom(startAddress));
collectorChoice.append(...choices.collectors.map(({ name }) => new Option(name)));
collectorChoice.addEventListener("change", () => {
  const collector = collectorChoice.value;
  change((sketch) => Object.assign(sketch, { collector }));
});
barrierChoice.addEventListener("change", () => {
  const barrier = barrierChoice.checked;
  change((sketch) => Object.assign(sketch, { barrier }));
});
addEventListener("popstate", () => enqueue(openAddress));
enqueue(openAddress);
