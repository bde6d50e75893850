// A transparent text area over a copy of its text, in which findings are underlined.
import type { Finding } from "emqx-policy";
import { byId, element } from "./dom";

export type Mark = Pick<Finding, "severity" | "line" | "column" | "endLine" | "endColumn">;

export const manifest = byId("manifest", HTMLTextAreaElement);
const backdrop = byId("marks", HTMLDivElement);

export function drawMarks(marks: Mark[]): void {
  const byLine = new Map<number, Mark[]>();
  for (const mark of marks) byLine.set(mark.line, [...(byLine.get(mark.line) ?? []), mark]);
  const lines = document.createDocumentFragment();
  for (const [index, text] of manifest.value.split("\n").entries()) {
    lines.append(drawLine(text, byLine.get(index + 1) ?? []));
  }
  backdrop.replaceChildren(lines);
}

function drawLine(text: string, marks: Mark[]): HTMLElement {
  if (marks.length === 0) return element("div", "line", text);
  const severity = marks.some((mark) => mark.severity === "error") ? "error" : "warning";
  const line = element("div", `line ${severity}`);
  // Columns count code points; the space is for a mark at the very end.
  const characters = [...text, " "];
  let drawn = 0;
  for (const mark of marks.sort((one, other) => one.column - other.column)) {
    const start = Math.max(mark.column - 1, drawn);
    const end = Math.max(mark.endLine === mark.line ? mark.endColumn - 1 : characters.length, mark.column);
    if (end <= start) continue;
    line.append(
      characters.slice(drawn, start).join(""),
      element("mark", mark.severity, characters.slice(start, end).join("")),
    );
    drawn = end;
  }
  line.append(characters.slice(drawn).join(""));
  return line;
}

export function select(mark: Mark): void {
  const lines = manifest.value.split("\n");
  const offset = (line: number, column: number) =>
    [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n")
      .length;
  manifest.focus({ preventScroll: true });
  manifest.setSelectionRange(offset(mark.line, mark.column), offset(mark.endLine, mark.endColumn));
  backdrop.children[mark.line - 1]?.scrollIntoView({ block: "nearest" });
}
