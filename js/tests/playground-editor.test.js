// The editor: underlines, completion, hover and quick fixes, by mouse and by keyboard.
import assert from "node:assert/strict";
import {
  clipboard,
  control,
  editor,
  finding,
  HEAD,
  hasFocus,
  inPage,
  paste,
  says,
  section,
  selection,
  text,
  verdict,
  withConfig,
} from "./playground-driver.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

const MISSPELT = withConfig("# 😀", "mqtt.max_inflite = 64");
const MENDED = MISSPELT.replace("inflite", "inflight");

/** @type {(page: Page, label: string | RegExp) => Promise<void>} */
async function choose(page, label) {
  const option = page
    .getByRole("listbox", { name: "Completions" })
    .getByRole("option", { name: label })
    .first();
  await option.waitFor();
  // A list that has just opened ignores keys, so the clock is put forward.
  await page.clock.setSystemTime((await page.evaluate(() => Date.now())) + 60_000);
  for (let pressed = 0; (await option.getAttribute("aria-selected")) !== "true"; pressed++) {
    assert.ok(pressed < 20, `the arrow key does not reach ${label}`);
    await page.keyboard.press("ArrowDown");
  }
  await page.keyboard.press("Enter");
}

/** @type {(page: Page, target: Locator) => Promise<void>} */
async function tabTo(page, target) {
  for (let pressed = 0; !(await hasFocus(target)); pressed++) {
    assert.ok(pressed < 60, `Tab does not reach ${target}`);
    await page.keyboard.press("Tab");
  }
}

inPage("a finding is underlined in place, and its link selects it", async (page) => {
  await paste(page, withConfig("# 😀", 'log { "😀" = 1, }'));
  await says(page, "Denied: 1 error");
  assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), [","]);
  await page.getByRole("button", { name: "line 9" }).click();
  assert.equal(await selection(page), ",");
});

inPage("keys and values are completed inside the config", async (page) => {
  await paste(page, withConfig("# 😀", "log.console.").trimEnd());
  await page.keyboard.type("lev");
  await choose(page, /^level/);
  assert.match(await text(page), /\n {6}log\.console\.level[ =]*$/);

  await paste(page, withConfig("log.console.level = ").slice(0, -1));
  await page.keyboard.press("Control+Space");
  await choose(page, /^debug/);
  assert.equal(await text(page), withConfig("log.console.level = debug").trimEnd());
});

inPage("completion in the middle of a word replaces all of it", async (page) => {
  await paste(page, MISSPELT);
  for (const _ of "ite = 64\n") await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Control+Space");
  await choose(page, /^max_inflight/);
  assert.equal(await text(page), MENDED);
});

inPage("the name of a variable is completed part by part", async (page) => {
  const start = `${HEAD}  coreTemplate:\n    spec:\n      env:\n        - name: `;
  await paste(page, start);
  await page.keyboard.type("EMQX_MQ");
  await choose(page, /^EMQX_MQTT__/);
  await choose(page, /^EMQX_MQTT__AWAIT_REL_TIMEOUT/);
  assert.equal(await text(page), `${start}EMQX_MQTT__AWAIT_REL_TIMEOUT`);
});

inPage("a new line keeps the indentation of the config", async (page) => {
  await paste(page, withConfig("mqtt.max_inflight = 64").trimEnd());
  await page.keyboard.press("Enter");
  await page.keyboard.type("# next");
  assert.equal(await text(page), withConfig("mqtt.max_inflight = 64", "# next").trimEnd());
});

inPage("a bare config is completed too", async (page) => {
  await paste(page, "log.console.level = debug\nmqtt {\n  ");
  await page.keyboard.type("max_infl");
  await choose(page, /^max_inflight/);
  assert.match(await text(page), /\n {2}max_inflight[ =]*$/);
});

inPage("hover tells a key's type and default", async (page) => {
  await paste(page, "mqtt {\n  max_inflight = 64\n}\n");
  await verdict(page);
  await editor(page).getByText("max_inflight").hover();
  const facts = await page.getByRole("tooltip").innerText();
  assert.match(facts, /^mqtt\.max_inflight\n.*type.*default\s+32/is);
});

inPage("a quick fix is offered on the underline and in the opened finding", async (page) => {
  await paste(page, MISSPELT);
  await says(page, "Denied");
  await page.locator(".cm-lintRange-error").hover();
  await page.locator(".cm-tooltip-lint").getByRole("button", { name: "max_inflight" }).click();
  assert.equal(await text(page), MENDED);

  await page.keyboard.press("ControlOrMeta+z");
  await says(page, "Denied");
  const item = finding(page, "unknown-config-key");
  await item.getByText("Why, and how to fix it").click();
  await item.getByRole("button", { name: "max_inflight" }).click();
  await says(page, "Admitted");
  assert.equal(await text(page), MENDED);
});

inPage("the quick fix that ignores a rule counts once exemptions are allowed", async (page) => {
  await paste(page, MISSPELT);
  await says(page, "Denied");
  const item = finding(page, "unknown-config-key");
  await item.getByText("Why, and how to fix it").click();
  await item.getByRole("button", { name: /^Ignore .*allowExemptions/ }).click();
  await says(page, "Denied");
  await control(page, "Allow exemptions").check();
  await says(page, "Admitted");
});

inPage("the keyboard alone finds a fault, explains a key and mends it", async (page) => {
  await tabTo(page, editor(page));
  await paste(page, MISSPELT);
  await says(page, "Denied");
  await page.keyboard.press("ControlOrMeta+Home");
  for (let pressed = 0; (await selection(page)) !== "max_inflite"; pressed++) {
    assert.ok(pressed < 5);
    await page.keyboard.press("F8");
  }
  await page.locator(".cm-tooltip-lint").getByText("is not a known setting").waitFor();
  await page.keyboard.press("Control+.");
  await choose(page, "max_inflight");
  await says(page, "Admitted");

  await page.keyboard.press("Control+i");
  assert.match(await page.getByRole("tooltip").innerText(), /^mqtt/);
  await page.keyboard.press("Escape");
  await page.getByRole("tooltip").waitFor({ state: "detached" });
  assert.equal(await text(page), MENDED);
});

inPage("the keyboard alone reaches the options, a rule's page and the fixed text", async (page) => {
  await tabTo(page, control(page, "Operator"));
  await page.keyboard.type("2.2.29");
  await tabTo(page, editor(page));
  await paste(page, `${HEAD}  coreTemplate: {}\n`);
  await says(page, "Denied");
  const item = finding(page, "template-without-spec");
  await tabTo(page, item.locator("summary"));
  await page.keyboard.press("Enter");
  await item.getByRole("article").waitFor();

  const fixed = section(page, "Fixed manifest");
  await tabTo(page, fixed.getByRole("button", { name: "Copy" }));
  await page.keyboard.press("Enter");
  await fixed.getByText("Copied").waitFor();
  const copied = await clipboard(page);
  await tabTo(page, fixed.getByRole("button", { name: "Use it" }));
  await page.keyboard.press("Enter");
  await says(page, "Admitted");
  assert.ok(await hasFocus(editor(page)));
  assert.equal(await text(page), copied);
});
