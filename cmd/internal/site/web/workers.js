// The workers that run the WebAssembly. Go cannot be interrupted there, so to cancel is to end the worker.

/** A program's memory never shrinks, so a worker that has grown past this is not kept. */
const keptBytes = 256 << 20;

/** Go keeps an operation's time limit itself, with a better message. A worker that is this much later is ended. */
const graceSeconds = 5;

const cancelled = { refused: "Cancelled." };

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/** @type {{program: string, worker: Worker}[]} */
const idle = [];

/** Fires "progress" whenever downloadStatus changes. */
export const downloads = new EventTarget();
let progress = "";

/** A sentence on the download that is under way, or "". */
export function downloadStatus() {
  return progress;
}

/** @param {string} text */
function tellProgress(text) {
  progress = text;
  downloads.dispatchEvent(new Event("progress"));
}

/**
 * Passes a download on, and tells how far it is.
 * @param {number} size is 0 if the server does not tell
 * @returns {TransformStream<Uint8Array<ArrayBuffer>, BufferSource>}
 */
function progressMeter(size) {
  let arrived = 0;
  return new TransformStream({
    transform(chunk, out) {
      arrived += chunk.length;
      const percent = Math.min(100, 10 * Math.floor((10 * arrived) / size));
      if (size) tellProgress(`Downloading the simulator: ${percent}% of ${(size / 1e6).toFixed(1)} MB…`);
      out.enqueue(chunk);
    },
  });
}

/** @param {string} program */
async function download(program) {
  tellProgress("Downloading the simulator…");
  try {
    const response = await fetch(program);
    if (!response.ok || !response.body) throw new Error(`${program} gives ${response.status}`);
    const meter = progressMeter(Number(response.headers.get("Content-Length")));
    const code = response.body.pipeThrough(meter).pipeThrough(new DecompressionStream("gzip"));
    return await WebAssembly.compileStreaming(new Response(code, { headers: { "Content-Type": "application/wasm" } }));
  } finally {
    tellProgress("");
  }
}

/** @param {string} program */
async function takeWorker(program) {
  if (!compiled.has(program)) compiled.set(program, download(program));
  const module = await compiled.get(program);
  const index = idle.findIndex((entry) => entry.program === program);
  if (index >= 0) return idle.splice(index, 1)[0].worker;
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
  const advice = "Make it smaller, or run it with sim in a terminal.";
  return new Promise((resolve) => {
    const cancel = () => end(cancelled);
    const timeUp = () => end({ refused: `This takes over ${seconds} s in the browser. ${advice}` });
    const timer = seconds && setTimeout(timeUp, 1000 * (seconds + graceSeconds));
    /** @param {Outcome | Refusal} outcome */
    function end(outcome) {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
      resolve(outcome);
    }
    signal.addEventListener("abort", cancel);
    worker.onmessage = ({ data }) => end(data.reply ? data : { refused: `This needs more ${data.lacks} than the browser gives. ${advice}` });
    worker.onerror = (event) => end({ refused: `The simulator did not start (${event.message ?? "its script is missing"}).` });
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
    return { refused: `The simulator could not be loaded (${error}). It needs a connection, and a browser with WebAssembly.` };
  }
  if (signal.aborted) {
    idle.push({ program, worker });
    return cancelled;
  }
  const outcome = await outcomeOf(worker, job, seconds, signal);
  if ("refused" in outcome || outcome.memory > keptBytes) worker.terminate();
  else idle.push({ program, worker });
  return "refused" in outcome ? outcome : JSON.parse(outcome.reply);
}
