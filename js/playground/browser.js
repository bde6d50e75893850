// Opens the built playground in the Chromium that CHROMIUM names.
import { chromium } from "playwright-core";

export const PAGE = new URL("../../dist/playground/index.html", import.meta.url).href;

export function launch() {
  const executablePath = process.env.CHROMIUM;
  if (!executablePath) throw new Error("set CHROMIUM to the path of a Chromium; `make test-playground` does");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return chromium.launch({ executablePath, args });
}
