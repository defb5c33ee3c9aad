import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import test from "node:test";
import { drop, openEditor, press, ROOT } from "./harness.js";

const ON_ATLAS = { tab: "Atlas", offerSamples: false };

test("an empty folder is offered the samples, and a stopped server is said", async (t) => {
  const editor = await openEditor(t);
  const offer = editor.page.getByRole("button", { name: "Use the samples" });
  await offer.waitFor();
  await editor.page.keyboard.press("2"); // Atlas, which leaves the samples alone.
  await offer.click();
  await offer.waitFor({ state: "hidden" });
  const name = "samples/doll/hat/bow.png";
  assert.deepEqual(readFileSync(editor.path(name)), readFileSync(`${ROOT}/${name}`));
  await editor.stop("SIGKILL");
  await editor.page.locator(".banner").waitFor();
  await editor.start();
});

test("remembered values of the wrong kind give way to the defaults", async (t) => {
  const { page } = await openEditor(t, (editor) =>
    editor.remember({ shell: ON_ATLAS, atlas: { drafts: 5, selected: null } }),
  );
  await page.getByText("Drop images or folders here").waitFor();
});

test("a page asks before it replaces the unsaved work of another", async (t) => {
  const editor = await openEditor(t, (opened) => opened.remember({ shell: ON_ATLAS }));
  const [first, second] = [editor.page, await editor.newPage()];
  const listed = (page, name) => page.locator(".atlas-list").getByText(name).waitFor();
  const kept = () =>
    editor.readJson(".sartor/editor.json").atlas.drafts[0].images.map(({ name }) => name);
  await second.goto(first.url());
  await second.getByText("Drop images or folders here").waitFor();

  await drop(first, { "a.png": "ui/star.png" });
  await listed(first, "a.png");
  await drop(second, { "b.png": "ui/heart.png" });
  await press(second, "Load it");
  await listed(second, "a.png");
  assert.deepEqual(kept(), ["a.png"]);

  await drop(second, { "c.png": "ui/heart.png" });
  await listed(second, "c.png");
  await drop(first, { "d.png": "ui/dial.png" });
  await press(first, "Replace it");
  await listed(first, "d.png");
  assert.deepEqual(kept(), ["a.png", "d.png"]);
  await second.close();
});

test("messages are dismissed, and long names are shown whole", async (t) => {
  const names = ["Male_Peasant_Arms_Leather", "Male_Peasant_Body_Leather"];
  const { page } = await openEditor(t, (editor) => {
    cpSync(`${ROOT}/samples/doll`, editor.path("doll"), { recursive: true });
    for (const name of names) {
      cpSync(editor.path("doll/hat/bow.png"), editor.path(`doll/hat/${name}.png`));
    }
    writeFileSync(editor.path("doll/hat/torn.png"), "no picture");
    editor.remember({ dress: { slot: "hat" } });
  });
  for (const name of names) {
    const label = page.locator(".tile .label", { hasText: name });
    assert.ok(await label.evaluate((one) => one.scrollWidth <= one.clientWidth), name);
  }

  await press(page, "torn");
  const failure = page.getByRole("alert").filter({ hasText: "torn.png" });
  await failure.getByRole("button", { name: "Dismiss" }).click();
  await page.keyboard.press("ArrowDown"); // A redraw does not bring it back.
  await page.locator(".slot.open:not([data-key=hat])").waitFor();
  assert.equal(await failure.count(), 0);

  await page.keyboard.press("2");
  await drop(page, { "rig.glb": "adventurer/skeleton.glb" });
  await page.locator(".toast").waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".toast").count(), 0);
});
