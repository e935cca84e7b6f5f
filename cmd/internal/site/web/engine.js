// How a page asks the Go code a question: in a worker on the static site, and over HTTP under sim serve.
import { part } from "../../report/web/format.js";
import { askWorker } from "./workers.js";

/** @type {Record<string, Route>} */
const routes = JSON.parse(part(document, "routes", HTMLScriptElement).text);

/** What the site's builder gave this page. */
export function pageData() {
  return JSON.parse(part(document, "page-data", HTMLScriptElement).text);
}

/**
 * Never rejects: whatever goes wrong is a refusal, with a sentence for the user.
 * @param {string} operation
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal cancels the work
 * @param {Blob} [body]
 * @returns {Promise<any>} the operation's answer, or a Refusal
 */
export async function ask(operation, query, signal, body) {
  const route = routes[operation];
  if (route.program) return askWorker(route, { operation, search: String(query), body: body ?? new Blob() }, signal);
  try {
    const response = await fetch(`${operation}?${query}`, { signal, body, method: body ? "POST" : "GET" });
    return await response.json();
  } catch {
    return { refused: "The server does not answer. Is sim serve still running?" };
  }
}
