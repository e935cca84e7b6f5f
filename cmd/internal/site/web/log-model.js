// The part of the log's page that fits a model, and runs it beside the log under other settings.
import { element, part, stamp, tableRow } from "../../report/web/format.js";
import { ask } from "./engine.js";
import { settingKeys, stateOf } from "./log-address.js";
import { Controls } from "./log-controls.js";
import { Stage } from "./stage.js";

const fittingText = "Fitting a model to the log, by simulating it many times. That can take a few minutes.";

/** A stage that tells of its refusals. */
class WatchedStage extends Stage {
  /**
   * @param {HTMLElement} root
   * @param {() => void} refused
   */
  constructor(root, refused) {
    super(root);
    this.refused = refused;
  }

  /** @param {string} reason */
  refuse(reason) {
    super.refuse(reason);
    this.refused();
  }
}

export class WhatIf {
  /**
   * @param {HTMLElement} root
   * @param {(reports: ReportData[]) => void} showReports
   */
  constructor(root, showReports) {
    this.root = root;
    this.showReports = showReports;
    this.controls = new Controls(root);
    this.fitting = new Stage(this.find("fitting"));
    // A run of other settings must not stay on show when the one that was asked for is refused or cancelled.
    this.modelling = new WatchedStage(this.find("modelling"), () => this.showAlone());
    this.ranging = new Stage(this.find("ranging"));
    /** @type {{logged: ReportData, fitted: Fitted} | undefined} */
    this.ready = undefined;
    /** The settings that are on show or being run, and whether a model's run is on show. */
    this.settings = "";
    this.compares = false;
  }

  /** @param {string} name */
  find(name) {
    return part(this.root, name, HTMLElement);
  }

  stop() {
    for (const stage of [this.fitting, this.modelling, this.ranging]) stage.clear();
    this.ready = undefined;
    this.settings = "";
    this.compares = false;
    this.root.hidden = true;
    this.find("fitted").hidden = true;
  }

  /**
   * @param {ReportData} logged is on show already
   * @param {(signal: AbortSignal) => Promise<Fitted | Refusal>} fit
   */
  start(logged, fit) {
    this.root.hidden = false;
    this.fitting.run((signal) => [this.timed(fit(signal))], ([fitted], result) => {
      if (fitted.unfit) return result.replaceChildren(element("p", "unfit", `There are no sliders, because ${fitted.unfit}.`));
      this.showFit(fitted);
      this.ready = { logged, fitted };
      this.follow();
    }, fittingText);
  }

  /**
   * Counts the seconds that a fit takes, as a sign of life. A spinner would take CPU time from it.
   * @param {Promise<Fitted | Refusal>} fitting
   */
  timed(fitting) {
    const { dataset } = part(this.fitting.root, "status", HTMLElement), start = performance.now();
    dataset.waited = "";
    const timer = setInterval(() => (dataset.waited = `${Math.round((performance.now() - start) / 1000)} s`), 1000);
    return fitting.finally(() => clearInterval(timer));
  }

  /** @param {Fitted} fitted */
  showFit({ table, unknowns, flaw, model, file, command }) {
    this.find("fitted").hidden = false;
    this.find("poor-fit").hidden = !flaw;
    this.find("poor-fit").textContent = `The fit is poor: ${flaw}.`;
    this.find("fit-table").replaceChildren(...table.map((row) => tableRow(row.name, row.real, row.simulated, row.difference)));
    this.find("unknowns").replaceChildren(...unknowns.map(({ what, settle }) =>
      element("li", "", element("b", "", "Not known: "), `${what}.`, settle && ` To settle it, give sim fit one more log: ${settle}.`)));
    const link = part(this.root, "model-file", HTMLAnchorElement);
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([model.yaml], { type: "application/yaml" }));
    link.download = file;
    link.textContent = `Download the model as ${file}`;
    this.find("model-command").textContent = command;
  }

  /** Shows the model under the settings in the address, or the log alone if it has none. */
  follow() {
    if (!this.ready) return;
    const { logged, fitted } = this.ready, settings = stateOf(settingKeys);
    this.controls.show(fitted, settings);
    this.find("move-hint").hidden = String(settings) !== "";
    if (String(settings) === this.settings) return;
    this.settings = String(settings);
    this.modelling.clear();
    this.ranging.clear();
    if (!this.settings) return this.showAlone();
    const body = new Blob([JSON.stringify(fitted.model)]);
    this.modelling.run((signal) => [ask("log-model", settings, signal, body)], ([simulated]) => {
      this.compares = true;
      this.showReports([{ ...logged, name: "the log" }, simulated]);
      const showRanges = (/** @type {any[]} */ [ranges], /** @type {HTMLElement} */ result) => fillRanges(result, fitted, ranges);
      this.ranging.run((signal) => [ask("log-ranges", settings, signal, body)], showRanges, "Working out the ranges…");
    }, "Running the model…");
  }

  showAlone() {
    if (this.ready && this.compares) this.showReports([this.ready.logged]);
    this.compares = false;
  }
}

/** A narrow table may break a range only before its bracket. @param {string} range */
function wrappable(range) {
  return range.replace(/ (?!\()/g, "\u00a0");
}

/**
 * @param {HTMLElement} root
 * @param {Fitted} fitted
 * @param {PredictedRanges} ranges
 */
function fillRanges(root, { table }, { figures, outcome, models, outOfMemory }) {
  root.replaceChildren();
  if (outOfMemory) root.append(element("p", "alert", `With these settings the program ${outcome}.`));
  if (outOfMemory === models) return;
  root.append(stamp("ranges-template"));
  const rows = figures.map(({ name, range }) => tableRow(name, table.find((row) => row.name === name)?.real ?? "0", wrappable(range)));
  part(root, "ranges", HTMLElement).append(...rows);
  const spread = models > 1 ? `${models} models that all fit the log, and ` : "";
  part(root, "ranges-hint", HTMLElement).textContent = `A range covers ${spread}the usual error of a prediction. Trust it more than the single run below.`;
}
