import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import test from "node:test";
import { drag, drop, fromMiddle, openEditor, press, ROOT } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)>.png";

test("an atlas is packed, changed, kept through a kill, saved and exported", async (t) => {
  const editor = await openEditor(t, { ui: "samples/ui" });
  const { page } = editor;
  const row = (name) => page.locator(".atlas-list [role=option]", { hasText: name });
  const marked = (name, mark) => row(name).getByText(mark, { exact: true }).waitFor();
  const sprites = () => {
    const { sprites } = JSON.parse(editor.sartor("atlas", "list", "out/atlas.json", "--json"));
    return Object.fromEntries(sprites.map((sprite) => [sprite.name, sprite]));
  };
  await page.locator("nav").getByText("Atlas").click();

  await t.test("a new one from a folder is what the command packs", async () => {
    await page.getByRole("button", { name: /^ui \d+ images/ }).click();
    await marked("star.png", "add");
    await press(page, "Tight");
    await page.getByText("Detail").waitFor();
    assert.ok(await page.getByRole("switch", { name: "Rotate" }).isChecked());
    await page.getByRole("switch", { name: "Rotate" }).uncheck();
    await page.getByRole("switch", { name: "Keep clear colour" }).check();
    await page.getByText("Alpha cut").waitFor({ state: "detached" });
    for (const label of ["Trim margin", "Mipmaps"]) {
      await page.getByLabel(label).fill("2");
      await page.getByLabel(label).blur();
    }
    await editor.idle();
    await press(page, "Save");
    await page.locator("dialog .primary").click();
    await row("star.png").getByText("add").waitFor({ state: "detached" });
    const options = "--shape tight --no-rotate --keep-clear-color --trim-margin 2 --mipmaps 2";
    editor.sartor("pack", "ui", "-o", "cli/atlas.json", ...options.split(" "));
    for (const name of ["atlas.json", "atlas.png"]) {
      const [saved, packed] = ["out", "cli"].map((top) => editor.path(`${top}/${name}`));
      assert.deepEqual(readFileSync(saved), readFileSync(packed));
    }
  });

  await t.test("changes are marked, and write nothing", async () => {
    const before = sprites();
    await drop(page, {
      [MARKUP]: "ui/star.png",
      "heart.png": "ui/dial.png",
      "star.png": "ui/star.png",
    });
    await marked(MARKUP, "add");
    await marked("heart.png", "update");
    await row("dial.png").click();
    await page.keyboard.press("Delete");
    await marked("dial.png", "delete");
    await page.keyboard.press("Control+z");
    await row("dial.png").getByText("delete").waitFor({ state: "detached" });
    await page.keyboard.press("Control+Shift+z");
    await marked("dial.png", "delete");
    assert.equal(await row("star.png").locator(".atlas-badge").count(), 0);
    assert.deepEqual(sprites(), before);
  });

  await t.test("borders and pivots are dragged, and the hit test follows the pointer", async () => {
    await page.getByPlaceholder("Search").fill("STAR");
    await row("heart.png").waitFor({ state: "detached" });
    await row("star.png").click();
    await page.mouse.move(...(await fromMiddle(page.getByLabel("Preview"))));
    await page.locator(".atlas-lamp.lit", { hasText: "Pixel" }).waitFor();
    const slicer = page.getByLabel("Borders and pivot");
    const [x, y] = await fromMiddle(slicer);
    const half = (await slicer.boundingBox()).height / 2 - 14;
    await drag(page, [x, y], [x, y + half]);
    await marked("star.png", "edit");
    await drag(page, [x, y - half], [x, y - half / 2]);
    await page.locator(".atlas-readout", { hasText: "vertices" }).waitFor({ state: "detached" });
  });

  await t.test("the draft outlasts the server, and a command's change is kept", async () => {
    await editor.stop("SIGKILL");
    await editor.start();
    await marked(MARKUP, "add");
    editor.sartor("atlas", "add", "out/atlas.json", "ui/dial.png", "--prefix", "late/");
    await row("late/dial.png").waitFor();
    await page.getByText("changed on disk").waitFor();
    await page.keyboard.press("Control+s");
    await row(MARKUP).getByText("add").waitFor({ state: "detached" });
    const { "star.png": star, "heart.png": heart, "late/dial.png": dial, ...rest } = sprites();
    assert.deepEqual(Object.keys(rest), [MARKUP, "button.9.png", "panel.9.png"]);
    assert.deepEqual(heart.size, dial.size);
    assert.deepEqual(star.pivot, [0.5, 1]);
    assert.ok(Math.abs(star.borders[1] - star.size[1] / 4) <= 1, String(star.borders));
  });

  await t.test("it is exported and extracted", async () => {
    for (const job of ["Export…", "Extract…"]) {
      await press(page, job);
      await page.locator("dialog .primary").click();
      await page.locator("dialog").waitFor({ state: "detached" });
    }
    assert.ok(existsSync(editor.path("export/pixi/atlas.json")));
    assert.deepEqual(readdirSync(editor.path("extracted/atlas")).length, 6);
    assert.deepEqual(readdirSync(editor.path(".sartor/dropped")), []);
  });

  await t.test("only libGDX's export offers a filter", async () => {
    const smooth = page.getByText("Smooth the pixels");
    await press(page, "Export…");
    assert.equal(await smooth.isVisible(), false);
    await page.getByLabel("Engine").selectOption("libgdx");
    await smooth.click();
    await page.locator("dialog .primary").click();
    await page.locator("dialog").waitFor({ state: "detached" });
    assert.match(
      readFileSync(editor.path("export/libgdx/atlas.atlas"), "utf8"),
      /filter: MipMapLinearLinear, Linear/,
    );
  });

  await t.test("a damaged atlas is an error in the page", async () => {
    writeFileSync(editor.path("out/atlas.png"), "no picture");
    await page.locator(".atlas-stage .problem", { hasText: "atlas.png" }).waitFor();
    await page.getByLabel("Open atlas").selectOption("cli/atlas.json");
    await page.locator(".atlas-stage > .problem").waitFor({ state: "detached" });
  });
});

test("a long pack is cancelled, and waits for a change", async (t) => {
  const names = readdirSync(`${ROOT}/samples/doll/hair`);
  const draft = {
    atlas: "",
    images: names.map((name) => ({ name, path: `hair/${name}` })),
    removed: [],
    edits: [],
    settings: { shape: "tight", effort: "best", scale: 8 },
    keepLayout: false,
  };
  const editor = await openEditor(t, (opened) => {
    cpSync(`${ROOT}/samples/doll/hair`, opened.path("hair"), { recursive: true });
    opened.remember({ shell: { tab: "Atlas" }, atlas: { open: "", drafts: [draft] } });
  });
  const { page } = editor;
  const cancelled = page.getByText("Packing was cancelled");
  await press(page, "Cancel");
  await cancelled.waitFor();
  await editor.idle();
  assert.ok(await cancelled.isVisible());
  await press(page, "Discard");
  await cancelled.waitFor({ state: "hidden" });
});
