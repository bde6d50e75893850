// The form above the editor.
import { type ApiVersion, type Language, languageOf, type Options } from "emqx-policy";
import { byId } from "./dom";

type Control = HTMLInputElement | HTMLSelectElement;

export interface Choices {
  /** For the text as it is today. */
  options: Options & { language: Language };
  brokerVersion?: string;
  upgrade?: Pick<Options, "upgradeOperator" | "upgradeBroker">;
  migrateTo?: ApiVersion;
}

const form = byId("options", HTMLFormElement);
const drawer = byId("drawer", HTMLDetailsElement);
const controls = [...form.querySelectorAll<Control>("input, select")];

function control(name: string): Control {
  const found = controls.find((it) => it.name === name);
  if (!found) throw new Error(`the form has no ${name}`);
  return found;
}

/** Empty for a control that is blank, or is not for this language. */
function chosen(name: string, language?: Language): string | undefined {
  const found = control(name);
  const isUnticked = found instanceof HTMLInputElement && found.type === "checkbox" && !found.checked;
  return isUnticked || !appliesTo(found, language) ? undefined : found.value.trim() || undefined;
}

function appliesTo({ dataset }: Control, language?: Language): boolean {
  return dataset.only === undefined || dataset.only === language;
}

export function readChoices(text: string): Choices {
  const language = (chosen("language") as Language | undefined) ?? languageOf(text);
  const value = (name: string) => chosen(name, language);
  const [upgradeOperator, upgradeBroker] = [value("upgradeOperator"), value("upgradeBroker")];
  const brokerVersion = value("brokerVersion");
  return {
    brokerVersion,
    options: {
      language,
      settings: {
        operatorVersion: value("operatorVersion"),
        brokerVersion,
        brokerEdition: value("brokerEdition") as "ce" | "ee" | undefined,
        allowExemptions: value("allowExemptions") !== undefined,
      },
      flux: value("flux") !== undefined,
      selfContained: value("selfContained") !== undefined,
    },
    upgrade: (upgradeOperator ?? upgradeBroker) ? { upgradeOperator, upgradeBroker } : undefined,
    migrateTo: value("migrateTo") as ApiVersion | undefined,
  };
}

/** A control that would be ignored must not look as if it worked. */
export function enableFor(language: Language): void {
  for (const it of controls) it.disabled = !appliesTo(it, language);
  control("brokerVersion").setAttribute(
    "placeholder",
    language === "hocon" ? "your release" : "from the image",
  );
}

export function controlLabelled(label: string): Control | undefined {
  return controls.find((it) => it.labels?.[0]?.textContent === label);
}

export function goTo(target: Control): void {
  drawer.open = true;
  target.focus();
}

/** Moves the EMQX version to the field of the upgrade. */
export function previewAsUpgrade(): void {
  const [version, upgrade] = [control("brokerVersion"), control("upgradeBroker")];
  [upgrade.value, version.value] = [version.value, ""];
  goTo(upgrade);
  form.dispatchEvent(new Event("input"));
}

export function onChoice(listener: () => void): void {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", listener);
}

/** On a phone the form would fill the first screen. */
export function foldOnNarrowScreens(): void {
  const wide = window.matchMedia("(width >= 60rem)");
  drawer.open = wide.matches || form.contains(document.activeElement);
  wide.addEventListener("change", () => {
    drawer.open ||= wide.matches;
  });
}
