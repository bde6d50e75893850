// Writes the picture in docs/node.md.
import { fileURLToPath } from "node:url";
import { launch, PAGE } from "./browser.js";

const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 1490 } });
  await page.goto(PAGE);
  await page.getByRole("heading", { name: "Fixed manifest" }).waitFor();
  await page.screenshot({ path: fileURLToPath(new URL("../../docs/playground.png", import.meta.url)) });
} finally {
  await browser.close();
}
