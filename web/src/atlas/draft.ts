// The changes to an atlas that are not saved yet. The server lays them over what is on disk.

export type Pair = [number, number];
/** Left, top, right and bottom. */
export type Sides = [number, number, number, number];

export interface Settings {
  shape: "rect" | "tight";
  effort: "fast" | "normal" | "best";
  maxSize: number;
  padding: number;
  margin: number;
  extrude: number;
  multiple: number;
  alphaThreshold: number;
  detail: number;
  maxVertices: number;
  scale: number;
  trim: boolean;
  rotate: boolean;
  pot: boolean;
  premultiply: boolean;
  trimMargin: number;
  mipmaps: number;
  keepClearColor: boolean;
}

export interface Source {
  name: string;
  path: string;
}

export interface Edit {
  name: string;
  borders?: Sides;
  pivot?: Pair;
}

export interface Draft {
  /** Empty for a new atlas. */
  atlas: string;
  /** Of the atlas on disk when the changes began. */
  stamp?: string;
  images: Source[];
  removed: string[];
  edits: Edit[];
  settings: Partial<Settings>;
  keepLayout: boolean;
}

export function blankDraft(atlas: string): Draft {
  return { atlas, images: [], removed: [], edits: [], settings: {}, keepLayout: false };
}

export function isBlank({ images, removed, edits, settings }: Draft): boolean {
  return images.length + removed.length + edits.length + Object.keys(settings).length === 0;
}

/** Forgets what was to happen to the sprites' images. */
export function leaveAlone(draft: Draft, names: string[]): void {
  const chosen = new Set(names);
  draft.images = draft.images.filter(({ name }) => !chosen.has(name));
  draft.removed = draft.removed.filter((name) => !chosen.has(name));
}

export function addImages(draft: Draft, images: Source[]): void {
  const byName = new Map(images.map((image) => [image.name, image]));
  leaveAlone(draft, [...byName.keys()]);
  draft.images = [...draft.images, ...byName.values()];
}

export function editSprites(draft: Draft, names: string[], change: Omit<Edit, "name">): void {
  const edits = new Map(draft.edits.map((edit) => [edit.name, edit]));
  names.forEach((name) => edits.set(name, { ...edits.get(name), name, ...change }));
  draft.edits = [...edits.values()];
}
