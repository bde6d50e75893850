// node host.js MODULE: times a Kubewarden module under Node, for `make bench`.
// Each line of input is a payload for `validate`. Each line of output is the nanoseconds that a fresh instance spent
// on it, a space, and the module's response.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Guest
 * @property {WebAssembly.Memory} memory
 * @property {() => void} wapc_init
 * @property {(operationLength: number, payloadLength: number) => number} __guest_call
 */

const OPERATION = Buffer.from("validate");

const [path] = process.argv.slice(2);
if (!path) throw new Error("name a module: node host.js MODULE");
const compiled = new WebAssembly.Module(readFileSync(path));

/** The measured requests need nothing of the host, so any other import is an error to call. */
const unsupported = Object.fromEntries(
  WebAssembly.Module.imports(compiled).map(({ name }) => [
    name,
    () => {
      throw new Error(`the module called ${name}`);
    },
  ]),
);

/** @param {Buffer} payload */
function validate(payload) {
  let response = Buffer.alloc(0);
  const wapc = {
    ...unsupported,
    /** @type {(operationAt: number, payloadAt: number) => void} */
    __guest_request(operationAt, payloadAt) {
      const memory = new Uint8Array(guest.memory.buffer);
      memory.set(OPERATION, operationAt);
      memory.set(payload, payloadAt);
    },
    /** @type {(at: number, length: number) => void} */
    __guest_response(at, length) {
      response = Buffer.from(new Uint8Array(guest.memory.buffer, at, length));
    },
  };
  const guest = /** @type {WebAssembly.Exports & Guest} */ (
    new WebAssembly.Instance(compiled, { wapc }).exports
  );
  const start = process.hrtime.bigint();
  guest.wapc_init();
  guest.__guest_call(OPERATION.length, payload.length);
  return `${process.hrtime.bigint() - start} ${response}`;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(validate(Buffer.from(line)));
}
