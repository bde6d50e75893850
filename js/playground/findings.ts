// Findings, as a list beside the editor and as underlines in it.
import type { Diagnostic } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import { quickFixes } from "emqx-policy";
import { button, element } from "./dom";
import { edit, reveal } from "./editor";
import type { Entry } from "./judgement";
import { prose } from "./prose";
import { rulePage } from "./rule-page";

const LISTED_AT_ONCE = 100;

export function asDiagnostic(entry: Entry): Diagnostic {
  const { from, to, severity, message, rule } = entry;
  const renderMessage = (view: EditorView) =>
    element("div", "", ...advice(entry), ...fixButtons(view, entry));
  return { from, to: Math.max(from, to), severity, message, source: rule, renderMessage };
}

/** A finding that is open stays so, since its page is read while the text is mended. */
export function listFindings(list: HTMLElement, view: EditorView, entries: Entry[]): void {
  const open = new Set(
    [...list.querySelectorAll<HTMLElement>("details[open]")].map((it) => it.dataset.finding),
  );
  const items = (start: number): HTMLElement[] => {
    const end = start + LISTED_AT_ONCE;
    const listed = entries.slice(start, end).map((entry) => item(view, entry, open));
    if (end >= entries.length) return listed;
    const showMore = () => {
      const next = items(end);
      more.replaceWith(...next);
      next[0]?.querySelector("button")?.focus();
    };
    const more = element(
      "li",
      "more",
      button("action", [`Show more (${entries.length - end} left)`], showMore),
    );
    return [...listed, more];
  };
  list.replaceChildren(...items(0));
}

function item(view: EditorView, entry: Entry, open: Set<string | undefined>): HTMLElement {
  const tags = [entry.owner, entry.isOfUpgrade ? "after the upgrade" : undefined];
  const title = element(
    "div",
    "title",
    element("strong", "", entry.severity),
    element("span", "rule", entry.rule ?? "unreadable"),
    ...tags.flatMap((tag) => (tag ? [element("span", "tag", tag)] : [])),
    button("link place", [`line ${entry.line}`], () => reveal(view, entry)),
  );
  const card = element("div", "card", title, ...advice(entry));
  card.addEventListener("click", ({ target }) => {
    const isOnButton = target instanceof Element && target.closest("button");
    // A drag that selects some of the message ends in a click too.
    const selection = window.getSelection();
    const isSelecting = selection?.type === "Range" && card.contains(selection.anchorNode);
    if (!isOnButton && !isSelecting) reveal(view, entry);
  });
  return element(
    "li",
    `finding ${entry.severity}`,
    card,
    ...(entry.rule ? [why(view, entry, entry.rule, open)] : []),
  );
}

function advice({ message, help }: Entry): HTMLElement[] {
  return [element("p", "", ...prose(message)), element("p", "help", ...prose(help))];
}

/** Filled when it is opened, because finding the fixes judges the text again. */
function why(view: EditorView, entry: Entry, rule: string, open: Set<string | undefined>): HTMLElement {
  const details = element("details", "", element("summary", "", "Why, and how to fix it"));
  const fill = () => {
    if (details.open && details.childElementCount === 1)
      details.append(...fixButtons(view, entry), rulePage(rule));
  };
  details.dataset.finding = JSON.stringify([entry.owner, rule, entry.message]);
  details.open = open.delete(details.dataset.finding);
  details.addEventListener("toggle", fill);
  fill();
  return details;
}

function fixButtons(view: EditorView, { text, from, to, options, rule }: Entry): HTMLElement[] {
  const buttons = quickFixes(text, from, to, options)
    .filter((fix) => fix.rule === rule)
    .map((fix) => button("action", prose(fix.title), () => edit(view, text, fix)));
  return buttons.length > 0 ? [element("div", "actions", ...buttons)] : [];
}
