// What an upgrade changes beside its findings.
import type { Report } from "emqx-policy";
import { element, table } from "./dom";
import { bullets } from "./prose";
import { named } from "./words";

export function upgradePreview(report: Report): HTMLElement[] {
  if (!report.preview) return [];
  const { title, notes, stops, defaults, ports } = report.preview;
  const changes = (heading: string, rows: (string | null)[][]) => {
    const body = rows.map((row) => ({ cells: row.map((cell) => [cell ?? "none"]) }));
    return rows.length > 0 ? [table([heading, "Before", "After"], body)] : [];
  };
  const parts = [
    ...bullets("ul", notes),
    ...(stops.length > 0 ? [element("h3", "", "Stops on the way"), ...bullets("ol", stops)] : []),
    ...changes(
      "Default",
      defaults.map(({ key, from, to }) => [key, from, to]),
    ),
    ...changes(
      "Listener or port",
      ports.map(({ name, from, to }) => [name, from, to]),
    ),
  ];
  return [
    element("h2", "", `Upgrade of ${named(report)} `, element("small", "", title)),
    ...(parts.length > 0 ? parts : [element("p", "help", "No default and no port changes.")]),
  ];
}
