// node draw.js ENGINE < SCENES.json
// Has browser/ENGINE.js draw each scene from the atlases in this folder, and saves it as N.png.
import { readFileSync, writeFileSync } from "node:fs";
import { ORIGIN, withPage } from "./chromium.js";

const engine = process.argv[2];
const scenes = JSON.parse(readFileSync(0, "utf8"));

await withPage(process.cwd(), async (page) => {
  await page.goto(`${ORIGIN}/tests/engines/browser/index.html`);
  for (const [index, scene] of scenes.entries()) {
    const url = await page.evaluate(
      async ([module, scene]) => (await import(module)).draw(scene),
      [`${ORIGIN}/tests/engines/browser/${engine}.js`, scene],
    );
    writeFileSync(`${index}.png`, Buffer.from(url.split(",")[1], "base64"));
  }
});
