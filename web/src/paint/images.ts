// Decals and grounds, as textures for the preview.

import { DataTexture, LinearFilter, LinearMipmapLinearFilter, Texture } from "three";
import { call } from "../core/api";

export async function loadTexture(path: string): Promise<Texture> {
  const { blobs } = await call("files.image", { path });
  const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
  const bitmap = await createImageBitmap(new Blob(blobs), options);
  return Object.assign(new Texture(bitmap), { needsUpdate: true });
}

export function smooth(texture: DataTexture): DataTexture {
  const filters = { magFilter: LinearFilter, minFilter: LinearMipmapLinearFilter };
  return Object.assign(texture, filters, { generateMipmaps: true, needsUpdate: true });
}

/** Mottled green, for a folder that has no ground texture. */
export function grass(): Texture {
  const side = 128;
  const pixels = new Uint8Array(side * side * 4);
  const wave = (turns: number): number => Math.sin((2 * Math.PI * turns) / side);
  for (let y = 0, seed = 1; y < side; y++) {
    for (let x = 0; x < side; x++) {
      seed = (seed * 48271) % 0x7fffffff;
      const patches = wave(2 * x + y + 14 * wave(3 * y)) * wave(3 * y - x + 11 * wave(2 * x));
      const light = 0.8 + 0.08 * patches + (0.35 * seed) / 0x7fffffff;
      pixels.set([86 * light, 122 * light, 56 * light, 255], (y * side + x) * 4);
    }
  }
  return smooth(new DataTexture(pixels, side, side));
}
