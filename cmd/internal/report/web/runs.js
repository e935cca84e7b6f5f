// The way in for every page that shows runs. The part of the address after # belongs to it.
import { element } from "./format.js";
import { Address, sidePrefixes } from "./address.js";
import { scalesOf } from "./scales.js";
import { RunView } from "./view.js";
import { showComparison } from "./comparison.js";

/**
 * The runs that were last shown, and the state that each was left in.
 * @type {{runs: string[], address: Address} | undefined}
 */
let lastShown;

/**
 * Gives a run an empty list for each that it lacks, and drops the parts that have nothing to draw.
 * @param {ReportData} data
 * @returns {ReportData}
 */
function completed(data) {
  const lists = /** @type {const} */ (["warnings", "notes", "pauses", "threads", "phases", "percentiles"]);
  return {
    ...data,
    ...Object.fromEntries(lists.map((name) => [name, data[name] ?? []])),
    map: data.map?.frames?.length && data.map.addresses?.length ? data.map : null,
    closeups: (data.closeups ?? []).filter((closeup) => closeup.addresses?.length),
    charts: (data.charts ?? []).filter((chart) => chart.points?.length),
  };
}

/** @param {ReportData} data */
function identityOf({ command, summary }) {
  return JSON.stringify([command, summary]);
}

/**
 * A place that was chosen in one run must not hide the failure of the next. One that a link names is kept.
 * @param {Address} address
 * @param {ReportData[]} runs
 */
function forgetStalePlaces(address, runs) {
  for (const [side, data] of runs.entries()) {
    const state = address.read(side);
    const leftOver = lastShown && JSON.stringify(lastShown.address.read(side)) === JSON.stringify(state);
    if (data.failure && leftOver && lastShown?.runs[side] !== identityOf(data)) address.write(side, { colour: state.colour });
  }
  lastShown = { runs: runs.map(identityOf), address };
}

/**
 * Shows one run, or two side by side, in place of what was there.
 * @param {HTMLElement} root
 * @param {ReportData[]} answers
 * @param {AbortSignal} gone ends the view's timers and listeners
 */
export function showRuns(root, answers, gone) {
  const runs = answers.slice(0, sidePrefixes.length).map(completed);
  const address = new Address(gone), box = element("div", "run");
  forgetStalePlaces(address, runs);
  root.replaceChildren(box);
  if (runs.length > 1) return showComparison(box, runs, address, gone);

  const view = new RunView(box, runs[0], scalesOf(runs, false), () => address.write(0, view.state), gone);
  address.changed = () => {
    view.open(address.read(0));
    address.write(0, view.state);
  };
  address.write(1, {});
  address.set({ time: undefined });
  address.changed();
}
