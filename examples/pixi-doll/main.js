// Dresses the sample doll from a tight atlas. From the project's folder:
//
//     scripts/install-npm
//     build/sartor pack samples/doll --shape tight -o build/doll/atlas.json
//     python3 -m http.server --bind 127.0.0.1
//
// and open http://127.0.0.1:8000/examples/pixi-doll/.
import { Application, Container, Graphics, Mesh } from "pixi.js";
import { createSprite, loadAtlas } from "./tight-atlas.js";

const ATLAS = "../../build/doll/atlas.json";

/** The item in each slot at the start, from back to front. */
const FIRST_LOOK = {
  held: "balloon",
  body: "freckled",
  eyes: "bright",
  mouth: "smile",
  shoes: "trainers",
  legs: "shorts",
  top: "sailor",
  earrings: "",
  glasses: "",
  hair: "pigtails",
  hat: "",
};

/** @typedef {import("./tight-atlas.js").Atlas} Atlas */

/**
 * @param {Atlas} atlas
 * @param {string} slot
 * @param {string} chosen
 * @returns {HTMLLabelElement}
 */
function createChooser(atlas, slot, chosen) {
  const select = document.createElement("select");
  select.name = slot;
  select.add(new Option("none", ""));
  for (const name of [...atlas.keys()].sort()) {
    if (name.startsWith(`${slot}/`)) {
      select.add(new Option(name.slice(slot.length + 1, -".png".length)));
    }
  }
  select.value = chosen;
  const label = document.createElement("label");
  label.append(slot, select);
  return label;
}

/**
 * @param {Mesh} mesh
 * @returns {Graphics}
 */
function createWireframe({ geometry: { positions, indices } }) {
  const lines = new Graphics();
  for (let first = 0; first < indices.length; first += 3) {
    const corners = [...indices.subarray(first, first + 3)];
    lines.poly(corners.flatMap((index) => [positions[2 * index], positions[2 * index + 1]]));
  }
  return lines.stroke({ color: "#1060d0", pixelLine: true });
}

/**
 * @param {Atlas} atlas
 * @param {FormData} look
 * @returns {string[]} The sprites to draw, from back to front.
 */
function layersOf(atlas, look) {
  const worn = [...look].map(([slot, item]) => `${slot}/${item}.png`);
  return [`hair-back/${look.get("hair")}.png`, ...worn].filter((name) => atlas.has(name));
}

async function start() {
  const atlas = await loadAtlas(new URL(ATLAS, import.meta.url).href);
  const app = new Application();
  const { width, height } = canvas;
  await app.init({ canvas, width, height, background: "#e8f0f4", autoStart: false });

  const slots = Object.entries(FIRST_LOOK);
  form.prepend(...slots.map(([slot, item]) => createChooser(atlas, slot, item)));
  // A sprite is made once, and then shown whenever it is worn.
  const sprites = new Map([...atlas.keys()].map((name) => [name, createSprite(atlas, name)]));
  const doll = app.stage.addChild(new Container());
  const wireframes = app.stage.addChild(new Container());

  const dress = () => {
    doll.removeChildren();
    wireframes.removeChildren().forEach((lines) => lines.destroy());
    const layers = layersOf(atlas, new FormData(form)).flatMap((name) => sprites.get(name) ?? []);
    for (const layer of layers) {
      doll.addChild(layer);
      if (showMeshes.checked && layer instanceof Mesh) {
        wireframes.addChild(createWireframe(layer));
      }
    }
    app.render();
    status.textContent = `${layers.length} layers`;
  };
  form.addEventListener("change", dress);
  dress();
}

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const showMeshes = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));

start().catch((error) => {
  status.textContent = `Could not start. Is the atlas packed, as main.js says? ${error.message}`;
});
