// The page into which a log is dropped. It shows the report, and then hands over to the model.
import { counted, formatCount, formatTime, part } from "../../report/web/format.js";
import { showRuns } from "../../report/web/runs.js";
import { ask } from "./engine.js";
import { address, goTo, runKeys, settingKeys, stateOf, unknownKeysWarning } from "./log-address.js";
import { onFiles, pack } from "./log-files.js";
import { WhatIf } from "./log-model.js";
import { Stage } from "./stage.js";

/** A log that the page holds, with the models that have been fitted to its runs. */
class Log {
  /** @param {(signal: AbortSignal) => Promise<PackedLog | Refusal>} load */
  constructor(load) {
    this.load = load;
    /** @type {PackedLog | undefined} */
    this.packed = undefined;
    /** @type {Map<string, Fitted>} */
    this.models = new Map();
  }

  /**
   * @param {string} operation
   * @param {URLSearchParams} runs
   * @param {AbortSignal} signal
   */
  async ask(operation, runs, signal) {
    const packed = this.packed ?? (await this.load(signal));
    if ("refused" in packed) return packed;
    this.packed = packed;
    return ask(operation, new URLSearchParams([...runs, ...packed.query]), signal, packed.body);
  }

  /**
   * @param {string} run
   * @param {AbortSignal} signal
   */
  async fit(run, signal) {
    const answer = this.models.get(run) ?? (await this.ask("log-fit", new URLSearchParams({ run }), signal));
    if (!("refused" in answer)) this.models.set(run, answer);
    return answer;
  }
}

/** @param {string} name */
const find = (name) => part(document, name, HTMLElement);
const reading = new Stage(find("reading"));
const whatIf = new WhatIf(find("what-if"), showReports);
const chosenRun = part(document, "chosen-run", HTMLSelectElement), besideRun = part(document, "beside-run", HTMLSelectElement);

const example = new Log(async (signal) => {
  const answer = await ask("log-example", new URLSearchParams(), signal);
  if ("refused" in answer) return answer;
  find("example-command").textContent = answer.command;
  return pack([new File([answer.text], answer.name)]);
});

/** The user's own log, and the log and the runs that are on show or being read. */
let /** @type {Log | undefined} */ own, /** @type {Log | undefined} */ shownLog, shownRuns = "";
let view = new AbortController();

/** @param {ReportData[]} reports */
function showReports(reports) {
  view.abort();
  view = new AbortController();
  if (reports.length) showRuns(find("log-report"), reports, view.signal);
  else find("log-report").replaceChildren();
}

/**
 * @param {LoggedRun} run
 * @param {number} index
 */
function runOption({ files, started, collector, pauses, elapsedNs }, index) {
  const facts = [files[0], started.slice(0, 19).replace("T", " "), collector, `${counted(pauses, "pause")} in ${formatTime(elapsedNs)}`];
  return new Option(`${index + 1}: ${facts.filter(Boolean).join(", ")}`, String(index + 1));
}

/**
 * @param {Log} log
 * @param {URLSearchParams} chosen
 * @param {ReadLogs} answer
 */
function showLog(log, chosen, { runs, reports }) {
  const run = String(Number(chosen.get("run")) || 1);
  chosenRun.replaceChildren(...runs.map(runOption));
  besideRun.replaceChildren(new Option("its model", ""), ...runs.map(runOption));
  chosenRun.value = run;
  besideRun.value = chosen.get("beside") ?? "";
  find("run-choice").hidden = runs.length < 2;
  find("log-title").textContent = runs.length < 2 ? reports[0].title : `The log holds ${formatCount(runs.length)} runs`;
  find("log-is-simulated").hidden = log !== example;
  showReports(reports);
  if (reports.length === 1) whatIf.start(reports[0], (signal) => log.fit(run, signal));
}

/** Brings the page to the state in the address. */
function follow() {
  const log = stateOf(["example"]).has("example") ? example : own, runs = stateOf(runKeys);
  find("log-wanted").hidden = Boolean(log) || !String(stateOf([...runKeys, ...settingKeys]));
  find("unknown-keys").textContent = unknownKeysWarning();
  find("unknown-keys").hidden = !unknownKeysWarning();
  if (log === shownLog && String(runs) === shownRuns) return whatIf.follow();
  if (log !== shownLog) {
    find("run-choice").hidden = true;
    find("log-is-simulated").hidden = true;
    find("log-title").textContent = "Drop a log on this page, or choose one";
  }
  shownLog = log;
  shownRuns = String(runs);
  document.body.classList.toggle("has-log", Boolean(log));
  find("log-title").hidden = !log;
  whatIf.stop();
  showReports([]);
  reading.clear();
  if (log) reading.run((signal) => [log.ask("log-read", runs, signal)], ([answer]) => showLog(log, runs, answer), "Reading the log…");
}

onFiles((files) => {
  own = new Log(() => pack(files));
  // Settings that came with the address were waiting for this log. Any others were for the one before.
  if (shownLog) goTo(new URLSearchParams());
  else follow();
});
find("try-example").addEventListener("click", () => goTo(new URLSearchParams({ example: "1" })));
find("run-choice").addEventListener("change", () => {
  const state = new URLSearchParams({ run: chosenRun.value });
  if (besideRun.value) state.set("beside", besideRun.value);
  goTo(state);
});
address.addEventListener("change", follow);
follow();
