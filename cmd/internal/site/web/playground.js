// The playground. A control only changes the address, and the page shows what the address says.
import { hashForNextRun } from "../../report/web/address.js";
import { element, part } from "../../report/web/format.js";
import { showRuns } from "../../report/web/runs.js";
import { Address, programKeys } from "./playground-address.js";
import { settings } from "./playground-settings.js";
import { Side, chosenBy, offer } from "./playground-side.js";
import { Stage } from "./stage.js";

const compare = part(document, "compare", HTMLInputElement);
const sameProgram = part(document, "same-program", HTMLInputElement);
const panels = part(document, "panels", HTMLElement);
const stage = new Stage(part(document, "stage", HTMLElement));
const sides = [0, 1].map((index) => new Side(index, (key, value, dragging) => change(index, key, value, dragging)));
let shownSearch = "";

/**
 * Changes one setting of a side.
 * @param {number} side
 * @param {string} key
 * @param {string} value is "" for the default
 * @param {boolean} dragging says that this goes on with the last change, so that Back undoes both
 */
function change(side, key, value, dragging = false) {
  const address = new Address(location.search), own = address.sides[side];
  if (key === "workload") own.delete("scenario");
  if (key === "scenario" && address.compares && address.sharesProgram) giveOwnProgram(address);
  if (value) own.set(key, value);
  else own.delete(key);
  go(address, dragging);
}

/** Has B keep the program that it has shared with A. @param {Address} address */
function giveOwnProgram(address) {
  const b = address.queries[1];
  b.set("workload", b.get("workload") || offer.workloads[0].name);
  address.sides[1] = b;
}

/**
 * Leaves out of the address what has no effect, such as the nursery of a collector that has none.
 * @param {Address} address
 */
function tidy(address) {
  const { queries, sharesProgram } = address;
  for (const [side, query] of queries.entries()) {
    const chosen = chosenBy(query), { workload } = chosen, own = address.sides[side];
    const applies = (/** @type {string} */ key) => !workload || typeof settings[key].travel({ ...chosen, workload }) !== "string";
    const kept = query.get("scenario") ? ["scenario"] : ["workload", "collector", ...Object.keys(settings).filter(applies)];
    address.sides[side] = new URLSearchParams([...own].filter(([key]) => kept.includes(key)));
  }
  // Some key must be left to say that there is a side B, and that it has its own program.
  const b = address.sides[1];
  if (queries.length < 2 || b.has("scenario")) return;
  if (!b.has("collector")) b.set("collector", offer.collectors[0].name);
  if (!sharesProgram && !b.has("workload")) b.set("workload", offer.workloads[0].name);
}

/**
 * @param {Address} address
 * @param {boolean} replace the latest entry of the history
 */
function go(address, replace = false) {
  tidy(address);
  history[replace ? "replaceState" : "pushState"](null, "", `${address}${hashForNextRun()}`);
  showAddress();
}

/** @param {Address} address */
function showControls(address) {
  const { compares, sharesProgram, queries } = address;
  compare.checked = compares;
  sameProgram.checked = sharesProgram;
  sameProgram.disabled = Boolean(queries[0].get("scenario"));
  part(document, "when-comparing", HTMLElement).hidden = !compares;
  sides[1].collector.root.hidden = !compares;
  sides[1].program.root.hidden = !compares || sharesProgram;
  for (const [side, query] of queries.entries()) sides[side].show(query, address);
}

/**
 * Offers a run's summary to read and to save.
 * @param {PlaygroundAnswer} run
 * @param {string} whose
 */
function summaryOf({ summaryText }, whose) {
  const link = Object.assign(document.createElement("a"), { download: "summary.json", textContent: "Save it as summary.json" });
  link.href = `data:application/json;charset=utf-8,${encodeURIComponent(summaryText)}`;
  const title = element("summary", "", `${whose} summary, as sim -json prints it`);
  return element("details", "summary-json", title, element("pre", "", summaryText), link);
}

/**
 * @param {Address} address
 * @param {PlaygroundAnswer[]} runs
 */
function showEffects(address, runs) {
  showControls(address); // the default nursery's size has come with the runs
  for (const [side, run] of runs.entries()) {
    sides[side].collector.showEffects([run]);
    sides[side].program.showEffects(address.sharesProgram ? runs : [run]);
  }
}

function showAddress() {
  shownSearch = location.search;
  const address = new Address(shownSearch), { compares, queries } = address;
  showControls(address);
  stage.view.abort(); // or the old run's view could write its place into the new run's address
  /** @param {AbortSignal} signal */
  const asking = (signal) => queries.map(async (query, side) => {
    const answer = await sides[side].run(query, signal);
    return "refused" in answer ? { refused: `${compares ? `Side ${sides[side].name}` : "This"} cannot run: ${answer.refused}` } : answer;
  });
  stage.run(asking, (runs, result, gone) => {
    showEffects(address, runs);
    showRuns(result, runs, gone);
    result.append(...runs.map((run, side) => summaryOf(run, compares ? `${sides[side].name}’s` : "The")));
  });
}

compare.addEventListener("change", () => {
  const address = new Address(location.search), [a] = address.sides, b = new URLSearchParams();
  if (compare.checked && a.get("scenario")) {
    b.set("scenario", a.get("scenario") ?? "");
  } else if (compare.checked) {
    // B begins as A under another collector, since the same run twice shows nothing.
    const other = offer.collectors.find((collector) => collector !== chosenBy(a).collector);
    b.set("collector", other?.name ?? "");
    for (const [key, value] of a) if (key === "heap" || key === "nursery") b.set(key, value);
  }
  address.sides[1] = b;
  go(address);
});

sameProgram.addEventListener("change", () => {
  const address = new Address(location.search), b = address.sides[1];
  if (sameProgram.checked) {
    b.set("collector", chosenBy(b).collector?.name ?? "");
    for (const key of programKeys) b.delete(key);
  } else {
    giveOwnProgram(address);
  }
  go(address);
});

part(document, "reset", HTMLButtonElement).addEventListener("click", () => {
  const address = new Address(location.search);
  for (const own of address.sides) for (const key of Object.keys(settings)) own.delete(key);
  go(address);
});

// A change after the # is the view's affair.
addEventListener("popstate", () => location.search !== shownSearch && showAddress());

panels.append(...sides.map((side) => side.program.root), ...sides.map((side) => side.collector.root));
showAddress();
