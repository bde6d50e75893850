// Uses the playground as a person does: through the clipboard, the keyboard and what is on the screen.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { launch, PAGE } from "../playground/browser.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

export const HEAD =
  "apiVersion: apps.emqx.io/v2beta1\nkind: EMQX\nmetadata: {name: broker}\nspec:\n  image: emqx/emqx:5.8.9\n";

/**
 * A manifest whose config begins on line 8.
 * @type {(...lines: string[]) => string}
 */
export const withConfig = (...lines) =>
  `${HEAD}  config:\n    data: |\n${lines.map((line) => `      ${line}\n`).join("")}`;

const browser = await launch();
after(() => browser.close());

/**
 * Every test also proves that the page asks for nothing but itself, stores nothing, and logs no error.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} steps
 * @param {{ viewport?: { width: number, height: number }, opensItself?: boolean }} [options]
 */
export function inPage(name, steps, { viewport = { width: 1280, height: 800 }, opensItself = false } = {}) {
  test(name, async (context) => {
    const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
    context.after(() => page.close());
    /** @type {string[]} */
    const requests = [];
    /** @type {string[]} */
    const errors = [];
    page.on("request", (request) => request.url().startsWith("data:") || requests.push(request.url()));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    if (!opensItself) {
      await page.goto(PAGE);
      await says(page, "Denied");
    }
    await steps(page);
    assert.deepEqual(requests, [page.url()]);
    assert.deepEqual(errors, []);
    assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
  });
}

/** @type {(page: Page) => Locator} */
export const editor = (page) => page.getByRole("textbox", { name: "Manifest" });

/** @type {(page: Page, name: string) => Locator} */
export const section = (page, name) => page.getByRole("region", { name, exact: true });

/** @type {(page: Page, label: string) => Locator} */
export const control = (page, label) => page.getByLabel(label, { exact: true });

/** @type {(page: Page, rule: string) => Locator} */
export const finding = (page, rule) =>
  page.locator(".finding").filter({ has: page.locator(".title").getByText(rule, { exact: true }) });

/**
 * Waits until the results are those of the present text and options, and returns the verdict.
 * @type {(page: Page) => Promise<string>}
 */
export async function verdict(page) {
  await page.locator("#results[aria-busy=false]").waitFor({ state: "attached" });
  return page.getByRole("status").innerText();
}

/** @type {(page: Page, words: string) => Promise<void>} */
export async function says(page, words) {
  const said = await verdict(page);
  assert.ok(said.includes(words), `the verdict is "${said}", without "${words}"`);
}

/** @type {(page: Page, text: string) => Promise<void>} */
export async function paste(page, text) {
  await page.evaluate((it) => navigator.clipboard.writeText(it), text);
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

/** @type {(page: Page) => Promise<string>} */
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** @type {(page: Page) => Promise<string>} */
export async function selection(page) {
  await page.keyboard.press("ControlOrMeta+c");
  return clipboard(page);
}

/**
 * The editor draws only the lines in view, so its text is read by copying it.
 * @type {(page: Page) => Promise<string>}
 */
export async function text(page) {
  await editor(page).press("ControlOrMeta+a");
  return selection(page);
}

/** @type {(within: Locator) => Promise<{ name: string, text: string }>} */
export async function download(within) {
  const started = within.page().waitForEvent("download");
  await within.getByRole("button", { name: "Download" }).click();
  const file = await started;
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

/**
 * Whether all of it is on the screen, neither scrolled away nor covered.
 * @type {(locator: Locator) => Promise<boolean>}
 */
export const isInView = (locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isAt = (/** @type {number} */ x) =>
      element.contains(document.elementFromPoint(x, (top + bottom) / 2));
    return top >= 0 && bottom <= window.innerHeight && isAt(left + 2) && isAt(right - 2);
  });

/** @type {(locator: Locator) => Promise<boolean>} */
export const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
