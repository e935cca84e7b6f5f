// The report's page: it unpacks the run, or the two runs, that are stored in it.
import { part } from "./format.js";
import { showRuns } from "./runs.js";

/**
 * @param {string} packed gzipped JSON, in the URL alphabet of base 64
 * @returns {Promise<ReportData[]>}
 */
function unpack(packed) {
  const text = atob(packed.replaceAll("-", "+").replaceAll("_", "/")), bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

unpack(part(document, "packed", HTMLElement).textContent ?? "").then((runs) => {
  showRuns(part(document, "runs", HTMLElement), runs, new AbortController().signal);
});
