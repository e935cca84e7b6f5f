// The way in for every page that shows runs. The part of the address after # belongs to it.
import { element } from "./format.js";
import { showRun } from "./view.js";
import { showComparison } from "./comparison.js";

/**
 * Shows one run, or two side by side, in place of what was there.
 * @param {HTMLElement} root
 * @param {ReportData[]} runs
 * @param {AbortSignal} gone ends the view's timers and listeners
 */
export function showRuns(root, runs, gone) {
  const view = element("div", "run");
  root.replaceChildren(view);
  if (runs.length > 1) showComparison(view, runs);
  else showRun(view, runs[0], gone, new URLSearchParams(location.hash.slice(1)));
}
