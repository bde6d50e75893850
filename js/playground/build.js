// Puts the playground, with the module inside, into one HTML file that works from disk or from any static host.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** @param {string} relative */
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** @param {string} entry */
function bundle(entry) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [path(entry)],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "esm",
    target: "es2022",
    loader: { ".wasm": "binary", ".yaml": "text" },
    tsconfigRaw: {},
    alias: { "emqx-policy": path("../../dist/npm/emqx_policy.js") },
  });
  return { text: outputFiles.map((file) => file.text).join(""), inputs: Object.keys(metafile.inputs) };
}

/**
 * The licences of the bundled packages ask that every copy carry them.
 * @param {string[]} inputs
 */
function licences(inputs) {
  const packages = new Set(
    inputs.flatMap((input) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1] ?? []),
  );
  const texts = [...packages].sort().map((name) => {
    const folder = path(`../node_modules/${name}/`);
    const file = readdirSync(folder).find((it) => /^licen[cs]e/i.test(it));
    if (!file) throw new Error(`the package ${name} has no licence file`);
    return `${name}\n\n${readFileSync(folder + file, "utf8")}`;
  });
  return texts.join("\n").replaceAll("-->", "");
}

/** @param {string} inline */
const hash = (inline) => `'sha256-${createHash("sha256").update(inline).digest("base64")}'`;

const [script, style] = [bundle("main.ts"), bundle("style.css")];
// The browser itself then sees to it that nothing leaves the page, and that no text is ever set as HTML.
const policy = [
  "default-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "img-src data:",
  // CodeMirror writes its style sheet as it starts, so that has no hash. A style can load nothing under this policy.
  "style-src 'unsafe-inline'",
  `script-src ${hash(script.text)} 'wasm-unsafe-eval'`,
  "require-trusted-types-for 'script'",
].join("; ");

const page = readFileSync(path("index.html"), "utf8")
  .replace("<!-- policy -->", () => `<meta http-equiv="Content-Security-Policy" content="${policy}">`)
  .replace("<!-- style -->", () => `<style>${style.text}</style>`)
  .replace("<!-- script -->", () => `<script type="module">${script.text}</script>`)
  .replace("<!-- licences -->", () => `<!--\n${licences(script.inputs)}-->`);
mkdirSync(path("../../dist/playground"), { recursive: true });
writeFileSync(path("../../dist/playground/index.html"), page);
