// Puts the playground, with the module inside, into one HTML file that works from disk or from any static host.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** @param {string} relative */
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** @param {string} entry */
function bundle(entry) {
  const { outputFiles } = buildSync({
    entryPoints: [path(entry)],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: "es2022",
    loader: { ".wasm": "binary", ".yaml": "text" },
    tsconfigRaw: {},
    alias: { "emqx-policy": path("../../dist/npm/emqx_policy.js") },
  });
  return outputFiles.map((file) => file.text).join("");
}

/** @param {string} inline */
const hash = (inline) => `'sha256-${createHash("sha256").update(inline).digest("base64")}'`;

const [script, style] = [bundle("main.ts"), bundle("style.css")];
// The browser itself then sees to it that nothing leaves the page.
const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src ${hash(style)}; script-src ${hash(script)} 'wasm-unsafe-eval'`;

const page = readFileSync(path("index.html"), "utf8")
  .replace("<!-- policy -->", () => `<meta http-equiv="Content-Security-Policy" content="${policy}">`)
  .replace("<!-- style -->", () => `<style>${style}</style>`)
  .replace("<!-- script -->", () => `<script type="module">${script}</script>`);
mkdirSync(path("../../dist/playground"), { recursive: true });
writeFileSync(path("../../dist/playground/index.html"), page);
