// The Dress tab loses neither characters nor input.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { choose, openSlot, save, SMALL, wear } from "./dressing.js";
import { fromMiddle, hasFocus, holdAnswers, openEditor, press, ROOT } from "./harness.js";

const KIT = { kit: "samples/adventurer" };
const fixture = (name) => JSON.parse(readFileSync(`${ROOT}/tests/fixtures/${name}`, "utf8"));
const partNames = (page) => page.locator(".card:has(.grip) .card-head .label").allTextContents();

test("the characters of 0.1.0 open whole, and outlast the Wardrobe list and a restart", async (t) => {
  const { dress } = fixture("editor-state-v1-characters.json");
  const editor = await openEditor(
    t,
    (made) => {
      cpSync(`${ROOT}/samples/adventurer`, made.path("kit"), { recursive: true });
      cpSync(`${ROOT}/samples/doll`, made.path("doll"), { recursive: true });
      made.remember({ dress });
    },
    SMALL,
  );
  const { page } = editor;
  await page.locator(".card", { hasText: "sword" }).getByText("hand.R").waitFor();
  await page.getByLabel("Wardrobe", { exact: true }).focus();
  await page.keyboard.press("ArrowUp");
  await page.locator(".painted").waitFor();
  await page.keyboard.press("ArrowUp");
  await page.locator(".slot .worn").getByText("bow").waitFor();
  await editor.idle();
  await editor.stop("SIGKILL");
  await editor.start();
  await page.getByLabel("Wardrobe", { exact: true }).selectOption("kit");
  await save(page, "Save look", "robe.look.json");
  assert.deepEqual(editor.readJson("robe.look.json").paint, dress.characters[1].look.paint);
  assert.deepEqual(editor.readJson(".sartor/editor.json").dress.characters, dress.characters);
});

test("loose files are reordered, saved and opened again, with the body innermost", async (t) => {
  const editor = await openEditor(
    t,
    { ...KIT, "z9.glb": "samples/adventurer/body/body.glb" },
    SMALL,
  );
  const { page } = editor;
  const first = page.locator(".card").first();
  await page.getByLabel("Wardrobe", { exact: true }).selectOption("");
  await page.getByLabel("Skeleton", { exact: true }).selectOption("kit/skeleton.glb");
  await choose(page, "Add parts", "kit/legs/shorts.glb", "kit/top/robe.glb", "z9.glb");
  await first.getByText("z9").waitFor();
  const grip = page.getByRole("button", { name: "Move robe", exact: true });
  await grip.press("Alt+ArrowUp");
  await page.locator(".card").last().getByText("shorts").waitFor();
  assert.deepEqual(await partNames(page), ["z9", "robe", "shorts"]);
  assert.ok(await hasFocus(grip));

  await first.getByRole("button", { name: "All meshes" }).click();
  await press(page, "None");
  await press(page, "Choose");
  await page.getByText("Tick at least one").waitFor();
  await page.getByRole("button", { name: "Only this" }).first().click();
  assert.equal(await page.locator("dialog :checked").count(), 1);
  await press(page, "Choose");

  await save(page, "Save outfit", "saved/mine.outfit.json");
  const files = editor.readJson("saved/mine.outfit.json").parts.map(({ file }) => file);
  assert.deepEqual(files, ["../z9.glb", "../kit/top/robe.glb", "../kit/legs/shorts.glb"]);
  mkdirSync(editor.path("old"));
  cpSync(`${ROOT}/tests/fixtures/outfit-v1.json`, editor.path("old/v1.outfit.json"));
  await save(page, "Save outfit", "other.outfit.json");
  await choose(page, "Open outfit", "old/v1.outfit.json");
  await page.getByText("hand.L, hand.R").waitFor();
  await save(page, "Save outfit", "old/again.outfit.json");
  assert.deepEqual(editor.readJson("old/again.outfit.json"), fixture("outfit-v1.json"));
  await choose(page, "Open outfit", "saved/mine.outfit.json");
  await first.getByText("z9").waitFor();
  assert.deepEqual(await partNames(page), ["z9", "robe", "shorts"]);
});

test("a late answer takes neither a tint nor a key press", async (t) => {
  const editor = await openEditor(t, { doll: "samples/doll" }, SMALL);
  const { page } = editor;
  await wear(page, "hair", "bob");
  const names = await page.locator(".slot.open .tile").allTextContents();
  await openSlot(page, "hair");
  const answers = await holdAnswers(page, "wardrobe.change");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await answers.waitForOne();
  await page.getByLabel("Tint hair", { exact: true }).first().fill("#3366cc");
  await press(page, "Save look");
  answers.release();
  await press(page, "Save");
  await page.getByText("Saved character-1.look.json").waitFor();
  const look = editor.readJson("character-1.look.json");
  assert.deepEqual([look.wear.hair, look.tints.hair], [names[names.indexOf("bob") + 2], "#3366cc"]);

  const { order } = editor.readJson("doll/wardrobe.json");
  const edits = await holdAnswers(page, "wardrobe.edit");
  await page.locator(".slot-title").first().press("Alt+ArrowDown");
  await page.keyboard.press("Alt+ArrowDown");
  edits.release();
  await save(page, "Save look", "later.json");
  assert.equal(editor.readJson("doll/wardrobe.json").order.at(-3), order.at(-1));
});

test("a click counts while the wardrobe is being read again", async (t) => {
  const editor = await openEditor(t, { doll: "samples/doll" }, SMALL);
  const { page } = editor;
  const addHat = (name) =>
    cpSync(editor.path("doll/hat/bow.png"), editor.path(`doll/hat/${name}.png`));
  const tile = (name) => page.locator(".slot.open .tile", { hasText: name });
  await openSlot(page, "hat");

  // The new list comes between press and release.
  await tile("crown").locator("img").waitFor();
  await page.mouse.move(...(await fromMiddle(tile("crown"))));
  await page.mouse.down();
  addHat("y");
  await page.locator(".slot.open .tile").getByText("y", { exact: true }).waitFor();
  await page.mouse.up();
  await page.locator(".slot.open .worn").getByText("crown").waitFor();

  // The list has a file that came after the stage's reading, and before the page's next look.
  let list;
  const listed = new Promise((resolve) => (list = resolve));
  await page.route("**/api/wardrobe.open?*", (request) => listed.then(() => request.continue()));
  // The stage may still be answering for the crown, so only this request tells that z1 was seen.
  const asked = page.waitForRequest("**/api/wardrobe.open?*");
  const shown = page.waitForResponse("**/api/wardrobe.show?*");
  addHat("z1");
  await Promise.all([asked, shown]);
  await (await holdAnswers(page, "files.stamp")).waitForOne();
  addHat("z2");
  list();
  await wear(page, "hat", "z2");
});
