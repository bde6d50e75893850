// The CodeMirror editor, and what the rest of the page may do to it.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import {
  type Diagnostic,
  lintGutter,
  nextDiagnostic,
  previousDiagnostic,
  setDiagnostics,
} from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Language } from "emqx-policy";
import { colours, SYNTAX } from "./syntax";

const syntax = new Compartment();

/** Takes the place of the plain text area, with whatever was pasted there while the page loaded. */
export function createEditor(
  standIn: HTMLTextAreaElement,
  example: string,
  extensions: Extension,
): EditorView {
  const [hadFocus, isEmpty] = [document.activeElement === standIn, standIn.value === ""];
  const view = new EditorView({
    doc: isEmpty ? example : standIn.value,
    // Someone who is about to paste must not get their text mixed into the example.
    selection:
      isEmpty && hadFocus
        ? { anchor: example.length, head: 0 }
        : { anchor: standIn.selectionStart, head: standIn.selectionEnd },
    extensions: [
      extensions,
      lineNumbers(),
      lintGutter(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      indentUnit.of("  "),
      syntax.of(SYNTAX.yaml),
      colours,
      EditorView.contentAttributes.of({ "aria-label": "Manifest", "aria-describedby": "keys" }),
      // Tab is not bound, so that it leaves the editor.
      keymap.of([
        { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
    ],
  });
  standIn.replaceWith(view.dom);
  if (hadFocus) view.focus();
  return view;
}

export function setLanguage(view: EditorView, language: Language): void {
  if (syntax.get(view.state) === SYNTAX[language]) return;
  view.dispatch({ effects: syntax.reconfigure(SYNTAX[language]) });
}

export function underline(view: EditorView, diagnostics: Diagnostic[]): void {
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export function reveal(view: EditorView, range: { from: number; to: number }): void {
  const { length } = view.state.doc;
  const [anchor, head] = [Math.min(range.from, length), Math.min(range.to, length)];
  view.focus();
  // On a narrow screen the editor itself may be out of view.
  view.dom.scrollIntoView({ block: "nearest" });
  view.dispatch({
    selection: { anchor, head },
    effects: EditorView.scrollIntoView(anchor, { y: "center", xMargin: 100 }),
  });
}

/** Makes one step for undo. It does nothing if the text is no longer the one that the change was made for. */
export function edit(
  view: EditorView,
  basis: string,
  change: { from: number; to: number; insert: string },
): void {
  if (view.state.doc.toString() !== basis) return;
  view.focus();
  view.dispatch({
    changes: { from: change.from, to: change.to, insert: change.insert },
    selection: { anchor: change.from },
    scrollIntoView: true,
    annotations: isolateHistory.of("full"),
  });
}

/** Leaves the cursor where the texts begin to differ. */
export function replaceText(view: EditorView, basis: string, text: string): void {
  let same = 0;
  while (same < basis.length && basis[same] === text[same]) same++;
  const from = basis.slice(0, same).lastIndexOf("\n") + 1;
  edit(view, basis, { from, to: basis.length, insert: text.slice(from) });
}
