// The page around the editor: verdict, findings, listeners and the texts that it offers.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { PAGE } from "../playground/browser.js";
import {
  clipboard,
  control,
  download,
  editor,
  finding,
  HEAD,
  hasFocus,
  inPage,
  isInView,
  paste,
  says,
  section,
  selection,
  text,
  verdict,
  withConfig,
} from "./playground-driver.js";

const FIXABLE = `${HEAD}  coreTemplate: {} # cores 😀\n`;
const FIXED = /coreTemplate: # cores 😀\n {4}spec:\n( {6}.*\n)* {6}replicas: 2\n/;

inPage("an opened finding shows its rule's page", async (page) => {
  const item = finding(page, "template-without-spec");
  await item.getByText("Why, and how to fix it").click();
  const article = item.getByRole("article");
  await article.waitFor();
  assert.deepEqual(await article.getByRole("heading").allInnerTexts(), [
    "template-without-spec",
    "Bad",
    "Good",
    "Fix",
    "Report",
  ]);
  assert.match(await article.getByRole("table").innerText(), /Applies to.*EMQX/s);
  assert.match(await article.locator("pre").first().innerText(), /^spec:\n/);

  await editor(page).press("Enter");
  await verdict(page);
  assert.ok(await article.isVisible(), "it stays open while the text is edited");
});

inPage("a version that the image's tag overrules is said to be so", async (page) => {
  await paste(page, HEAD);
  await control(page, "EMQX").fill("5.8");
  await verdict(page);
  assert.equal(await section(page, "Notes").innerText(), "");

  await control(page, "EMQX").fill("5.10.4");
  await verdict(page);
  assert.match(
    await section(page, "Notes").innerText(),
    /5\.10\.4 is not used: the image .* says EMQX 5\.8\.9/,
  );
  await page.getByRole("button", { name: "preview an upgrade to 5.10.4" }).click();
  await says(page, "The upgrade breaks");
  assert.match(await section(page, "Upgrade").innerText(), /from EMQX 5\.8\.9.* to EMQX 5\.10\.4/);
});

inPage("a version counts where the tag leaves it open", async (page) => {
  await paste(page, HEAD.replace("5.8.9", "latest"));
  await control(page, "EMQX").fill("5.6.1");
  await verdict(page);
  assert.match(await section(page, "Listeners").getByRole("heading").innerText(), /EMQX 5\.6\.1/);
  assert.equal(await section(page, "Notes").innerText(), "");
});

inPage("the preview of an upgrade keeps the errors of today", async (page) => {
  await paste(page, withConfig("mqtt.max_inflite = 64"));
  await control(page, "Operator").fill("2.2.28");
  await control(page, "Upgrade operator to").fill("2.2.29");
  await says(page, "Denied as it is: 1 error");
  await says(page, "The upgrade breaks nothing more");
  assert.equal(await page.getByRole("status").getAttribute("class"), "error");
  assert.equal(await finding(page, "unknown-config-key").count(), 1);

  await paste(page, HEAD);
  await control(page, "Upgrade operator to").fill("3.0.0");
  await says(page, "Admitted as it is: 0 errors");
  await says(page, "The upgrade breaks this");
  assert.match(await finding(page, "unserved-api-version").innerText(), /after the upgrade/);
});

inPage("undo after “Use it” gives the text as it was", async (page) => {
  await paste(page, FIXABLE);
  await page.keyboard.type("# typed");
  await says(page, "Denied: 1 error");
  await page.getByRole("button", { name: "Use it" }).click();
  await says(page, "Admitted");
  assert.match(await text(page), FIXED);
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await text(page), `${FIXABLE}# typed`);
  await says(page, "Denied: 1 error");
});

inPage("a bare emqx.conf is checked as a config", async (page) => {
  await paste(page, 'node {\n  cookie = "c0ffee"\n  data_dir = "data"\n}\nmqtt {\n  max_inflite = 64\n}\n');
  await says(page, "Fill in “EMQX” for a verdict on this config: 0 errors, 1 warning");
  assert.equal(await page.getByRole("status").getAttribute("class"), "warning");
  await control(page, "EMQX").fill("5.8.9");
  await says(page, "The config fails: 1 error");
  assert.match(await finding(page, "unknown-config-key").innerText(), /line 6.*mqtt\.max_inflight/s);
  assert.ok(await control(page, "Operator").isDisabled());
  assert.equal((await download(section(page, "Editor"))).name, "emqx.conf");

  await control(page, "Read as").selectOption("manifests");
  assert.doesNotMatch(await verdict(page), /config/);
  assert.match(await section(page, "Notes").innerText(), /If it is an emqx\.conf, set “Read as”/);
});

inPage(
  "what is pasted before the module has loaded stays",
  async (page) => {
    const html = readFileSync(new URL(PAGE), "utf8");
    const script = html.indexOf("<script");
    const server = createServer().listen(0, "127.0.0.1");
    try {
      await once(server, "listening");
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      const requested = once(server, "request");
      const opened = page.goto(`http://127.0.0.1:${port}/`, { waitUntil: "commit" });
      const [, response] = await requested;
      response.writeHead(200, { "content-type": "text/html" }).write(html.slice(0, script));
      await opened;
      await paste(page, HEAD);
      assert.match(await page.getByRole("status").innerText(), /^Loading/);

      response.end(html.slice(script));
      await says(page, "Admitted");
      await page.keyboard.type("# more");
      assert.equal(await text(page), `${HEAD}# more`);
    } finally {
      server.closeAllConnections();
      server.close();
    }
  },
  { opensItself: true },
);

for (const viewport of [
  { width: 1280, height: 800 },
  { width: 360, height: 740 },
]) {
  inPage(
    `a click on a finding far down scrolls the editor there, at a width of ${viewport.width}`,
    async (page) => {
      await paste(page, withConfig(...Array(2000).fill("# filler"), "mqtt.max_inflite = 64"));
      await page.keyboard.press("ControlOrMeta+Home");
      await says(page, "Denied");
      const underlined = page.locator(".cm-lintRange-error");
      await underlined.waitFor({ state: "detached" });
      await finding(page, "unknown-config-key").getByText("is not a known setting").click();
      await underlined.waitFor();
      assert.ok(await isInView(underlined));
      assert.equal(await selection(page), "max_inflite");
    },
    { viewport },
  );
}

inPage("one error comes before a hundred warnings", async (page) => {
  const unpinned = (/** @type {number} */ index) =>
    HEAD.replace("broker", `b${index}`).replace("5.8.9", "latest");
  const documents = [
    ...Array.from({ length: 110 }, (_, index) => unpinned(index)),
    withConfig("mqtt.max_inflite = 1"),
  ];
  await paste(page, documents.join("---\n"));
  await says(page, "Denied: 1 error");
  const severities = page.locator(".finding .title strong");
  assert.deepEqual(await severities.allInnerTexts(), ["error", ...Array(99).fill("warning")]);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.ok((await severities.count()) > 110);
});

inPage("a listener is marked if its state is unknown, or it is on UDP", async (page) => {
  await control(page, "Flux variables").check();
  await paste(
    page,
    withConfig(
      "listeners.tcp.apps.bind = 11883",
      `listeners.ws.default.enable = \${WITH_WS}`,
      "listeners.quic.fast.bind = 14567",
    ),
  );
  await verdict(page);
  const cells = (/** @type {string} */ name) =>
    page.getByRole("row").filter({ hasText: name }).getByRole("cell").allInnerTexts();
  assert.deepEqual(await cells("listeners.tcp.apps"), [
    "listeners.tcp.apps",
    "all",
    "11883",
    "on",
    "config, line 8",
    "broker-listeners:11883",
  ]);
  assert.equal((await cells("listeners.ws.default"))[3], "unknown");
  assert.equal((await cells("listeners.quic.fast"))[2], "14567 UDP");
  assert.match(await section(page, "Notes").innerText(), /1 value with a Flux variable/);
});

inPage(
  "on a phone the verdict and the ports are in view",
  async (page) => {
    const status = page.getByRole("status");
    assert.ok(await isInView(status));
    for (const port of ["0.0.0.0:11883", "broker-listeners:11883", "broker-dashboard:18083"]) {
      const cell = section(page, "Listeners").getByText(port, { exact: true });
      // Only downwards, as a thumb would.
      await cell.evaluate((it) => window.scrollBy(0, it.getBoundingClientRect().top - 300));
      assert.ok(await isInView(cell), port);
      assert.ok(await isInView(status));
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 640 } },
);

inPage("the fixed text can be copied and downloaded", async (page) => {
  await paste(page, FIXABLE);
  await says(page, "Denied");
  const fixed = section(page, "Fixed manifest");
  const file = await download(fixed);
  assert.equal(file.name, "emqx.yaml");
  assert.match(file.text, FIXED);
  await fixed.getByRole("button", { name: "Copy" }).click();
  await fixed.getByText("Copied").waitFor();
  assert.equal(await clipboard(page), file.text);
});

inPage("Copy works where the browser has no clipboard interface", async (page) => {
  await paste(page, HEAD);
  await page.evaluate(async () => {
    await navigator.clipboard.writeText("");
    navigator.clipboard.writeText = () => Promise.reject(new Error("not a secure context"));
  });
  await section(page, "Editor").getByRole("button", { name: "Copy" }).click();
  await page.getByText("Copied").waitFor();
  assert.equal(await clipboard(page), HEAD);
});

inPage("a message names the page's control, and no flag", async (page) => {
  await paste(page, withConfig(`mqtt.max_inflight = \${INFLIGHT}`));
  await says(page, "Denied");
  assert.doesNotMatch(await section(page, "Findings").innerText(), /--\w/);
  await section(page, "Findings").getByRole("button", { name: "Flux variables" }).click();
  await page.keyboard.press("Space");
  await says(page, "Admitted");

  await paste(page, HEAD);
  await control(page, "Upgrade operator to").fill("3.0.0");
  await says(page, "The upgrade breaks this");
  assert.doesNotMatch(await page.locator("#results").innerText(), /--\w|emqx-policy /);
  await finding(page, "unserved-api-version").getByRole("button", { name: "Migrate to" }).click();
  assert.ok(await hasFocus(control(page, "Migrate to")));
});

inPage("versions change the verdict, and a bad one is named by its control", async (page) => {
  await paste(page, `${HEAD}  coreTemplate: {spec: {tolerations: []}}\n`);
  await says(page, "Admitted");
  await control(page, "Operator").fill("2.2.2");
  await says(page, "Denied");
  for (const label of ["Operator", "EMQX", "Upgrade operator to", "Upgrade EMQX to"]) {
    await control(page, label).fill("x");
    await says(page, `“${label}” must be a`);
    assert.equal(await page.locator(".finding").count(), 0);
    await control(page, label).fill("");
  }
});

inPage("a resource is judged with its ConfigMap", async (page) => {
  const resource = `${HEAD}  coreTemplate:\n    spec:\n      envFrom: [{configMapRef: {name: tuning}}]\n`;
  await paste(page, resource);
  await says(page, "Admitted");
  await control(page, "Self-contained").check();
  await says(page, "Denied");

  const map =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: tuning}\ndata:\n  EMQX_MQTT__MAX_INFLIGHT: many\n";
  await paste(page, `${resource}---\n${map}`);
  await says(page, "Denied: 1 error");
  await page.getByRole("button", { name: "line 14" }).click();
  assert.equal(await selection(page), "EMQX_MQTT__MAX_INFLIGHT: many");
});

inPage("a rendered Helm release is judged, beside a resource", async (page) => {
  const release = `# Source: emqx/templates/service.yaml
apiVersion: v1
kind: Service
metadata: {name: front}
spec:
  selector: {app: mq}
  ports: [{name: mqtt, port: 1883}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: mq}
spec:
  selector: {matchLabels: {app: mq}}
  template:
    metadata: {labels: {app: mq}}
    spec:
      containers:
        - name: emqx
          image: emqx/emqx:5.8.9
          env: [{name: EMQX_MQTT__MAX_INFLIGHT, value: many}]
`;
  await paste(page, `${release}---\n${HEAD}`);
  assert.match(await verdict(page), /^Denied: 1 error, .* in 2 resources$/);
  assert.match(await page.locator(".finding").first().innerText(), /StatefulSet mq.*line 20/s);
  assert.match(await section(page, "Listeners").innerText(), /StatefulSet mq.*front:1883.*EMQX broker/s);
});

inPage("a manifest is migrated, and never backwards", async (page) => {
  await paste(page, `${HEAD.replace("5.8.9", "5.10.4")}  # kept\n`);
  await control(page, "Migrate to").selectOption("v2");
  await verdict(page);
  const migrated = section(page, "Migrated manifest");
  assert.match(await migrated.innerText(), /The result is (admitted|denied).*Steps in the cluster/s);
  assert.equal(await migrated.locator("ins").first().innerText(), "+apiVersion: apps.emqx.io/v2");
  const file = await download(migrated);
  await migrated.getByRole("button", { name: "Use it" }).click();
  assert.equal(await text(page), file.text);
  assert.match(file.text, /^apiVersion: apps\.emqx\.io\/v2\n.*# kept/s);

  await control(page, "Migrate to").selectOption("v2beta1");
  await verdict(page);
  assert.match(await migrated.innerText(), /^Not migrated.*name a later version in “Migrate to”/s);
});

inPage("broken YAML, other kinds and an empty text are said aloud", async (page) => {
  await paste(page, `${HEAD}  a: [`);
  await says(page, "1 document cannot be read");
  await paste(page, "apiVersion: v1\nkind: Service");
  await says(page, "No EMQX or Rebalance resource");
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await says(page, "Paste a manifest");
});

inPage("markup in a manifest stays text", async (page) => {
  const markup = "<b id=x>a</b>";
  await paste(page, `${HEAD}---\n${HEAD.replace("broker", `"${markup}"`)}  coreTemplate: {} # ${markup}\n`);
  await says(page, "Denied");
  for (const name of ["Editor", "Findings", "Listeners", "Fixed manifest"]) {
    assert.ok((await section(page, name).innerText()).includes(markup), name);
  }
  assert.equal(await page.locator("#x").count(), 0);
});
