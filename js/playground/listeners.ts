// What each broker will listen on, and the Service ports that lead there.
import type { Listener, Overview } from "emqx-policy";
import { type Content, element, table } from "./dom";
import { prose } from "./prose";
import { named } from "./words";

export function listenerTable(overview: Overview): HTMLElement[] {
  const releases = element("small", "", `${overview.operator}, ${overview.broker}`);
  const heading = element("h2", "", `Listeners of ${named(overview)} `, releases);
  if (overview.listeners === null) {
    return [heading, element("p", "help", "The config cannot be read, so no listener will run.")];
  }
  const rows = overview.listeners.map((it) => ({ className: it.state, cells: cells(it) }));
  const deadEnds = overview.servicePorts
    .filter((port) => port.listener === null)
    .map(({ service, port, protocol }) => `${service}:${port ?? "?"}/${protocol} leads to no listener`);
  return [
    heading,
    table(["Listener", "Pods", "Bind", "State", "Set by", "Service port"], rows),
    ...[...deadEnds, ...overview.caveats].map((note) => element("p", "help", ...prose(note))),
  ];
}

function cells({ listener, pods, bind, protocol, state, setBy, exposedAs }: Listener): Content[][] {
  return [
    breakable(listener),
    [pods],
    protocol === "UDP" ? [bind, " ", element("span", "tag", "UDP")] : [bind],
    [state === "unknown" ? element("span", "tag warning", state) : state],
    breakable(setBy),
    [exposedAs.join(", ") || "none"],
  ];
}

/** Lets a long key or variable wrap between its parts. */
function breakable(text: string): Content[] {
  return text.split(/(?<=__|\.)/).flatMap((part) => [part, element("wbr", "")]);
}
