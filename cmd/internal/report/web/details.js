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

/** @param {Pause} pause */
function describePause({ start, length, cause, reason, before, after, total }) {
  const why = reason ? `${cause} (${reason})` : cause;
  return `At ${formatTime(start)}, for ${formatTime(length)}. Cause: ${why}. `
    + `In use: ${formatSize(before)} before, ${formatSize(after)} after, of ${formatSize(total)}.`;
}

/**
 * @param {Pause} pause
 * @param {boolean} watched whether a VM was there to give its reasons
 */
function reasonRows({ detail }, watched) {
  if (!detail) return [element("li", "", "The details of this pause were thinned out.")];
  const rows = (detail.reasons ?? []).map(reasonRow);
  if (watched && !rows.length) rows.push(element("li", "", "No heuristic had a choice to make."));
  if (detail.omitted) rows.push(element("li", "", `${formatCount(detail.omitted)} more hooks and reasons were left out.`));
  return rows;
}

/**
 * @param {HTMLElement} root
 * @param {ReportData} data
 * @param {Pause | undefined} pause
 */
export function showPause(root, data, pause) {
  const title = part(root, "pause-title", HTMLElement), facts = part(root, "pause-facts", HTMLElement);
  if (!pause) {
    title.textContent = "No pause";
    facts.textContent = data.warnings.length ? "The recording has none." : "The collector never stopped the program.";
    return;
  }
  title.textContent = `Pause ${formatCount(pause.number)}: ${pause.kind}`;
  facts.textContent = describePause(pause);
  part(root, "reasons", HTMLElement).replaceChildren(...reasonRows(pause, data.map !== null));
  part(root, "hooks", HTMLElement).replaceChildren(...(pause.detail?.events ?? []).map(hookRow));
}
