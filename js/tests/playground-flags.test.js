// A new message that names a flag needs its wording for the page.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { withoutFlags } from "../playground/flags.js";

const SOURCES = new URL("../../src/", import.meta.url);
/** The other hosts, tests, and the rules that only rendering can trigger. */
const NOT_ON_THE_PAGE = /^(hosts\/(?!js)|rules\/rendering\/|admission\/verdict\.rs)|\btests\b/;
const FLAG = /(?<![\w-])--[a-z]+|emqx-policy (check|conf|explain|fix|migrate|show)\b/;
const KUBECTL = /`kubectl [^`]*`/g;

/**
 * The texts in quotes, and for a rule its page.
 * @param {string} file
 * @returns {string[]}
 */
function messages(file) {
  const [code = ""] = readFileSync(new URL(file, SOURCES), "utf8").split("#[cfg(test)]\nmod tests {");
  return code.split("\n").flatMap((line) => {
    if (/^\s*\/\//.test(line)) return file.startsWith("rules/") && /^ {4}\/\/\//.test(line) ? [line] : [];
    return line.match(/"(\\.|[^"\\])*"/g)?.map((quoted) => quoted.replaceAll("{}", "v2")) ?? [];
  });
}

test("every flag in a message or a rule's page is reworded", () => {
  const files = readdirSync(SOURCES, { recursive: true, encoding: "utf8" });
  const all = files.filter((file) => file.endsWith(".rs") && !NOT_ON_THE_PAGE.test(file)).flatMap(messages);
  const withFlags = all
    .map((message) => message.replace(KUBECTL, ""))
    .filter((message) => FLAG.test(message));
  assert.ok(withFlags.length > 10, "the messages were found");
  assert.deepEqual(
    withFlags.map(withoutFlags).filter((message) => FLAG.test(message)),
    [],
  );
});

test("every control that a message names is in the form", () => {
  const read = (/** @type {string} */ file) =>
    readFileSync(new URL(`../playground/${file}`, import.meta.url), "utf8");
  const labels = [...`${read("flags.js")}${read("verdict.ts")}`.matchAll(/“([^“”]+)”/g)].map(
    ([, label]) => label,
  );
  assert.ok(labels.length > 10, "the labels were found");
  assert.deepEqual(
    labels.filter((label) => !read("index.html").includes(`>${label}</label>`)),
    [],
  );
});
