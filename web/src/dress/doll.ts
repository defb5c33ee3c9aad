// A doll, drawn through the library's meshes from its tight atlas.

import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  DoubleSide,
  Group,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshBasicMaterial,
  NearestFilter,
} from "three";
import type { Bytes } from "../core/api";

/** Its blobs are each page's premultiplied pixels, and then four arrays for each mesh. */
export interface DollAnswer {
  width: number;
  height: number;
  pages: { width: number; height: number }[];
  batches: { mesh: number; page: number; first: number; count: number }[];
}

/** In metres, so that it can stand beside a model. */
const HEIGHT = 1.8;
/** A canvas up to this high is taken for pixel art. */
const PIXEL_ART_HEIGHT = 128;

/** Multiplies and blends the stored values, as the library's stacking does. */
function pageMaterial(
  pixels: Bytes | undefined,
  doll: DollAnswer,
  page: number,
): MeshBasicMaterial {
  const map = new DataTexture(pixels, doll.pages[page]?.width, doll.pages[page]?.height);
  map.magFilter = doll.height <= PIXEL_ART_HEIGHT ? NearestFilter : LinearFilter;
  map.minFilter = LinearMipmapLinearFilter;
  map.generateMipmaps = map.needsUpdate = true;
  const material = new MeshBasicMaterial({
    map,
    vertexColors: true,
    transparent: true,
    premultipliedAlpha: true,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
  });
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = `uniform sampler2D map; varying vec2 vMapUv; varying vec4 vColor;
      void main() {
        gl_FragColor = texture2D(map, vMapUv) * vec4(vColor.rgb * vColor.a, vColor.a);
      }`;
  };
  return material;
}

function geometryOf(arrays: Bytes[]): BufferGeometry {
  const [positions, uvs, colors, indices] = arrays.map((bytes) => bytes.slice().buffer);
  const flat = new Float32Array(positions ?? []);
  const points = Float32Array.from({ length: flat.length * 1.5 }, (_, i) =>
    i % 3 === 2 ? 0 : (flat[Math.floor(i / 3) * 2 + (i % 3)] ?? 0),
  );
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(points, 3))
    .setAttribute("uv", new BufferAttribute(new Float32Array(uvs ?? []), 2))
    .setAttribute("color", new BufferAttribute(new Uint8Array(colors ?? []), 4, true))
    .setIndex(new BufferAttribute(new Uint32Array(indices ?? []), 1));
}

/** The object's own space is the doll's canvas, in pixels from the top left. */
export function dollObject(doll: DollAnswer, blobs: Bytes[]): Group {
  const materials = doll.pages.map((_, page) => pageMaterial(blobs[page], doll, page));
  const group = new Group();
  doll.batches.forEach(({ mesh, page, first, count }, renderOrder) => {
    const at = doll.pages.length + 4 * mesh;
    const geometry = geometryOf(blobs.slice(at, at + 4));
    geometry.setDrawRange(first, count);
    group.add(Object.assign(new Mesh(geometry, materials[page]), { renderOrder }));
  });
  const scale = HEIGHT / Math.max(doll.height, 1);
  group.scale.set(scale, -scale, scale);
  group.position.set((-doll.width * scale) / 2, HEIGHT, 0);
  return group;
}
