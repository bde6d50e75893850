// Completion, hover and quick fixes in the editor.
import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  pickedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  type EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import { complete, hover, type Options, quickFixes } from "emqx-policy";
import { readChoices } from "./controls";
import { element } from "./dom";
import { edit } from "./editor";
import { prose } from "./prose";

/** A half-typed version makes the package throw, which the verdict already tells. */
function ask<T>(state: EditorState, question: (text: string, options: Options) => T): T | null {
  const text = state.doc.toString();
  try {
    return question(text, readChoices(text).options);
  } catch {
    return null;
  }
}

function completions({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  // Otherwise a list would open after every space, and take the Enter that was meant for a new line.
  if (!explicit && !/[\w.]/.test(state.sliceDoc(pos - 1, pos))) return null;
  const found = ask(state, (text, options) => complete(text, pos, options));
  if (!found) return null;
  const written = state.sliceDoc(found.from, found.to);
  if (!explicit && found.items.some(({ kind, insert }) => kind === "value" && insert === written))
    return null;
  return {
    from: found.from,
    // The list is filtered by what stands before the cursor, and an item replaces the rest of the word too.
    options: found.items.map(({ label, detail, insert }) => ({
      label,
      detail,
      apply: (view, item, from, to) =>
        view.dispatch({
          changes: { from, to: to + found.to - pos, insert },
          selection: { anchor: from + view.state.toText(insert).length },
          scrollIntoView: true,
          userEvent: "input.complete",
          annotations: pickedCompletion.of(item),
        }),
    })),
  };
}

function fixesAtCursor({ state, pos }: CompletionContext): CompletionResult {
  const { from, to } = state.selection.main;
  const fixes = ask(state, (text, options) => quickFixes(text, from, to, options)) ?? [];
  const options = fixes.map((fix) => ({
    label: fix.title.replaceAll("`", ""),
    detail: fix.rule,
    apply: (view: EditorView) => edit(view, state.doc.toString(), fix),
  }));
  const none = { label: "No quick fix here", apply: closeCompletion };
  return { from: pos, filter: false, options: options.length > 0 ? options : [none] };
}

function facts(view: EditorView, position: number): Tooltip | null {
  const found = ask(view.state, (text, options) => hover(text, position, options));
  if (!found) return null;
  const rows = found.facts.rows.flatMap(([label, text]) => [
    element("dt", "", label),
    element("dd", "", ...prose(text)),
  ]);
  const dom = element("div", "facts", element("code", "", found.facts.key), element("dl", "", ...rows));
  dom.role = "tooltip";
  return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
}

export function assistance(): Extension {
  // Quick fixes borrow the list of completions, which the keyboard and screen readers already know.
  let wantsFixes = false;
  const source = (context: CompletionContext) => {
    const answer = wantsFixes ? fixesAtCursor : completions;
    wantsFixes = false;
    return answer(context);
  };
  const listFixes = (view: EditorView) => {
    view.dispatch({ effects: closeHoverTooltips });
    closeCompletion(view);
    wantsFixes = true;
    return startCompletion(view);
  };
  const tellAtCursor = (view: EditorView) => {
    activateHover(view, view.state.selection.main.head, 1, {
      until: (change) => change.docChanged || change.selection !== undefined,
    });
    return true;
  };
  const closeTooltips = (view: EditorView) => {
    view.dispatch({ effects: closeHoverTooltips });
    return false;
  };
  return [
    autocompletion({
      override: [source],
      icons: false,
      // The name of a variable is completed one part after the other.
      activateOnCompletion: ({ label }) => label.endsWith("__"),
    }),
    hoverTooltip(facts, { hideOnChange: true }),
    keymap.of([
      { key: "Ctrl-.", run: listFixes },
      { key: "Ctrl-i", run: tellAtCursor },
      { key: "Escape", run: closeTooltips },
    ]),
  ];
}
