// The report's page: it unpacks the run that is stored in it.
import { part } from "./format.js";
import { showRun } from "./view.js";

/**
 * @param {string} packed gzipped JSON, in the URL alphabet of base 64
 * @returns {Promise<ReportData[]>}
 */
function unpack(packed) {
  const text = atob(packed.replaceAll("-", "+").replaceAll("_", "/")), bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

unpack(part(document, "packed", HTMLElement).textContent ?? "").then(([data]) => {
  showRun(part(document, "run", HTMLElement), data, new AbortController().signal, new URLSearchParams(location.hash.slice(1)));
});
