// Writes the picture in docs/node.md.
import { fileURLToPath } from "node:url";
import { launch, PAGE } from "./browser.js";

const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 1280 } });
  await page.goto(PAGE);
  await page.getByRole("heading", { name: "Fixed manifest" }).waitFor();
  await page.getByRole("button", { name: "line 14" }).click();
  await page.keyboard.press("ArrowLeft");
  for (const _ of "max_") await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Control+Space");
  await page.getByRole("listbox", { name: "Completions" }).waitFor();
  await page.screenshot({ path: fileURLToPath(new URL("../../docs/playground.png", import.meta.url)) });
} finally {
  await browser.close();
}
