// The selected pause: why it went as it did, and its hooks beside the log that they wrote.
import { element, formatCount, formatSize, formatTime, part } from "./format.js";

/**
 * A payload's fields, with nested ones under dotted names.
 * @param {unknown} value
 * @param {string} name
 * @returns {string[]}
 */
function fields(value, name) {
  if (typeof value !== "object" || value === null) return [`${name} = ${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([key, inner]) => fields(inner, name ? `${name}.${key}` : key));
}

/** @param {HookEvent} event */
function hookRow(event) {
  const title = element("summary", "", element("code", "", event.hook), element("small", "", ` ${event.thread}`));
  const payload = element("details", "", title, element("pre", "", fields(event.data, "").join("\n")));
  return element("li", event.earlier ? "earlier" : "", payload, element("pre", "log", event.log?.trimEnd() ?? ""));
}

/** @param {Reason} reason */
function reasonRow(reason) {
  const when = reason.earlier ? [element("small", "", " (before the pause)")] : [];
  return element("li", "", element("b", "", `${reason.topic}: `), reason.sentence, ...when);
}

/**
 * @param {HTMLElement} root
 * @param {Pause | undefined} pause
 */
export function showPause(root, pause) {
  const detail = pause?.detail;
  part(root, "pause-title", HTMLElement).textContent = pause ? `Pause ${formatCount(pause.number)}: ${pause.kind}` : "No pause";
  part(root, "pause-facts", HTMLElement).textContent = pause
    ? `At ${formatTime(pause.start)}, for ${formatTime(pause.length)}. Cause: ${pause.cause}${pause.reason ? ` (${pause.reason})` : ""}. `
      + `In use: ${formatSize(pause.before)} before, ${formatSize(pause.after)} after, of ${formatSize(pause.total)}.`
    : "The collector never stopped the program.";
  const reasons = (detail?.reasons ?? []).map(reasonRow);
  if (pause && !reasons.length) reasons.push(element("li", "", detail ? "No heuristic had a choice to make." : "The details of this pause were thinned out."));
  if (detail?.omitted) reasons.push(element("li", "", `${formatCount(detail.omitted)} more hooks and reasons were left out.`));
  part(root, "reasons", HTMLElement).replaceChildren(...reasons);
  part(root, "hooks", HTMLElement).replaceChildren(...(detail?.events ?? []).map(hookRow));
}
