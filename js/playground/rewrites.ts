// The new texts that the page offers: the fixed manifest and the migrated one.
import type { EditorView } from "@codemirror/view";
import { structuredPatch } from "diff";
import type { Migration, Problem } from "emqx-policy";
import { button, element } from "./dom";
import { replaceText } from "./editor";
import type { Judgement } from "./judgement";
import { bullets, prose } from "./prose";
import { takeAway } from "./take-away";
import { isError, named, tally } from "./words";

const MAX_LISTED = 100;
/** The time that a diff takes grows with the square of this. */
const MAX_CHANGED_LINES = 1000;

export function fixedManifest(view: EditorView, { text, fixed, problems }: Judgement): HTMLElement[] {
  if (!fixed) return [];
  // A document that cannot be read is among the findings already.
  const unwritten = fixed.problems.filter((it) => !problems.some(({ line }) => line === it.line));
  if (fixed.fixes.length === 0 && unwritten.length === 0) return [];
  const summaries = fixed.fixes
    .slice(0, MAX_LISTED)
    .map(({ rule, summary }) => element("li", "", ...prose(summary), " ", element("span", "rule", rule)));
  const rest = fixed.fixes.length - summaries.length;
  return offer(view, "Fixed manifest", text, fixed.text, [
    element("ul", "", ...summaries, ...(rest > 0 ? [element("li", "", `and ${rest} more`)] : [])),
    ...unwritten.map(obstacle),
  ]);
}

export function migratedManifest(view: EditorView, { text, migrated, choices }: Judgement): HTMLElement[] {
  if (!migrated) return [];
  if (migrated.problems.length > 0) {
    return [element("h2", "", `Not migrated to ${choices.migrateTo}`), ...migrated.problems.map(obstacle)];
  }
  const title = `Migrated to ${choices.migrateTo}`;
  if (migrated.text === text) {
    return [element("h2", "", title), element("p", "help", "No resource in the text needs a change.")];
  }
  const findings = migrated.checked.flatMap((report) => report.findings);
  const errors = findings.filter(isError);
  const outcome = `The result is ${errors.length > 0 ? "denied" : "admitted"}: ${tally(findings)}`;
  return offer(view, title, text, migrated.text, [
    element("p", `note ${errors.length > 0 ? "error" : "good"}`, outcome),
    ...bullets(
      "ul",
      errors.slice(0, MAX_LISTED).map(({ message, help }) => `${message}; ${help}`),
    ),
    ...migrated.resources.flatMap(account),
  ]);
}

function account(migration: Migration): HTMLElement[] {
  const part = (title: string, tag: "ul" | "ol", sentences: string[]) =>
    sentences.length > 0
      ? [element("h3", "", `${title} ${named(migration)}`), ...bullets(tag, sentences)]
      : [];
  const { losses, changes, notes, steps } = migration;
  return [
    ...part(
      "Not carried over from",
      "ul",
      losses.map((it) => `\`${it.field}\`: ${it.message}; ${it.help}`),
    ),
    ...part(
      "Changes to",
      "ul",
      changes.map((it) => `\`${it.field}\`: ${it.summary}`),
    ),
    ...part("What else differs for", "ul", notes),
    ...part("Steps in the cluster for", "ol", steps),
  ];
}

function obstacle({ line, message, help }: Problem): HTMLElement {
  return element("p", "note error", ...prose(`Line ${line}: ${message}; ${help}`));
}

function offer(
  view: EditorView,
  title: string,
  basis: string,
  text: string,
  body: HTMLElement[],
): HTMLElement[] {
  const heading = element("h2", "", title);
  if (text === basis) return [heading, ...body];
  const actions = element(
    "div",
    "actions",
    ...takeAway(() => ({ text, language: "yaml" })),
    button("action", ["Use it"], () => replaceText(view, basis, text)),
  );
  return [element("div", "bar", heading, actions), ...body, changedLines(basis, text)];
}

function changedLines(before: string, after: string): HTMLElement {
  const patch = structuredPatch("", "", before, after, "", "", {
    context: 2,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (!patch) return element("p", "help", "Too many lines change to show them here.");
  const lines = patch.hunks.flatMap((hunk) => [
    element("span", "help", `line ${hunk.oldStart}`),
    ...hunk.lines
      .filter((line) => !line.startsWith("\\"))
      .map((line) => element(line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span", "", line)),
  ]);
  return element("pre", "diff", ...lines);
}
