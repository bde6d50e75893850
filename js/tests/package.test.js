// The packed tarball, installed and used outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

/** @param {string} relative */
const inRepository = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

const project = mkdtempSync(join(tmpdir(), "emqx-policy-"));
after(() => rmSync(project, { recursive: true }));

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" });

const { version } = JSON.parse(readFileSync(inRepository("dist/npm/package.json"), "utf8"));
writeFileSync(join(project, "package.json"), '{"type": "module"}');
run(
  "npm",
  "install",
  "--offline",
  "--no-audit",
  "--no-fund",
  inRepository(`dist/emqx-policy-${version}.tgz`),
);
writeFileSync(
  join(project, "emqx.yaml"),
  "apiVersion: apps.emqx.io/v2beta1\nkind: EMQX\nmetadata: {name: a}\nspec:\n  image: emqx/emqx:5.8.9\n  coreTemplate: {}\n",
);

test("the example in the package's README runs", () => {
  const readme = readFileSync(join(project, "node_modules/emqx-policy/README.md"), "utf8");
  writeFileSync(join(project, "example.js"), readme.split("```js\n")[1]?.split("```")[0] ?? "");
  const printed = run(process.execPath, "example.js");
  assert.match(printed, /^6: error: the core template has no `spec`/m);
  assert.match(printed, / {2}coreTemplate:\n {4}spec:\n( {6}.*\n)* {6}replicas: 2\n/);
});

test("the entry point for browsers works once it is given the module", () => {
  const script = `
    import { readFileSync } from "node:fs";
    import init, { rules } from "./node_modules/emqx-policy/emqx_policy.js";
    await init({ module_or_path: readFileSync(new URL(import.meta.resolve("emqx-policy/emqx_policy_bg.wasm"))) });
    console.log(rules().some((rule) => rule.name === "unknown-field"));`;
  writeFileSync(join(project, "browser.js"), script);
  assert.equal(run(process.execPath, "browser.js"), "true\n");
});

test("the types accept right use and refuse wrong use", () => {
  const script = `
    import { check, fix, migrate, type Finding } from "emqx-policy";
    export const findings: Finding[] = check("").resources.flatMap((resource) => resource.findings);
    export const text: string = fix("", { settings: { rules: { "unknown-field": "off" } } }).text;
    export const steps: string[] = migrate("", "v3beta1", { flux: true }).resources.flatMap((it) => it.steps);
    // @ts-expect-error
    check("", { operatorVersion: "2.2.29" });`;
  writeFileSync(join(project, "typed.ts"), script);
  assert.equal(
    run(inRepository("js/node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "typed.ts"),
    "",
  );
});
