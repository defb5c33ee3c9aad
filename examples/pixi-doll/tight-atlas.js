// Draws the sprites of a Sartor atlas through their meshes. PixiJS's own Sprite draws a quad, which
// in a tight atlas shows pieces of the neighbours.
import { Assets, Mesh, MeshGeometry, Sprite, Texture } from "pixi.js";

/**
 * @typedef {object} Shape What is read here of a frame.
 * @property {number[][]} [vertices] In pixels of the untrimmed source.
 * @property {number[][]} [verticesUV] In pixels of the page.
 * @property {number[][]} [triangles]
 * @property {{ w: number, h: number }} sourceSize
 * @property {{ w: number, h: number }} [exactSize] The source's size before scaling rounded it.
 */

/** @typedef {Map<string, import("pixi.js").Spritesheet>} Atlas The page of each sprite's name. */

/**
 * @param {string} url The atlas's first JSON file.
 * @returns {Promise<Atlas>}
 */
export async function loadAtlas(url) {
  /** @type {import("pixi.js").Spritesheet} */
  const first = await Assets.load(url);
  const pages = [first, ...first.linkedSheets];
  return new Map(pages.flatMap((page) => Object.keys(page.textures).map((name) => [name, page])));
}

/**
 * The top left corner of the source's canvas is at the result's position, so layers line up.
 *
 * @param {Atlas} atlas
 * @param {string} name
 * @returns {Mesh | Sprite} A Sprite for a frame that was packed as a rectangle.
 */
export function createSprite(atlas, name) {
  const page = atlas.get(name);
  if (!page) {
    throw new Error(`The atlas has no sprite named "${name}"`);
  }
  const sprite = createUnscaled(page, name);
  // PixiJS knows only whole texels, so 33 px at a scale of 0.5 would be 34 units wide.
  const { sourceSize, exactSize = sourceSize } = /** @type {Shape} */ (page.data.frames[name]);
  sprite.scale.set(exactSize.w / sourceSize.w, exactSize.h / sourceSize.h);
  return sprite;
}

/**
 * @param {import("pixi.js").Spritesheet} page
 * @param {string} name
 */
function createUnscaled(page, name) {
  const { vertices, verticesUV, triangles } = /** @type {Shape} */ (page.data.frames[name]);
  if (!vertices || !verticesUV || !triangles) {
    return new Sprite({ texture: page.textures[name], anchor: 0 });
  }
  const source = page.textureSource;
  const uvs = verticesUV.flatMap(([u, v]) => [u / source.pixelWidth, v / source.pixelHeight]);
  const geometry = new MeshGeometry({
    positions: Float32Array.from(vertices.flat(), (length) => length / page.resolution),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(triangles.flat()),
  });
  // The UVs span the whole page, and not the frame's own texture.
  return new Mesh({ geometry, texture: new Texture({ source }) });
}
