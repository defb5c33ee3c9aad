// The Atlas tab keeps the user's work, whatever is late, and does only what it shows.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import test from "node:test";
import {
  drop,
  eventually,
  hasFocus,
  holdAnswers,
  openEditor,
  press,
  ROOT,
  type,
} from "./harness.js";

const ATLAS = "out/atlas.json";
const WALK = { "walk/0.png": "ui/star.png", "walk/1.png": "ui/heart.png" };
const RUN = { "run/0.png": "ui/star.png", "run/1.png": "ui/dial.png" };
const NEW = { atlas: "", images: [], removed: [], edits: [], settings: {}, keepLayout: false };

async function openAtlas(t, prepare = () => {}, atlas = {}) {
  const editor = await openEditor(t, (opened) => {
    cpSync(`${ROOT}/samples/ui`, opened.path("ui"), { recursive: true });
    opened.remember({ shell: { tab: "Atlas" }, atlas });
    prepare(opened);
  });
  const { page } = editor;
  const rows = page.locator(".atlas-list [role=option]");
  const named = (name) => page.getByText(name, { exact: true });
  const row = (name) => rows.filter({ has: named(name) });
  const packed = async () => {
    await page.locator(".atlas-figures:not(.stale)").waitFor();
    await editor.idle();
  };
  const saved = async () => {
    await page.getByText(`Saved ${ATLAS}`).waitFor();
    await packed();
    await page.locator(".toast .dismiss").evaluateAll((all) => all.forEach((one) => one.click()));
  };
  return {
    editor,
    page,
    row,
    packed,
    saved,
    names: () => rows.locator(".label").allTextContents(),
    marked: (name, mark) => row(name).getByText(mark, { exact: true }).waitFor(),
    set: async (label, value) => {
      await page.getByLabel(label, { exact: true }).fill(String(value));
      await page.keyboard.press("Enter");
    },
    save: async () => (await press(page, "Save"), saved()),
    saveNew: async () => (
      await press(page, "Save"),
      await page.getByLabel("Save as").press("Enter"),
      saved()
    ),
    frames: () => editor.readJson(ATLAS).frames,
    sprites: () => {
      const { sprites } = JSON.parse(editor.sartor("atlas", "list", ATLAS, "--json"));
      return Object.fromEntries(sprites.map((sprite) => [sprite.name, sprite]));
    },
  };
}

const packUi = (editor) => editor.sartor("pack", "ui", "-o", ATLAS);
const switchOf = (page, name) => page.getByRole("switch", { name });

test("a saved atlas is edited", async (t) => {
  const { editor, page, row, packed, saved, save, set, frames, sprites } = await openAtlas(
    t,
    packUi,
  );
  const settings = () => editor.readJson(ATLAS).meta.sartor.settings;
  await packed();

  await t.test("the layout is kept through Save, Discard and a reload", async () => {
    await switchOf(page, "Keep the layout").check();
    await set("Pivot x", 0);
    await save();
    await set("Pivot x", 1);
    await press(page, "Discard");
    await packed();
    await page.reload();
    await packed();
    assert.ok(await switchOf(page, "Keep the layout").isChecked());
    const before = frames();
    await drop(page, { "big.png": "doll/hat/bow.png" });
    await row("big.png").waitFor();
    await save();
    Object.entries(before).forEach(([name, one]) => assert.deepEqual(frames()[name], one));
  });

  await t.test("a rotation that was chosen outlasts a change of shape", async () => {
    await switchOf(page, "Rotate").check();
    await press(page, "Tight");
    await press(page, "Rectangle");
    await packed();
    assert.ok(await switchOf(page, "Rotate").isChecked());
    await press(page, "Discard");
  });

  await t.test("one border and one axis of several sprites change alone", async () => {
    await row("star.png").click();
    await set("Top border", 5);
    await set("Pivot y", 0);
    await row("heart.png").click();
    await set("Right border", 7);
    await row("star.png").click({ modifiers: ["Control"] });
    assert.equal(await page.getByLabel("Top border").inputValue(), "");
    await set("Left border", 3);
    await set("Pivot x", 1);
    await save();
    const { "star.png": star, "heart.png": heart } = sprites();
    assert.deepEqual(
      [star.borders, star.pivot],
      [
        [3, 5, 0, 0],
        [1, 0],
      ],
    );
    assert.deepEqual(
      [heart.borders, heart.pivot],
      [
        [3, 0, 7, 0],
        [1, 0.5],
      ],
    );
  });

  await t.test("Save waits for the pack, and a change during it is saved next", async () => {
    const packs = await holdAnswers(page, "atlas.view");
    const saves = await holdAnswers(page, "atlas.save");
    await drop(page, { "late.png": "ui/dial.png" });
    await packs.waitForOne();
    await page.keyboard.press("Control+s");
    packs.release();
    await saves.next();
    await saves.waitForOne();
    assert.ok("late.png" in frames());
    await set("Padding", 6);
    await page.keyboard.press("Control+s");
    saves.release();
    await page.locator(".atlas-save .primary:disabled").waitFor();
    await saved();
    assert.equal(settings().padding, 6);
    assert.equal(await page.getByText("changed on disk").count(), 0);
  });

  await t.test("an image that is dropped during a save is not tidied away", async () => {
    const saves = await holdAnswers(page, "atlas.save");
    const uploads = await holdAnswers(page, "atlas.drop");
    await set("Padding", 4);
    await page.keyboard.press("Control+s");
    await saves.waitForOne();
    await drop(page, { "kept.png": "doll/hat/crown.png" });
    await uploads.waitForOne();
    saves.release();
    await page.locator(".atlas-save .primary:disabled").waitFor();
    await page.locator(".atlas-figures:not(.stale)").waitFor();
    uploads.release();
    await row("kept.png").waitFor();
    await press(page, "Save");
    await eventually(() => "kept.png" in frames());
    await saved();
  });

  await t.test("what cannot be undone is asked first, once", async () => {
    await set("Alpha cut", 40);
    await switchOf(page, "Premultiply").check();
    await press(page, "Save");
    const question = page.locator("dialog", { hasText: /40 or less.*premultiplies.*be undone/ });
    await question.waitFor();
    await page.keyboard.press("Enter");
    await question.waitFor({ state: "detached" });
    assert.equal(settings().alphaThreshold, 0);
    await press(page, "Save");
    await press(page, "Save anyway");
    await saved();
    assert.equal(settings().alphaThreshold, 40);
    await set("Padding", 2);
    await save();
  });

  await t.test("an export is offered as it was made", async () => {
    await press(page, "Export…");
    await switchOf(page, "Name sprites without").check();
    await set("Into folder", "game/art");
    await page.locator("dialog").waitFor({ state: "detached" });
    await press(page, "Export…");
    assert.equal(await page.getByLabel("Into folder").inputValue(), "game/art");
    assert.ok(await switchOf(page, "Name sprites without").isChecked());
    await page.keyboard.press("Escape");
  });

  await t.test("sprites are chosen and previewed by keys", async () => {
    await page.getByPlaceholder("Search").focus();
    for (const key of ["Enter", "End", "Control+ArrowUp", "Control+ArrowUp", "Space"]) {
      await page.keyboard.press(key);
    }
    const selected = page.locator("[aria-selected=true] .label");
    assert.deepEqual(await selected.allTextContents(), ["late.png", "star.png"]);
    await set("Drawn width", 300);
    await type(page, "\t\t\t");
    assert.ok(await hasFocus(page.getByLabel("Preview")));
    await page.locator(".atlas-lamp.lit", { hasText: "Rectangle" }).waitFor();
  });
});

test("folders keep their sprites apart, and find them again", async (t) => {
  const { editor, page, names, marked, packed, saveNew, save } = await openAtlas(t);
  const all = ["0.png", "1.png", "run/0.png", "run/1.png"];

  await t.test("run/ after walk/ is added", async () => {
    await drop(page, WALK);
    await packed();
    await drop(page, RUN);
    await marked("run/0.png", "add");
    assert.deepEqual(await names(), all);
    await saveNew();
  });

  await t.test("walk/ again is an update, though every frame has changed", async () => {
    await drop(page, { "walk/0.png": "ui/dial.png", "walk/1.png": "ui/star.png" });
    await marked("1.png", "update");
    assert.deepEqual(await names(), all);
    await save();
  });

  await t.test("another character's run/ is added", async () => {
    await drop(page, { "orc/run/0.png": "ui/heart.png", "orc/run/1.png": "ui/heart.png" });
    await marked("orc/run/0.png", "add");
    await press(page, "Discard");
  });

  await t.test("the atlas's own folder opens it", async () => {
    await page.getByLabel("Open atlas").selectOption("");
    await page.getByText("Drop images or folders here").waitFor();
    const files = ["out/atlas.json", "out/atlas.png"].map((name) => [name, editor.path(name)]);
    await drop(page, Object.fromEntries(files));
    await packed();
    assert.deepEqual(await names(), all);
  });
});

test("the folders of an atlas that the command packed are told by their pixels", async (t) => {
  const { editor, page, names, marked, packed } = await openAtlas(t, (opened) => {
    packUi(opened);
    opened.sartor("atlas", "extract", ATLAS, "-o", "extracted");
  });
  const chooseProject = async () => {
    await press(page, "Add images…");
    await page.getByRole("button", { name: /^sartor-/ }).click();
  };
  await packed();
  const before = await names();

  await t.test("one with other pixels is added, and can be made an update", async () => {
    await drop(page, { "dark/star.png": "ui/dial.png" });
    await marked("dark/star.png", "add");
    await press(page, "Update those sprites instead");
    await marked("star.png", "update");
    await press(page, "Discard");
  });

  await t.test("the project's folder adds nothing, but offers a changed file", async () => {
    await packed();
    await chooseProject();
    await page.getByText("The atlas has all of these already").waitFor();
    await page.keyboard.press("Escape");
    const files = ["ui/star.png", "extracted/star.png"];
    const top = basename(editor.folder);
    await drop(page, Object.fromEntries(files.map((one) => [`${top}/${one}`, editor.path(one)])));
    await page.getByText("The atlas has all of these already").waitFor();
    cpSync(editor.path("ui/dial.png"), editor.path("ui/star.png"));
    await chooseProject();
    await marked("star.png", "update");
    assert.deepEqual(await names(), before);
  });
});

test("a new atlas is made", async (t) => {
  const { page, row, names, marked, packed, saved, set, sprites } = await openAtlas(t);
  const long = (word) => `characters/peasant_${word}_with_a_long_coat_and_boots_idle_0001.png`;

  await t.test("a failed pack keeps the list, and offers to pack again", async () => {
    await set("Scale", 16);
    await page.getByLabel("Largest").selectOption("256");
    await page.getByRole("button", { name: /^ui \d+ images/ }).click();
    await page.getByRole("button", { name: "Pack again" }).waitFor();
    await marked("star.png", "add");
    assert.equal((await names()).length, 5);
    await set("Scale", 1);
    await packed();
  });

  await t.test("long names are shown whole", async () => {
    await drop(page, { [long("male")]: "ui/star.png", [long("female")]: "ui/star.png" });
    const male = row(long("male"));
    const [outer, inner] = [await male.boundingBox(), await male.locator(".label").boundingBox()];
    assert.ok(inner.height <= outer.height);
    assert.ok(await male.locator(".label").evaluate((one) => one.scrollWidth <= one.clientWidth));
    await packed();
  });

  await t.test("borders follow the scale, without rounding away", async () => {
    await row("star.png").click();
    await set("Left border", 14);
    await set("Scale", 0.1);
    await set("Scale", 0.5);
    await press(page, "Save");
    await page.locator("dialog", { hasText: "resizes the sprites by 0.5" }).waitFor();
    await press(page, "Save anyway");
    await page.getByLabel("Save as").press("Enter");
    await saved();
    assert.deepEqual(sprites()["star.png"].borders, [7, 0, 0, 0]);
  });
});

test("a long pack gives way", async (t) => {
  const images = ["star", "heart", "dial"].map((name) => ({ name, path: `ui/${name}.png` }));
  const { page, marked, packed, set } = await openAtlas(t, undefined, {
    version: 2,
    drafts: [{ ...NEW, images }],
  });
  await packed();
  // The pack is held on its way to the server, so it is under way for as long as a test needs.
  const holdPack = async (word, act) => {
    let hold;
    await page.route("**/api/atlas.view?*", (route) => {
      const isMeant = hold === undefined && route.request().postData().includes(word);
      return isMeant ? (hold = route) : route.fallback();
    });
    await Promise.all([
      page.waitForRequest(
        (sent) => sent.postData()?.includes(word) && /atlas\.view/.test(sent.url()),
      ),
      act(),
    ]);
    await page.locator(".progress:not([hidden])").waitFor();
    return hold;
  };

  await t.test("a new setting stops it on the server", async () => {
    const held = await holdPack("tight", () => press(page, "Tight"));
    await Promise.all([page.waitForResponse(/api\/cancel/), set("Padding", 5)]);
    const response = await held.fetch();
    assert.match(await response.text(), /"error": ?"cancelled"/);
    await held.fulfill({ response });
    await packed();
    assert.equal(await page.getByText("cancelled").count(), 0);
  });

  await t.test("a cancelled one keeps its list, and is packed again", async () => {
    const held = await holdPack("more.png", () => drop(page, { "more.png": "ui/star.png" }));
    const json = Buffer.from(JSON.stringify({ error: "cancelled", status: 9 }));
    await held.fulfill({ body: Buffer.concat([Buffer.of(json.length, 0, 0, 0), json]) });
    await page.getByText("Packing was cancelled").waitFor();
    await marked("more.png", "add");
    await press(page, "Pack again");
    await packed();
  });
});

test("a new atlas that 0.1.0 left unsaved keeps the defaults that it was shown with", async (t) => {
  const images = [{ name: "star.png", path: "ui/star.png" }];
  const { editor, packed, saveNew } = await openAtlas(t, undefined, {
    drafts: [{ ...NEW, images }],
  });
  await packed();
  await saveNew();
  editor.sartor("pack", "ui/star.png", "-o", "then/atlas.json", "--rotate", "--trim-margin", "0");
  const [now, then] = [ATLAS, "then/atlas.json"].map((name) => readFileSync(editor.path(name)));
  assert.deepEqual(now, then);
});
