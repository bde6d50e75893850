// A rule's page. Its Markdown becomes elements directly, since the page's policy forbids setting HTML.
import { type Rule, rules } from "emqx-policy";
import { Lexer, type MarkedToken, type Token } from "marked";
import { button, type Content, element, table } from "./dom";
import { withoutFlags } from "./flags.js";
import { withControls } from "./prose";

let catalogue: Rule[] | undefined;

function ruleNamed(name: string): Rule | undefined {
  catalogue ??= rules();
  return catalogue.find((rule) => rule.name === name);
}

export function rulePage(name: string): HTMLElement {
  const page = element("article", "rule-page");
  page.ariaLabel = `The rule ${name}`;
  page.tabIndex = -1;
  page.append(...render(Lexer.lex(withoutFlags(ruleNamed(name)?.page ?? "")), page));
  return page;
}

function render(tokens: Token[], page: HTMLElement): Content[] {
  const inside = (children: Token[]) => render(children, page);
  return (tokens as MarkedToken[]).flatMap((token): Content | Content[] => {
    switch (token.type) {
      case "space":
        return [];
      case "heading":
        return element(token.depth === 1 ? "h3" : "h4", "", ...inside(token.tokens));
      case "paragraph":
        return element("p", "", ...inside(token.tokens));
      case "strong":
      case "em":
        return element(token.type, "", ...inside(token.tokens));
      case "code":
        return element("pre", "", token.text);
      case "codespan":
        return element("code", "", token.text);
      case "list":
        return element(
          token.ordered ? "ol" : "ul",
          "",
          ...token.items.map((it) => element("li", "", ...inside(it.tokens))),
        );
      case "table":
        return table(
          token.header.map((cell) => cell.text),
          token.rows.map((row) => ({ cells: row.map((cell) => inside(cell.tokens)) })),
        );
      case "link":
        return link(token.href, inside(token.tokens), page);
      case "text":
        return token.tokens ? inside(token.tokens) : withControls(token.text);
      case "escape":
        return token.text;
      default:
        return token.raw;
    }
  });
}

/** Another rule's page opens below this one. No link leads off the page. */
function link(address: string, label: Content[], page: HTMLElement): Content[] {
  const other = ruleNamed(address.replace(/\.md$/, ""));
  if (!other) return label;
  let opened: HTMLElement | undefined;
  const open = () => {
    opened ??= rulePage(other.name);
    page.after(opened);
    opened.focus();
  };
  return [button("link", label, open)];
}
