export type Content = Node | string;

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** Strings become text nodes, so nothing from a manifest is ever read as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, label: Content[], press: () => void): HTMLButtonElement {
  const made = element("button", className, ...label);
  made.type = "button";
  made.addEventListener("click", press);
  return made;
}

/** On a narrow screen each row becomes a block, in which a cell is named by its `data-heading`. */
export function table(headings: string[], rows: { className?: string; cells: Content[][] }[]): HTMLElement {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  const body = rows.map(({ className = "", cells }) => {
    const row = element("tr", className);
    for (const [index, content] of cells.entries()) {
      const cell = element("td", "", element("span", "", ...content));
      cell.dataset.heading = headings[index];
      row.append(cell);
    }
    return row;
  });
  return element("table", "", element("thead", "", head), element("tbody", "", ...body));
}
