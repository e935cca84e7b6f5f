// What a run that failed says before anything else.
import { element, formatCount, formatTime } from "./format.js";

/**
 * How a run failed, to follow its name in a sentence.
 * @param {ReportData} data
 */
export function failurePhrase({ failure, log, workload }) {
  const what = failure?.kind === "check" ? "failed a check" : "ran out of memory";
  return log ? what : `${what} after ${formatTime(workload.end)}`; // a real program can catch the error and go on
}

/**
 * @param {ReportData} data
 * @param {Failure} failure
 * @param {() => void} go shows the failure in the view
 */
export function failureBanner(data, { story, pause }, go) {
  const sentences = (story ?? []).map((text) => text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, "."));
  const banner = element("div", "run-failure alert", element("h2", "", `The heap ${failurePhrase(data)}`), ...sentences.map((text) => element("p", "", text)));
  banner.role = "status";
  if (data.pauses.some((p) => p.number === pause)) {
    const button = element("button", "to-failure", `Show the failure (pause ${formatCount(pause)})`);
    button.addEventListener("click", go);
    banner.append(button);
  }
  return banner;
}
