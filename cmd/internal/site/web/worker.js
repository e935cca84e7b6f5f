// A worker's own script. Its first message is a compiled program, and each later one is a job.
importScripts("wasm_exec.js");

/** @type {Promise<WebAssembly.Memory>} */
let started;

/** @param {WebAssembly.Module} program */
async function start(program) {
  const go = new Go();
  const instance = await WebAssembly.instantiate(program, go.importObject);
  go.run(instance); // returns once the program waits for jobs
  return /** @type {WebAssembly.Memory} */ (instance.exports.mem);
}

/** @param {Job} job */
async function work({ operation, search, body }) {
  try {
    const memory = await started;
    const reply = heapsimAnswer(operation, search, body);
    postMessage({ reply, memory: memory.buffer.byteLength });
  } catch {
    postMessage({}); // the browser refused the memory or the stack
  }
}

onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) started = start(data);
  else work(data);
};
