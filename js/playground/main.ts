import { EditorView } from "@codemirror/view";
import init from "emqx-policy";
import wasm from "../../dist/npm/emqx_policy_bg.wasm?bytes";
import { assistance } from "./assist";
import { enableFor, foldOnNarrowScreens, onChoice, readChoices } from "./controls";
import { byId } from "./dom";
import { createEditor, setLanguage, underline } from "./editor";
import example from "./example.yaml";
import { asDiagnostic, listFindings } from "./findings";
import { type Judgement, judge } from "./judgement";
import { listenerTable } from "./listeners";
import { prose } from "./prose";
import { fixedManifest, migratedManifest } from "./rewrites";
import { takeAway } from "./take-away";
import { upgradePreview } from "./upgrade";
import { notes, type Verdict, verdictOf } from "./verdict";

const TYPING_PAUSE_MS = 150;

const verdict = byId("verdict", HTMLParagraphElement);
const results = byId("results", HTMLDivElement);
const findings = byId("findings", HTMLUListElement);

/** What fills each section, by its id. */
const SECTIONS: Record<string, (judgement: Judgement) => HTMLElement[]> = {
  notes,
  migrated: (judgement) => migratedManifest(view, judgement),
  upgrade: ({ upgraded = [] }) => upgraded.flatMap(upgradePreview),
  listeners: ({ overviews }) => overviews.flatMap(listenerTable),
  fixed: (judgement) => fixedManifest(view, judgement),
};

function draw({ tone, words }: Verdict, judgement?: Judgement): void {
  verdict.className = tone;
  verdict.replaceChildren(...prose(words));
  underline(view, judgement?.entries.map(asDiagnostic) ?? []);
  listFindings(findings, view, judgement?.entries ?? []);
  for (const [id, fill] of Object.entries(SECTIONS)) {
    byId(id, HTMLElement).replaceChildren(...(judgement ? fill(judgement) : []));
  }
}

function refresh(): void {
  try {
    const choices = readChoices(view.state.doc.toString());
    enableFor(choices.options.language);
    setLanguage(view, choices.options.language);
    const judgement = judge(view.state.doc, choices);
    draw(verdictOf(judgement), judgement);
  } catch (error) {
    // A half-typed version is an error of the options, and old results must not stand beside it.
    draw({ tone: "error", words: error instanceof Error ? error.message : String(error) });
  }
  results.ariaBusy = "false";
}

let pending: number | undefined;
function refreshSoon(): void {
  results.ariaBusy = "true";
  window.clearTimeout(pending);
  pending = window.setTimeout(refresh, TYPING_PAUSE_MS);
}

foldOnNarrowScreens();
await init({ module_or_path: wasm });
const view: EditorView = createEditor(byId("stand-in", HTMLTextAreaElement), example, [
  assistance(),
  EditorView.updateListener.of((update) => update.docChanged && refreshSoon()),
]);
byId("take-away", HTMLDivElement).append(
  ...takeAway(() => {
    const text = view.state.doc.toString();
    return { text, language: readChoices(text).options.language };
  }),
);
onChoice(refreshSoon);
refresh();
