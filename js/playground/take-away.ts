// Copy and Download.
import type { Language } from "emqx-policy";
import { button, element } from "./dom";

export function takeAway(read: () => { text: string; language: Language }): HTMLElement[] {
  const outcome = element("span", "help");
  outcome.ariaLive = "polite";
  const copyButton = button("action", ["Copy"], async () => {
    outcome.textContent = (await copy(read().text)) ? "Copied" : "The browser refused; use Download";
  });
  copyButton.addEventListener("blur", () => outcome.replaceChildren());
  const downloadButton = button("action", ["Download"], () => {
    const { text, language } = read();
    download(text, language === "hocon" ? "emqx.conf" : "emqx.yaml");
  });
  return [outcome, copyButton, downloadButton];
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that is served over plain HTTP has no `navigator.clipboard`.
    const supply = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return isCopied;
  }
}

function download(text: string, name: string): void {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
