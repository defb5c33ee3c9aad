// Neither a redraw nor a shortcut takes the user's input.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import test from "node:test";
import { hasFocus, holdAnswers, openEditor, press, ROOT, type } from "./harness.js";

const SMALL = { width: 900, height: 600 };
const SHIRT = `${ROOT}/samples/adventurer/top/stripes.glb`;

const isOpen = (list) => list.evaluate((one) => one.matches(":open"));

test("a late pack leaves the fields of Atlas as the user has them", async (t) => {
  const editor = await openEditor(t, (opened) => {
    cpSync(`${ROOT}/samples/ui`, opened.path("ui"), { recursive: true });
    opened.sartor("pack", "ui", "-o", "out/atlas.json");
    opened.remember({ shell: { tab: "Atlas" }, atlas: { selected: ["star.png"] } });
  });
  const { page } = editor;
  await page.locator(".atlas-bar").getByText("star.png").waitFor();

  await t.test("four borders are typed with Tab", async () => {
    await editor.idle();
    const packs = await holdAnswers(page, "atlas.view");
    await page.getByLabel("Left border").selectText();
    await type(page, "11\t12\t1");
    await packs.next();
    await packs.waitForOne();
    await type(page, "3\t2");
    packs.release();
    await editor.idle();
    assert.ok(await hasFocus(page.getByLabel("Bottom border")));
    await type(page, "1");
    await page.keyboard.press("Control+s");
    await page.getByText("Saved out/atlas.json").waitFor();
    const { sprites } = JSON.parse(editor.sartor("atlas", "list", "out/atlas.json", "--json"));
    assert.deepEqual(sprites.find(({ name }) => name === "star.png").borders, [11, 12, 13, 21]);
  });

  await t.test("an open list stays open, and gains a new atlas", async () => {
    const list = page.getByLabel("Open atlas");
    await list.click();
    editor.sartor("pack", "ui", "-o", "more/atlas.json");
    await list.locator("[value='more/atlas.json']").waitFor({ state: "attached" });
    assert.ok(await isOpen(list));
  });
});

test("the keys of a focused control in Dress are no shortcuts", async (t) => {
  const { page } = await openEditor(t, { kit: "samples/adventurer" }, SMALL);
  const characters = page.locator(".chip");
  await page.getByLabel("Animation").waitFor();
  await page.getByLabel("Animation").focus();
  await type(page, "Running2");
  assert.ok(await hasFocus(page.getByLabel("Animation")));
  await page.getByLabel("Animation").selectOption("");
  await page.getByRole("button", { name: "Compare" }).focus();
  await type(page, " ");
  await page.getByRole("button", { name: "Remove character 2" }).waitFor();
  assert.equal(await characters.count(), 2);
  assert.ok(await hasFocus(page.getByRole("button", { name: "Compare" })));
});

test("Paint follows the folder while a field is typed in", async (t) => {
  const prepare = (editor) => {
    editor.remember({ shell: { tab: "Paint" } });
    cpSync(`${ROOT}/samples/adventurer/body/body.glb`, editor.path("body.glb"));
  };
  const editor = await openEditor(t, prepare, SMALL);
  const { page } = editor;
  await page.getByLabel("Material").focus();
  await type(page, "g");
  await editor.idle();
  await page.getByRole("heading", { name: "0 strokes" }).waitFor();

  await press(page, "Ground mask");
  const name = page.getByLabel("Mask name");
  await name.selectText();
  await type(page, "mss");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  cpSync(SHIRT, editor.path("shirt.glb"));
  await page.locator("option[value='shirt.glb']").waitFor({ state: "attached" });
  await type(page, "o");
  assert.equal(await name.inputValue(), "moss");
});

test("Dress is worked with the keyboard alone", async (t) => {
  const editor = await openEditor(t, { kit: "samples/adventurer" }, SMALL);
  const { page } = editor;
  const focused = page.locator(":focus");
  const slot = page.locator(".slot.open");
  await slot.locator(".tile").first().waitFor();

  await t.test("the thumbnails are one stop, and the focus follows what is worn", async () => {
    assert.equal(await slot.locator(".tile[tabindex='0']").count(), 1);
    await slot.locator(".tile[tabindex='0']").focus();
    await page.keyboard.press("End");
    await slot.locator(".tile:last-child[aria-pressed=true]:focus").waitFor();
  });

  await t.test("a slot that is moved keeps the focus", async () => {
    const titles = page.locator(".slot-title");
    const name = await titles.first().locator(".name").textContent();
    await titles.first().focus();
    for (const place of [1, 2]) {
      await page.keyboard.press("Alt+ArrowDown");
      await titles.nth(place).locator(".name").getByText(name, { exact: true }).waitFor();
    }
    assert.equal(await focused.locator(".name").textContent(), name);
  });

  await t.test("the view takes the arrow keys once it has the focus", async () => {
    const view = page.getByLabel("View", { exact: true });
    await view.focus();
    await editor.idle();
    const [worn, before] = [await slot.locator(".worn").textContent(), await view.screenshot()];
    await page.keyboard.press("Shift+ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    assert.notDeepEqual(await view.screenshot(), before);
    assert.equal(await slot.locator(".worn").textContent(), worn);
  });
});
