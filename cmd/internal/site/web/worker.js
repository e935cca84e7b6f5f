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
    // Go answers a panic with a refusal. Only for lack of memory does it end without a reply.
    postMessage(reply ? { reply, memory: memory.buffer.byteLength } : { lacks: "memory" });
  } catch (error) {
    postMessage({ lacks: /stack|recursion/i.test(String(error)) ? "stack" : "memory" });
  }
}

onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) started = start(data);
  else work(data);
};
