import { Assets } from "pixi.js";

// The names of the textures in each of a sheet's animations.
export async function run(url) {
  const { animations } = await Assets.load(url);
  const labelled = ([name, textures]) => [name, textures.map((texture) => texture.label)];
  return Object.fromEntries(Object.entries(animations).map(labelled));
}
