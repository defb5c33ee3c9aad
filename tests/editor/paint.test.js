import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { openEditor, ROOT, SARTOR } from "./harness.js";

const NAME = "<img src=x onerror=alert(1)> it's";
const SHIRT = `${ROOT}/samples/adventurer/top/stripes.glb`;
const SMALL = { width: 1000, height: 660 };

function startOnPaint(editor) {
  mkdirSync(editor.path(".sartor"));
  writeFileSync(editor.path(".sartor/editor.json"), '{"version": 1, "shell": {"tab": "Paint"}}');
}

const strokes = (page, count) =>
  page.getByRole("heading", { name: new RegExp(`^${count} strokes?$`, "i") }).waitFor();

const opened = (page) => page.locator(".paint-views:not([aria-busy=true])").waitFor();

// Places are in pixels from the middle of the 3D view.
async function onModel(page, [x, y]) {
  const box = await page.locator(".paint-3d").boundingBox();
  return { x: box.x + box.width / 2 + x, y: box.y + box.height / 2 + y };
}

async function drag(page, ...places) {
  for (const place of places) {
    const { x, y } = await onModel(page, place);
    await page.mouse.move(x, y);
    if (place === places[0]) {
      await page.mouse.down();
    }
  }
  await page.mouse.up();
}

async function shownColor(page, place) {
  const png = await page.screenshot({
    clip: { ...(await onModel(page, place)), width: 1, height: 1 },
  });
  return page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return [...context.getImageData(0, 0, 1, 1).data];
    },
    [...png],
  );
}

const uvView = (page) => page.locator(".texels").evaluate((canvas) => canvas.toDataURL());

// Checks that the command in the dialog makes the saved PNG, and returns the saved strokes.
async function save(editor, name) {
  const { page } = editor;
  await page.keyboard.press("Control+s");
  await page.getByLabel("Save as").fill(name);
  const command = await page.locator(".paint-command").textContent();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.getByText(`Saved ${name}.png`).waitFor();
  const saved = readFileSync(editor.path(`${name}.png`));
  rmSync(editor.path(`${name}.png`));
  const PATH = path.dirname(SARTOR);
  execSync(command, { cwd: editor.folder, env: { ...process.env, PATH }, stdio: "pipe" });
  assert.deepEqual(readFileSync(editor.path(`${name}.png`)), saved);
  assert.ok(readFileSync(editor.path(`${name}.glb`)).includes(saved));
  return JSON.parse(readFileSync(editor.path(`${name}.strokes.json`), "utf8")).strokes;
}

test("a model is painted, outlives a killed server, and is saved", async (t) => {
  const prepare = (editor) => {
    startOnPaint(editor);
    cpSync(SHIRT, editor.path(`${NAME}.glb`));
    cpSync(`${ROOT}/samples/doll/hat/bow.png`, editor.path("bow.png"));
  };
  const editor = await openEditor(t, prepare, SMALL);
  const { page } = editor;
  await strokes(page, 0);
  assert.equal(await page.locator("img").count(), 0);
  const unpainted = await uvView(page);

  await page.getByRole("button", { name: "#2f7fd8" }).click();
  await page.getByRole("button", { name: "Unlit" }).click();
  await page.keyboard.press("x");
  await drag(page, [-20, 0], [20, 0]);
  await strokes(page, 1);
  assert.deepEqual(await shownColor(page, [-8, 0]), [0x2f, 0x7f, 0xd8, 255]);
  const painted = await uvView(page);
  assert.notEqual(painted, unpainted);
  await page.keyboard.press("Control+z");
  await strokes(page, 0);
  assert.equal(await uvView(page), unpainted);

  await editor.stop("SIGKILL");
  await editor.start();
  await strokes(page, 0);
  await page.keyboard.press("Control+Shift+z");
  await strokes(page, 1);
  assert.equal(await uvView(page), painted);

  await page.getByRole("button", { name: "#ffffff" }).click();
  await page.keyboard.press("i");
  await drag(page, [-8, 0]);
  await page.locator("[aria-pressed=true]", { hasText: "Brush" }).waitFor();
  const pen = await page.context().newCDPSession(page);
  for (const type of ["mousePressed", "mouseReleased"]) {
    const touch = { type, pointerType: "pen", button: "left", force: 0.25 };
    await pen.send("Input.dispatchMouseEvent", { ...touch, ...(await onModel(page, [0, 15])) });
  }
  await page.keyboard.down("Alt");
  await drag(page, [0, 0], [4, 0]);
  await page.keyboard.up("Alt");
  await page.keyboard.press("e");
  await drag(page, [10, 0]);
  await page.keyboard.press("d");
  await page.getByLabel("Decal image").selectOption("bow.png");
  await drag(page, [0, -12]);
  await strokes(page, 4);

  const [first, light, erased, stamped] = await save(editor, "out/my shirt");
  assert.equal(first.brush.mirror, "x");
  assert.deepEqual([light.brush.color, light.dabs[0].pressure], ["#2f7fd8", 0.25]);
  assert.notDeepEqual(erased.dabs[0].origin, first.dabs[0].origin);
  assert.ok(erased.brush.erase && stamped.brush.decal);
});

test("a damaged model is said in place, and a mask blends the ground in", async (t) => {
  const prepare = (editor) => {
    startOnPaint(editor);
    writeFileSync(editor.path("shirt.glb"), "damaged");
  };
  const editor = await openEditor(t, prepare, SMALL);
  const { page } = editor;
  await page.getByRole("alert").filter({ hasText: "shirt.glb" }).waitFor();
  cpSync(SHIRT, editor.path("shirt.glb"));
  await page.getByRole("button", { name: "Ground mask" }).click();
  await page.getByText("Ground preview").waitFor();
  const isGrass = ([red, green, blue]) => green > red + 10 && green > blue + 25;
  assert.ok(!isGrass(await shownColor(page, [-8, 0])));
  await drag(page, [-20, 0], [20, 0]);
  await strokes(page, 1);
  assert.ok(isGrass(await shownColor(page, [-8, 0])));
  assert.equal((await save(editor, "mask")).length, 1);
});

test("a worn item is painted, and the paint is kept in its look", async (t) => {
  const editor = await openEditor(t, { kit: "samples/adventurer" }, SMALL);
  const { page } = editor;
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await page.locator(".slot .name").getByText("body", { exact: true }).click();
  await press("Paint body");
  await page.getByLabel("Material").selectOption("Ink");
  await opened(page);
  await drag(page, [0, 0]);
  await page.getByText("Now painting Skin").waitFor();
  await opened(page);
  await press("#f2d04b");
  await page.keyboard.press("g");
  await strokes(page, 1);
  await editor.idle();
  await page.reload();
  await strokes(page, 1);
  await press("Back to Dress");
  await press("Save look");
  await page.getByLabel("Save as").fill("look.json");
  await press("Save");
  await page.getByText(/^Saved look/).waitFor();
  const [paint] = JSON.parse(readFileSync(editor.path("look.json"), "utf8")).paint;
  assert.deepEqual(
    [paint.item, paint.material, paint.strokes[0].brush.color],
    ["body", "Skin", "#f2d04b"],
  );
  const dress = ["dress", "kit", "--look", "look.json", "-o", "out.glb", "--json"];
  assert.deepEqual(JSON.parse(editor.sartor(...dress)).warnings, []);
});
