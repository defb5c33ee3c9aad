// Uses the PixiJS example as a visitor would, and saves a picture of the doll after each step.
import { ORIGIN, withPage } from "./chromium.js";

await withPage(process.cwd(), async (page) => {
  const save = (path) => page.locator("canvas").screenshot({ path });
  await page.goto(`${ORIGIN}/examples/pixi-doll/index.html`);
  await page.getByText("9 layers").waitFor();
  await save("first.png");
  await page.locator("[name=hair]").selectOption("tousled");
  await page.locator("[name=hat]").selectOption("witch");
  await page.locator("[name=held]").selectOption("none");
  await save("changed.png");
  await page.getByLabel("Show the meshes").check();
  await save("meshes.png");
});
