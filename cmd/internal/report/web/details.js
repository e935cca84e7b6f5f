// The selected pause: why it went as it did, its hooks, and its text in the log.
import { element, formatCount, formatSize, formatTime, part } from "./format.js";
import { Clock } from "./clock.js";
import { offerNearest, pauseMeanings, pauseTitle } from "./pauses.js";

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
  return element("li", reason.routine ? "routine" : "", element("b", "", `${reason.topic}: `), reason.sentence, ...when);
}

/**
 * @param {Pause} pause
 * @param {Clock} clock
 */
function describePause({ start, length, cause, reason, before, after, total, cutShort }, clock) {
  const why = reason ? `${cause} (${reason})` : cause;
  const later = cutShort ? "" : ` ${formatSize(after)} after,`;
  const used = total ? `${formatSize(before)} before,${later} of ${formatSize(total)}` : "unknown";
  return `At ${clock.name(start)}, for ${formatTime(length)}${cutShort ? " until the check failed" : ""}. Cause: ${why}. In use: ${used}.`;
}

/**
 * @param {LogData} log
 * @param {Pause} pause
 */
function stanzaParts({ stanzas }, pause) {
  if (!stanzas) return [element("p", "hint", "A recording does not have the log's text.")];
  const stanza = stanzas[pause.number];
  if (!stanza) return [element("p", "hint", "This pause's text was left out to keep the page small. Its date finds it in the log.")];
  const parts = [element("pre", "", stanza.text)];
  if (stanza.earlier) {
    parts.unshift(element("details", "", element("summary", "hint", "Since the pause before"), element("pre", "", stanza.earlier)));
  }
  if (stanza.cut) parts.push(element("p", "hint", "There was no room for all of the text."));
  return parts;
}

/** @param {number} count */
function omittedRow(count) {
  return element("li", "hint", `There was no room for ${formatCount(count)} more of this pause's events and reasons.`);
}

/** @param {Detail} detail */
function eventRows(detail) {
  const rows = (detail.events ?? []).map(hookRow);
  if (detail.omitted) rows.push(omittedRow(detail.omitted));
  return rows;
}

/** @param {ReportData} data */
function whyNoPause({ log, map, warnings }) {
  if (log?.heartbeats) return "The log has no synchronous collection, and tells of no quantum by itself.";
  if (log) return "The log has none.";
  return warnings.length && !map ? "The recording has none." : "The collector never stopped the program.";
}

/** @param {Detail} detail */
function reasonRows(detail) {
  const rows = (detail.reasons ?? []).map(reasonRow);
  if (!rows.length) rows.push(element("li", "", "No heuristic had a choice to make."));
  if (detail.omitted) rows.push(omittedRow(detail.omitted));
  return rows;
}

/**
 * @param {HTMLElement} root
 * @param {ReportData} data
 * @param {Pause | undefined} pause
 * @param {(pause: Pause) => void} choose
 */
export function showPause(root, data, pause, choose) {
  const title = part(root, "pause-title", HTMLElement), facts = part(root, "pause-facts", HTMLElement);
  if (!pause) {
    title.textContent = "No pause";
    facts.textContent = whyNoPause(data);
    return;
  }
  title.textContent = pauseTitle(pause);
  facts.textContent = describePause(pause, new Clock(data));
  const { detail, kind, troubles = [] } = pause;
  const terms = troubles.includes("back-out") ? troubles : [kind, ...troubles];
  part(root, "pause-meaning", HTMLElement).textContent = terms.map((term) => pauseMeanings[term] ?? "").join(" ");
  /** @param {string} what */
  const lacking = (what) => [element("li", "lack", `Pause ${formatCount(pause.number)} has no ${what} here: they were left out to keep the page small. `,
    ...offerNearest(data.pauses, pause, what, (other) => other.detail, choose))];
  part(root, "hooks", HTMLElement).replaceChildren(...(detail ? eventRows(detail) : lacking("events")));
  if (data.log) part(root, "stanza", HTMLElement).replaceChildren(...stanzaParts(data.log, pause));
  else if (data.map) part(root, "reasons", HTMLElement).replaceChildren(...(detail ? reasonRows(detail) : lacking("reasons")));
}
