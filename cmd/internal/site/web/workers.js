// The workers that run the WebAssembly. Go cannot be interrupted there, so to cancel is to end the worker.

/** A program's memory never shrinks, so a worker that has grown past this is not kept. */
const keptBytes = 256 << 20;

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/** @type {{program: string, worker: Worker}[]} */
const idle = [];

/** @param {string} program */
async function download(program) {
  const response = await fetch(program);
  if (!response.ok || !response.body) throw new Error(`${program} gives ${response.status}`);
  const code = response.body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(code, { headers: { "Content-Type": "application/wasm" } }));
}

/** @param {string} program */
async function takeWorker(program) {
  const index = idle.findIndex((entry) => entry.program === program);
  if (index >= 0) return idle.splice(index, 1)[0].worker;
  if (!compiled.has(program)) compiled.set(program, download(program));
  const module = await compiled.get(program);
  const worker = new Worker(new URL("worker.js", import.meta.url));
  worker.postMessage(module);
  return worker;
}

/**
 * @param {Worker} worker
 * @param {Job} job
 * @param {number} seconds
 * @param {AbortSignal} signal
 * @returns {Promise<Outcome | Refusal>}
 */
function outcomeOf(worker, job, seconds, signal) {
  const tooLong = `This takes over ${seconds} s in the browser. Make it smaller, or run it with sim in a terminal.`;
  const tooLarge = "This is too large for the browser. Make it smaller, or run it with sim in a terminal.";
  return new Promise((resolve) => {
    const cancel = () => resolve({ refused: "Cancelled." });
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    setTimeout(() => resolve({ refused: tooLong }), 1000 * seconds);
    worker.onmessage = ({ data }) => resolve(data.reply ? data : { refused: tooLarge });
    worker.onerror = (event) => resolve({ refused: `The simulator did not start: ${event.message}` });
    worker.postMessage(job);
  });
}

/**
 * @param {Route} route
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function askWorker({ program, seconds }, job, signal) {
  let worker;
  try {
    worker = await takeWorker(program);
  } catch (error) {
    compiled.delete(program);
    return { refused: `The simulator could not be loaded (${error}).` };
  }
  const outcome = await outcomeOf(worker, job, seconds, signal);
  if ("refused" in outcome || outcome.memory > keptBytes) worker.terminate();
  else idle.push({ program, worker });
  return "refused" in outcome ? outcome : JSON.parse(outcome.reply);
}
