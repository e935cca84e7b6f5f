// A lesson: predict, run, move a slider, see the answer, and solve the exercises.
//
// The page is drawn from its address. That has the step, the guess, whether the student has tried another setting,
// the exercises solved, the report that the answer has open, and each control that was moved.
import { hashForNextRun } from "../../report/web/address.js";
import { part } from "../../report/web/format.js";
import { showRuns } from "../../report/web/runs.js";
import { ask, pageData } from "./engine.js";
import { Activity } from "./lesson-activity.js";
import { Stage } from "./stage.js";

/** @type {LessonData} */
const lesson = pageData();
const stage = new Stage(part(document, "stage", HTMLElement));
const choices = part(document, "choices", HTMLFieldSetElement);
const radios = [...choices.querySelectorAll("input")];
const commit = part(document, "commit", HTMLButtonElement);
const reveal = part(document, "reveal", HTMLButtonElement);
const stepButtons = [...part(document, "steps", HTMLElement).querySelectorAll("button")];
const panels = [...document.querySelectorAll("section")];
const activities = panels.filter((panel) => panel.matches(".activity"))
  .map((panel, number) => new Activity(panel, number, lesson.controls[number], moveControl));
const knownKeys = ["step", "guess", "tried", "solved", "report", ...activities.flatMap((a) => a.controls.map((c) => c.key))];

let state = new URLSearchParams(location.search);
let lastMoved = ""; // the moves of one control make one entry in the history

const guess = () => radios.find((radio) => radio.value === state.get("guess"));

/** @param {string} step */
function isOpen(step) {
  if (step === "predict") return true;
  return guess() !== undefined && (step !== "answer" || state.has("tried"));
}

/** The step that the address asks for, or else the one that the student has to do first. */
function currentStep() {
  const asked = panels.find((panel) => panel.dataset.step === state.get("step"))?.dataset.step;
  return [asked, "run"].find((step) => step && isOpen(step)) ?? "predict";
}

function currentActivity() {
  return activities.find((activity) => activity.root.dataset.step === currentStep());
}

function addressProblem() {
  const unknown = [...state.keys()].find((key) => !knownKeys.includes(key));
  const step = state.get("step") ?? currentStep();
  if (unknown !== undefined) return `The address has "${unknown}", which means nothing in this lesson.`;
  if (state.has("guess") && !guess()) return `The address has the prediction "${state.get("guess")}", which is not a choice here.`;
  if (step === currentStep()) return "";
  if (!panels.some((panel) => panel.dataset.step === step)) return `This lesson has no step "${step}".`;
  return guess() ? "The answer opens once you have changed a setting." : "First commit to a prediction.";
}

/**
 * @param {string} className
 * @param {boolean} shown
 */
function showPart(className, shown) {
  part(document, className, HTMLElement).hidden = !shown;
}

function draw() {
  const step = currentStep();
  for (const panel of panels) panel.hidden = panel.dataset.step !== step;
  for (const button of stepButtons) {
    const own = button.dataset.step ?? "";
    button.disabled = !isOpen(own);
    button.ariaCurrent = own === step ? "step" : null;
    button.querySelector(".tick")?.toggleAttribute("hidden", !state.getAll("solved").includes(own));
  }
  drawPrediction();
  reveal.disabled = !isOpen("answer");
  showPart("locked", reveal.disabled);
  part(document, "address-problem", HTMLElement).textContent = addressProblem();
  showPart("address-problem", addressProblem() !== "");
  currentActivity()?.setControls(state);
}

function drawPrediction() {
  const chosen = guess();
  if (chosen) chosen.checked = true;
  choices.disabled = chosen !== undefined;
  commit.disabled = !radios.some((radio) => radio.checked);
  showPart("commit", !chosen);
  showPart("committed", chosen !== undefined);
  showPart("right", chosen?.value === lesson.right);
  showPart("wrong", chosen?.value !== lesson.right);
  for (const quote of document.querySelectorAll(".guess")) quote.textContent = `${chosen?.parentElement?.textContent?.trim()}.`;
}

/** Runs what the step calls for. A report that the address names can open under the answer, or before any prediction. */
function run() {
  const activity = currentActivity(), report = state.get("report");
  const query = activity?.query(state) ?? (report === null ? undefined : new URLSearchParams({ report }));
  stage.root.hidden = !query;
  if (!query) return stage.settle();
  query.set("lesson", lesson.name);
  void stage.run((signal) => [ask("lesson", query, signal)], ([outcome], result, gone) => {
    showRuns(result, outcome.reports, gone);
    if (activity) noteOutcome(activity, outcome);
    else stage.root.scrollIntoView();
  });
}

/**
 * @param {Activity} activity
 * @param {LessonOutcome} outcome
 */
function noteOutcome(activity, outcome) {
  activity.show(outcome);
  const number = String(activity.number);
  if (!activity.number && activity.isChanged(state)) state.set("tried", "yes");
  if (outcome.verdict?.solved && !state.getAll("solved").includes(number)) state.append("solved", number);
  history.replaceState(null, "", `?${state}${location.hash}`);
  draw();
}

/**
 * @param {string} key
 * @param {string} value
 */
function moveControl(key, value) {
  state.set(key, value);
  state.set("step", currentStep());
  history[key === lastMoved ? "replaceState" : "pushState"](null, "", `?${state}${hashForNextRun()}`);
  lastMoved = key;
  run();
}

/**
 * @param {string} step
 * @param {URL} [reportLink] opens that report under the step
 */
function goTo(step, reportLink) {
  state.set("step", step);
  state.delete("report");
  reportLink?.searchParams.forEach((value, key) => state.set(key, value));
  history.pushState(null, "", `?${state}${reportLink?.hash ?? ""}`);
  load();
}

/** For a button that goes away with its panel. @param {string} step */
function goOnTo(step) {
  goTo(step);
  panels.find((panel) => !panel.hidden)?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function load() {
  state = new URLSearchParams(location.search);
  lastMoved = "";
  stage.clear();
  draw();
  run();
}

choices.addEventListener("change", drawPrediction);
commit.addEventListener("click", () => {
  state.set("guess", radios.find((radio) => radio.checked)?.value ?? "");
  goOnTo("run");
});
reveal.addEventListener("click", () => goOnTo("answer"));
part(document, "practise", HTMLButtonElement).addEventListener("click", () => goOnTo("1"));
for (const button of stepButtons) button.addEventListener("click", () => goTo(button.dataset.step ?? ""));
for (const link of document.querySelectorAll("a")) {
  if (!link.search.startsWith("?report=")) continue;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    goTo("answer", new URL(link.href));
  });
}
// Figures of other settings must not stand beside the controls once a run is refused or cancelled.
new MutationObserver(() => stage.result.querySelector(".run") || currentActivity()?.show()).observe(stage.result, { childList: true });
addEventListener("popstate", () => {
  if (String(new URLSearchParams(location.search)) !== String(state)) load(); // else only the report's part has changed
});
load();
