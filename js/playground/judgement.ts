// Everything that the package says of one text.
import type { Text } from "@codemirror/state";
import type { Finding, Fixed, Migrated, Options, Overview, Problem, Report } from "emqx-policy";
import { check, fix, migrate, show } from "emqx-policy";
import type { Choices } from "./controls";
import { isError, named } from "./words";

/** A finding, or a problem in the shape of one, with its place as offsets. */
export interface Entry extends Pick<Finding, "severity" | "line" | "message" | "help"> {
  /** A problem has none. */
  rule?: string;
  /** The resource, if the text has several. */
  owner?: string;
  isOfUpgrade: boolean;
  from: number;
  to: number;
  /** What it was found in, and how. */
  text: string;
  options: Options;
}

export interface Judgement {
  text: string;
  choices: Choices;
  reports: Report[];
  problems: Problem[];
  /** Only what the upgrade adds. */
  upgraded?: Report[];
  /** Errors first, and then in the order of the text. */
  entries: Entry[];
  overviews: Overview[];
  fixed?: Fixed;
  migrated?: Migrated;
}

export function judge(doc: Text, choices: Choices): Judgement {
  const [text, { options, upgrade, migrateTo }] = [doc.toString(), choices];
  const { resources: reports, problems } = check(text, options);
  const upgraded = upgrade && check(text, { ...options, ...upgrade }).resources;

  const entriesOf = (all: Report[], isOfUpgrade: boolean): Entry[] =>
    all.flatMap((report) =>
      report.findings.map((finding) => ({
        ...finding,
        owner: all.length > 1 ? named(report) : undefined,
        isOfUpgrade,
        from: offset(doc, finding.line, finding.column),
        to: offset(doc, finding.endLine, finding.endColumn),
        text,
        options: isOfUpgrade ? { ...options, ...upgrade } : options,
      })),
    );
  const unreadable = problems.map((problem): Entry => {
    const from = offset(doc, problem.line, problem.column);
    return { ...problem, severity: "error", isOfUpgrade: false, from, to: from, text, options };
  });
  const entries = [...unreadable, ...entriesOf(reports, false), ...entriesOf(upgraded ?? [], true)];
  entries.sort((one, other) => Number(isError(other)) - Number(isError(one)) || one.from - other.from);

  const isManifest = options.language === "yaml" && reports.length > 0;
  return {
    text,
    choices,
    reports,
    problems,
    upgraded,
    entries,
    overviews: isManifest ? show(text, options).resources : [],
    fixed: isManifest && entries.length > 0 ? fix(text, options) : undefined,
    migrated: isManifest && migrateTo ? migrate(text, migrateTo, options) : undefined,
  };
}

/** The package counts columns in code points, and the editor in UTF-16 units. */
function offset(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  let index = 0;
  for (let passed = 1; passed < column && index < text.length; passed++) {
    index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  }
  return from + index;
}
