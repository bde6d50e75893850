import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, PAGE } from "../playground/browser.js";

/** @typedef {import("playwright-core").Page} Page */

const HEAD =
  "apiVersion: apps.emqx.io/v2beta1\nkind: EMQX\nmetadata: {name: broker}\nspec:\n  image: emqx/emqx:5.8.9\n";

const browser = await launch();
after(() => browser.close());

/**
 * Every test also proves that the page loads nothing but itself, and logs no error.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} steps
 */
function inPage(name, steps) {
  test(name, async () => {
    const page = await browser.newPage();
    /** @type {string[]} */
    const unexpected = [];
    page.on("request", (request) => request.url() === PAGE || unexpected.push(request.url()));
    page.on("console", (message) => message.type() === "error" && unexpected.push(message.text()));
    page.on("pageerror", (error) => unexpected.push(error.message));
    await page.goto(PAGE);
    await says(page, "Denied");
    await steps(page);
    await page.close();
    assert.deepEqual(unexpected, []);
  });
}

/** @type {(page: Page, words: string) => Promise<void>} */
const says = (page, words) => page.getByRole("status").filter({ hasText: words }).waitFor();

/** @type {(page: Page) => import("playwright-core").Locator} */
const editor = (page) => page.getByRole("textbox", { name: "Manifest" });

inPage("a finding is underlined in place, and its link selects it", async (page) => {
  await editor(page).fill(`${HEAD}  config:\n    data: |\n      # 😀\n      log { "😀" = 1, }\n`);
  await says(page, "Denied: 1 error");
  assert.deepEqual(await page.locator("mark.error").allTextContents(), [","]);
  await page.getByRole("button", { name: "line 9" }).click();
  const selected = await editor(page).evaluate((/** @type {HTMLTextAreaElement} */ area) =>
    area.value.slice(area.selectionStart, area.selectionEnd),
  );
  assert.equal(selected, ",");
});

inPage("the listener table says what exposes each listener", async (page) => {
  await editor(page).fill(`${HEAD}  config: {data: "listeners.tcp.apps.bind = 11883"}\n`);
  await says(page, "Admitted");
  const cells = await page
    .getByRole("row", { name: "listeners.tcp.apps" })
    .getByRole("cell")
    .allTextContents();
  assert.deepEqual(cells, ["listeners.tcp.apps", "all", "11883", "config, line 6", "broker-listeners:11883"]);
});

inPage("the fixed manifest can be taken over", async (page) => {
  await editor(page).fill(`${HEAD}  coreTemplate: {} # cores\n`);
  await says(page, "Denied: 1 error");
  await page.getByRole("button", { name: "Use it" }).click();
  await says(page, "Admitted");
  assert.match(
    await editor(page).inputValue(),
    /coreTemplate: # cores\n {4}spec:\n( {6}.*\n)* {6}replicas: 2\n/,
  );
});

inPage("versions change the verdict, and a bad one is named", async (page) => {
  await editor(page).fill(`${HEAD}  coreTemplate: {spec: {tolerations: []}}\n`);
  await says(page, "Admitted");
  await page.getByLabel("Operator", { exact: true }).fill("2.2.2");
  await says(page, "Denied");
  await page.getByLabel("Operator", { exact: true }).fill("2.2");
  await says(page, "operatorVersion");
  assert.equal(await page.locator("#findings li").count(), 0);
  await page.getByLabel("Operator", { exact: true }).fill("");
  await page.getByLabel("Upgrade operator to").fill("3.0.0");
  await says(page, "The upgrade breaks this");
});

inPage("broken YAML and other kinds are said aloud", async (page) => {
  await editor(page).fill("a: [");
  await says(page, "1 document cannot be read");
  await editor(page).fill("kind: Service");
  await says(page, "No EMQX or Rebalance resource");
});

inPage("markup in a manifest stays text", async (page) => {
  await editor(page).fill(HEAD.replace("broker", '"<b id=x>a</b>"'));
  await page.getByRole("heading", { name: "Listeners of <b id=x>a</b>" }).waitFor();
  assert.equal(await page.locator("#x").count(), 0);
});
