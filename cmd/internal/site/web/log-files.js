// How files get into the log's page, and into a request.
import { part } from "../../report/web/format.js";
import { pageData } from "./engine.js";

/** @type {number} */
const mostBytes = pageData();

/**
 * Calls back with the files that are dropped on the page, or chosen with its button.
 * @param {(files: File[]) => void} take
 */
export function onFiles(take) {
  const input = part(document, "log-files", HTMLInputElement);
  part(document, "choose-files", HTMLButtonElement).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = ""; // so that a log that has grown can be chosen again
    if (files.length) take(files);
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or the browser would open the file in place of the page
      document.body.classList.toggle("dragged-over", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) take([...event.dataTransfer.files]);
    });
  }
}

/**
 * Copies the files, since a browser will not read one again once its VM has added to it.
 * @param {File[]} files
 * @returns {Promise<PackedLog | Refusal>}
 */
export async function pack(files) {
  /** @type {PackedLog["query"]} */
  const query = files.flatMap(({ name, size }) => [["name", name], ["size", String(size)]]);
  // The sizes alone get too large a log its refusal.
  if (files.reduce((sum, { size }) => sum + size, 0) > mostBytes) return { query, body: new Blob() };
  const copies = [];
  for (const file of files) {
    try {
      copies.push(new Blob([await file.arrayBuffer()]));
    } catch {
      return { refused: `${file.name} cannot be read. For a folder, choose the files in it. For a log that is being written, choose a copy.` };
    }
  }
  return { query, body: new Blob(copies) };
}
