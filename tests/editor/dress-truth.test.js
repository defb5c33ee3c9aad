// What the Dress tab shows, exports and copies is one and the same character.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import test from "node:test";
import { assertCommandMakes, save, SMALL, wear } from "./dressing.js";
import { drag, fromMiddle, openEditor, pixelsIn, press, ROOT } from "./harness.js";

const slot = (page, name) => page.locator(`.slot[data-key="${name}"]`);

function openKit(t, characters, prepare = () => {}) {
  const fill = (editor) => {
    cpSync(`${ROOT}/samples/adventurer`, editor.path("kit"), { recursive: true });
    prepare(editor);
    editor.remember({ dress: { characters } });
  };
  return openEditor(t, fill, SMALL);
}

// The sample's striped top, with its texture in a file that is not there.
function loseTexture(editor) {
  const glb = readFileSync(editor.path("kit/top/stripes.glb"));
  const end = 20 + glb.readUInt32LE(12);
  const gltf = JSON.parse(glb.subarray(20, end));
  gltf.images = [{ uri: "lost.png" }];
  gltf.buffers[0].uri = `data:application/octet-stream;base64,${glb.toString("base64", end + 8)}`;
  writeFileSync(editor.path("kit/top/torn.gltf"), JSON.stringify(gltf));
}

test("a slot says what replaced its item, and the command makes the export", async (t) => {
  const { dress } = JSON.parse(
    readFileSync(`${ROOT}/tests/fixtures/editor-state-v1-characters.json`, "utf8"),
  );
  const painted = dress.characters[1];
  painted.look.wear.legs = "shorts";
  const editor = await openKit(t, [painted]);
  const { page } = editor;
  await slot(page, "legs").locator(".worn").getByText("shorts").waitFor();
  rmSync(editor.path("kit/legs/shorts.glb"));
  const wardrobe = editor.readJson("kit/wardrobe.json");
  delete wardrobe.slots.legs.items.shorts;
  writeFileSync(editor.path("kit/wardrobe.json"), JSON.stringify(wardrobe));
  await slot(page, "legs")
    .getByText(/"shorts" is missing.*"trousers" is worn/)
    .waitFor();
  assert.equal(await slot(page, "legs").locator(".worn").textContent(), "trousers");
  await save(page, "Export GLB", "painted.glb");
  await assertCommandMakes(editor, "painted.glb", { savesLook: true });

  rmSync(editor.path("kit/top/robe.glb"));
  await slot(page, "top").getByText('"robe" is missing').waitFor();
  await save(page, "Export GLB", "plain.glb");
  assert.match(await assertCommandMakes(editor, "plain.glb"), /top=tunic/);
});

test("a missing texture and a tint without effect are said beside them", async (t) => {
  const tints = { hat: "#ff0000", top: "#00ff00" };
  const look = { version: 1, wear: { top: "torn" }, tints, materials: { Gone: "#0000ff" } };
  const parts = ["kit/body/body.glb", "kit/top/torn.gltf", "gone.glb"].map((file) => ({
    file,
    meshes: [],
  }));
  const loose = { look: { version: 1, wear: {} }, skeleton: "kit/skeleton.glb", parts };
  const characters = [
    { number: 1, wardrobe: "kit", look },
    { number: 2, wardrobe: null, ...loose },
  ];
  const editor = await openKit(t, characters, loseTexture);
  const { page } = editor;
  await slot(page, "top").getByText("lost.png").waitFor();
  await page.reload();
  await slot(page, "top").getByText("lost.png").waitFor();
  await page.locator('.tint[data-key="Gone"]').getByText("changes nothing").waitFor();
  await slot(page, "hat").locator(".slot-title").click();
  await slot(page, "hat").getByText("changes nothing").waitFor();
  assert.equal(await slot(page, "top").getByText("changes nothing").count(), 0);

  await page.getByLabel("Wardrobe", { exact: true }).selectOption("");
  await page.locator(".card", { hasText: "torn" }).getByText("lost.png").waitFor();
  await save(page, "Export GLB", "loose.glb");
  await assertCommandMakes(editor, "loose.glb");
});

test("a slot says why its item was taken off, or is not drawn", async (t) => {
  const look = { version: 1, wear: { back: "cape" } };
  const editor = await openKit(t, [{ number: 1, wardrobe: "kit", look }], (made) => {
    const wardrobe = made.readJson("kit/wardrobe.json");
    wardrobe.slots.back.items.cape.tags = "cloak";
    Object.assign(wardrobe.slots.hat.items.helmet, { excludes: "cloak", hides: "hair" });
    writeFileSync(made.path("kit/wardrobe.json"), JSON.stringify(wardrobe));
  });
  await wear(editor.page, "hat", "helmet");
  await slot(editor.page, "back").getByText('took off "back/cape"').waitFor();
  await slot(editor.page, "hair").getByText('"helmet" hides it').waitFor();
});

test("a picture has the view and the pose on screen, and its command makes it", async (t) => {
  const look = { version: 1, wear: { weapon: "staff" } };
  const editor = await openKit(t, [{ number: 1, wardrobe: "kit", look }]);
  const { page } = editor;
  const view = page.locator(".viewport");
  await page.getByLabel("Animation").selectOption("Walk");
  await page.getByLabel("Time").fill("0.2");
  await drag(page, await fromMiddle(view), await fromMiddle(view, [-130, 20]));
  await page.mouse.wheel(0, -300);
  await save(page, "Export PNG", "hero.png");
  assert.match(await assertCommandMakes(editor, "hero.png"), /--animation=Walk --time=0.2 /);

  // On magenta, the character's outline can be compared between the stage and the file.
  const box = await view.boundingBox();
  const outline = async () => {
    const pixels = new Uint32Array(new Uint8Array(await pixelsIn(page, box)).buffer);
    return [...pixels].map((pixel) => pixel !== 0xffff00ff);
  };
  await view.evaluate((canvas) => {
    document.body.style.visibility = "hidden";
    document.querySelector(".toasts")?.remove();
    Object.assign(canvas.style, { visibility: "visible", backgroundColor: "#f0f" });
  });
  const shown = await outline();
  const png = readFileSync(editor.path("hero.png"), "base64");
  await view.evaluate(async (canvas, base64) => {
    const copy = Object.assign(canvas.cloneNode(), { width: canvas.width, height: canvas.height });
    const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));
    copy.getContext("2d").drawImage(image, 0, 0, copy.width, copy.height);
    canvas.replaceWith(copy);
  }, png);
  const saved = await outline();
  const both = saved.filter((on, i) => on && shown[i]).length / saved.filter(Boolean).length;
  assert.ok(both > 0.95, `${both} of the picture lies on the character on screen`);
});

test("without an order, the slots are listed as the picture stacks them", async (t) => {
  const copies = {
    "doll/hat": "samples/doll/hat",
    "doll/body": "samples/doll/body",
    "doll/top": "samples/doll/top",
  };
  const editor = await openEditor(t, copies, SMALL);
  const { page } = editor;
  for (const name of ["top", "body", "hat"]) {
    await slot(page, name).locator(".slot-title").click();
    await wear(page, name, await slot(page, name).locator(".tile").nth(1).textContent());
  }
  await save(page, "Export PNG", "doll.png");
  assert.deepEqual(await page.locator(".slot .name").allTextContents(), ["hat", "body", "top"]);
  await assertCommandMakes(editor, "doll.png");
  await press(page, "Remove character 1");
  await page.getByText("Nothing is worn yet").waitFor();
});
