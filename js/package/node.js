// Under Node the module is read from disk at once, so there is no `init` to await.
import { readFileSync } from "node:fs";
import { initSync } from "./emqx_policy.js";

initSync({ module: readFileSync(new URL("./emqx_policy_bg.wasm", import.meta.url)) });

export * from "./emqx_policy.js";
export { default } from "./emqx_policy.js";
