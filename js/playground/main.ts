import init, { check, fix, type Options, show } from "emqx-policy";
import wasm from "../../dist/npm/emqx_policy_bg.wasm?bytes";
import { byId, counted, prose } from "./dom";
import { drawMarks, manifest } from "./editor";
import example from "./example.yaml";
import { asEntry, type Entry, findingItems, fixedManifest, listenerTable } from "./results";

const TYPING_PAUSE_MS = 150;

const form = byId("options", HTMLFormElement);
const verdict = byId("verdict", HTMLParagraphElement);
const findings = byId("findings", HTMLUListElement);
const listeners = byId("listeners", HTMLElement);
const fixed = byId("fixed", HTMLElement);

function readOptions(): Options {
  const fields = new FormData(form);
  const version = (name: string) => fields.get(name)?.toString().trim() || undefined;
  return {
    settings: { operatorVersion: version("operatorVersion"), brokerVersion: version("brokerVersion") },
    upgradeOperator: version("upgradeOperator"),
    upgradeBroker: version("upgradeBroker"),
    flux: fields.has("flux"),
  };
}

function say(tone: "error" | "warning" | "good", words: string): void {
  verdict.className = tone;
  verdict.replaceChildren(...prose(words));
}

function sayVerdict(entries: Entry[], isUpgrade: boolean): void {
  const errors = entries.filter((entry) => entry.severity === "error").length;
  const counts = `${counted(errors, "error")}, ${counted(entries.length - errors, "warning")}`;
  const [bad, good] = isUpgrade
    ? ["The upgrade breaks this", "The upgrade breaks nothing"]
    : ["Denied", "Admitted"];
  say(errors > 0 ? "error" : "good", `${errors > 0 ? bad : good}: ${counts}`);
}

function judge(): void {
  const [text, options] = [manifest.value, readOptions()];
  const { resources, problems } = check(text, options);
  const mended = fix(text, options);
  const entries = [...problems.map(asEntry), ...resources.flatMap((resource) => resource.findings)];
  if (problems.length > 0) {
    say("error", `${counted(problems.length, "document")} cannot be read`);
  } else if (resources.length === 0) {
    say("warning", "No EMQX or Rebalance resource was found");
  } else {
    sayVerdict(entries, Boolean(options.upgradeOperator ?? options.upgradeBroker));
  }
  drawMarks(entries);
  findings.replaceChildren(...findingItems(entries));
  listeners.replaceChildren(...show(text, options).resources.flatMap(listenerTable));
  fixed.replaceChildren(...fixedManifest(mended, text, load));
}

/** A half-typed version is an error of the options, and old results must not stand beside it. */
function refresh(): void {
  try {
    judge();
  } catch (error) {
    say("error", error instanceof Error ? error.message : String(error));
    drawMarks([]);
    for (const section of [findings, listeners, fixed]) section.replaceChildren();
  }
}

function load(text: string): void {
  manifest.value = text;
  refresh();
}

let pending: number | undefined;
function refreshSoon(): void {
  window.clearTimeout(pending);
  pending = window.setTimeout(refresh, TYPING_PAUSE_MS);
}

await init({ module_or_path: wasm });
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", refreshSoon);
manifest.addEventListener("input", () => {
  drawMarks([]);
  refreshSoon();
});
load(example);
