// Puts a tool's first questions to its instrumented engine, and writes down which functions they called.
// usage: node profile-engine.mjs TOOL SCRIPT WASM PROFILE
import { readFileSync, writeFileSync } from "node:fs";
import { runInNewContext } from "node:vm";

import { REPLY, WORK, asking, range } from "./requests.mjs";

const PAGE_BYTES = 65536;
const [tool, script, wasm, profile] = process.argv.slice(2);
const questions = JSON.parse(readFileSync(new URL("first-questions.json", import.meta.url), "utf8"))[tool];
if (!questions) throw new Error(`.ci/first-questions.json has no questions for ${tool}.`);

/** @type {Uint8Array} */
let reply = new Uint8Array();
/** @type {any} */
const worker = { TextDecoder, TextEncoder, postMessage: (/** @type {Uint8Array} */ bytes) => (reply = bytes) };
const engine = runInNewContext(`${readFileSync(script)}; bytes => wasm_bindgen.initSync({ module: bytes })`, worker)(readFileSync(wasm));

/** @type {(request: number[], expected: number) => Uint8Array} */
const ask = (request, expected) => {
  worker.onmessage({ data: request });
  if (reply[0] !== expected) throw new Error(`${tool} gave reply ${reply[0]} to one of its first questions.`);
  return reply;
};

for (const keys of questions) {
  ask(asking(tool, keys), REPLY.exact);
  if (keys.trials) {
    const trials = [0, WORK.trials, ...range(0, 1)];
    // A tally follows its range of chunks and the tag of a result, which are as long as the request.
    ask([0, WORK.sample, ...ask(trials, REPLY.trials).subarray(trials.length)], REPLY.sample);
  }
}

const start = engine.memory.grow(1) * PAGE_BYTES;
writeFileSync(profile, new Uint8Array(engine.memory.buffer, start, engine.__write_profile(start, PAGE_BYTES)));
