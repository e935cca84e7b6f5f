// What is wrong with a run, each finding with the places that show it.
import { element, formatCount, part } from "./format.js";
import { Clock } from "./clock.js";

/** @param {Finding} finding */
export function findingName({ kind }) {
  return kind.replaceAll("-", " ").replace(/\b(gc|cpu)\b/, (word) => word.toUpperCase()).replace("back out", "back-out");
}

/**
 * @param {Evidence} evidence
 * @param {Clock} clock
 * @param {(evidence: Evidence) => void} go
 */
function evidenceRow(evidence, clock, go) {
  const button = element("button", "", evidence.pause ? `Pause ${formatCount(evidence.pause)}` : "Show");
  button.addEventListener("click", () => go(evidence));
  const when = element("small", "", evidence.timestamp ?? clock.name(evidence.timeNs));
  return element("li", "", button, element("span", "", when, " ", evidence.text));
}

/**
 * @param {HTMLElement} root
 * @param {ReportData} data
 * @param {(evidence: Evidence) => void} go
 */
export function showFindings(root, data, go) {
  const clock = new Clock(data);
  part(root, "diagnosis", HTMLElement).hidden = !data.findings;
  if (!data.findings) return;
  part(root, "no-findings", HTMLElement).hidden = data.findings.length > 0;
  part(root, "findings", HTMLElement).append(...data.findings.map((finding, i) => {
    const rows = (finding.evidence ?? []).map((evidence) => evidenceRow(evidence, clock, go));
    const more = element("details", "", element("summary", "", "Advice and evidence"), element("p", "", finding.advice), element("ul", "evidence", ...rows));
    more.toggleAttribute("open", i === 0);
    return element("li", "", element("p", "", element("b", "", `${findingName(finding)}: `), finding.summary), more);
  }));
}
