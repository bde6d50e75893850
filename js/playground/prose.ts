// A message as the page shows it.
import { controlLabelled, goTo } from "./controls";
import { button, type Content, element } from "./dom";
import { withoutFlags } from "./flags.js";

/** What stands between backticks becomes code. */
export function prose(text: string): Content[] {
  return withoutFlags(text)
    .split("`")
    .flatMap((part, index) => (index % 2 === 1 ? [element("code", "", part)] : withControls(part)));
}

/** A control's label in “” becomes a link to that control. */
export function withControls(text: string): Content[] {
  return text.split(/(“[^“”]+”)/).map((part) => {
    const control = part.startsWith("“") ? controlLabelled(part.slice(1, -1)) : undefined;
    return control ? button("link", [part], () => goTo(control)) : part;
  });
}

export function bullets(tag: "ul" | "ol", sentences: string[]): HTMLElement[] {
  const items = sentences.map((sentence) => element("li", "", ...prose(sentence)));
  return items.length > 0 ? [element(tag, "", ...items)] : [];
}
