// The atlas that the library makes of a draft.

import { call, type Bytes } from "../core/api";
import type { Draft, Pair, Settings, Sides } from "./draft";
import type { Mesh } from "./triangles";

export type Mark = "add" | "update" | "delete" | "same" | "damaged";

interface SpriteFacts {
  name: string;
  page: number;
  size: Pair;
  /** In UI units. */
  native_size: Pair;
  rotated: boolean;
  tight: boolean;
  pivot: Pair;
  borders: Sides;
  vertices: number;
  indices: number;
}

export interface Sprite extends SpriteFacts {
  mesh: Mesh;
  image: ImageBitmap;
}

interface Figures {
  page_sizes: Pair[];
  page_area: number;
  area_saved?: number;
  overdraw?: number;
  mean_vertices?: number;
}

interface Facts extends Figures {
  layout: string;
  stamp: string;
  saved_settings: Settings;
  warnings: string[];
}

export interface Packed extends Facts {
  pages: ImageBitmap[];
  sprites: Map<string, Sprite>;
  marks: Map<string, Mark>;
}

/** The blobs are copied, as they lie unaligned in their message. */
export function meshOf([vertices, indices]: Bytes[]): Mesh {
  return {
    vertices: new Float32Array(vertices.slice().buffer),
    indices: new Uint32Array(indices.slice().buffer),
  };
}

function withMeshes(list: SpriteFacts[], all: Mesh, pages: ImageBitmap[]): Map<string, Sprite> {
  let vertex = 0;
  let index = 0;
  return new Map(
    list.map((facts) => {
      const mesh = {
        vertices: all.vertices.subarray(vertex, (vertex += 4 * facts.vertices)),
        indices: all.indices.subarray(index, (index += facts.indices)),
      };
      return [facts.name, { ...facts, mesh, image: pages[facts.page] }];
    }),
  );
}

/** The pages of `earlier` are used again if they are still right. */
export async function pack(draft: Draft, earlier?: Packed): Promise<Packed> {
  type Answer = Facts & { list: SpriteFacts[]; marks: [string, Mark][] };
  const request = { draft, layout: earlier?.layout };
  const { blobs, list, marks, ...facts } = await call<Answer>("atlas.view", request);
  const pages =
    earlier?.layout === facts.layout
      ? earlier.pages
      : await Promise.all(blobs.slice(2).map((png) => createImageBitmap(new Blob([png]))));
  const sprites = withMeshes(list, meshOf(blobs), pages);
  return { ...facts, pages, sprites, marks: new Map(marks) };
}
