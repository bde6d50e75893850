// The findings, the listener table and the fixed manifest.
import { diffLines } from "diff";
import type { Finding, Fixed, Identity, Overview, Problem } from "emqx-policy";
import { element, prose } from "./dom";
import { type Mark, select } from "./editor";

/** A finding, or a problem in the shape of one. */
export type Entry = Mark & Pick<Finding, "rule" | "message" | "help">;

const MAX_LISTED = 100;

export function asEntry(problem: Problem): Entry {
  return {
    ...problem,
    rule: "unreadable",
    severity: "error",
    endLine: problem.line,
    endColumn: problem.column,
  };
}

export function findingItems(entries: Entry[]): HTMLElement[] {
  const items = entries.slice(0, MAX_LISTED).map((entry) => {
    const place = element("button", "place", `line ${entry.line}`);
    place.addEventListener("click", () => select(entry));
    return element(
      "li",
      entry.severity,
      element(
        "div",
        "title",
        element("strong", "", entry.severity),
        element("span", "rule", entry.rule),
        place,
      ),
      element("p", "", ...prose(entry.message)),
      element("p", "help", ...prose(entry.help)),
    );
  });
  const rest = entries.length - items.length;
  return rest > 0 ? [...items, element("li", "", `and ${rest} more`)] : items;
}

function named({ namespace, name }: Identity): string {
  return [namespace, name].filter(Boolean).join("/");
}

/** Lets the long name of a variable wrap between its parts. */
function breakable(text: string): (Node | string)[] {
  return text.split(/(?<=__)/).flatMap((part) => [part, element("wbr", "")]);
}

export function listenerTable(overview: Overview): HTMLElement[] {
  const heading = element(
    "h2",
    "",
    `Listeners of ${named(overview)} `,
    element("small", "", `${overview.operator}, ${overview.broker}`),
  );
  if (overview.listeners === null) {
    return [heading, element("p", "help", "The config cannot be read, so no listener will run.")];
  }
  const row = (tag: "th" | "td", className: string, cells: string[]) =>
    element("tr", className, ...cells.map((cell) => element(tag, "", ...breakable(cell))));
  const listeners = overview.listeners.map(({ listener, pods, bind, state, setBy, exposedAs }) =>
    row("td", state, [listener, pods, state === "off" ? "off" : bind, setBy, exposedAs.join(", ") || "none"]),
  );
  const table = element(
    "table",
    "",
    row("th", "", ["Listener", "Pods", "Bind", "Set by", "Service port"]),
    ...listeners,
  );
  const deadEnds = overview.servicePorts
    .filter((port) => port.listener === null)
    .map(({ service, port }) => `${service}:${port ?? "?"} leads to no listener`);
  const notes = [...deadEnds, ...overview.caveats].map((note) => element("p", "help", ...prose(note)));
  return [heading, element("div", "scrolls", table), ...notes];
}

export function fixedManifest(fixed: Fixed, original: string, adopt: (text: string) => void): HTMLElement[] {
  if (fixed.fixes.length === 0) return [];
  const button = element("button", "action", "Use it");
  button.addEventListener("click", () => adopt(fixed.text));
  const summaries = fixed.fixes
    .slice(0, MAX_LISTED)
    .map(({ rule, summary }) => element("li", "", ...prose(summary), " ", element("span", "rule", rule)));
  return [
    element("h2", "", "Fixed manifest", button),
    element("ul", "fixes", ...summaries),
    withNewLinesMarked(fixed.text, original),
  ];
}

function withNewLinesMarked(text: string, original: string): HTMLElement {
  const kept = diffLines(original, text).filter((change) => !change.removed);
  return element(
    "pre",
    "scrolls",
    ...kept.map(({ added, value }) => (added ? element("ins", "", value) : value)),
  );
}
