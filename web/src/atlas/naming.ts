// The names that incoming images get: which are new sprites, and which are new versions.

import { call } from "../core/api";
import { nameOf, parentOf } from "../core/folder";
import type { Origin, Source } from "./draft";

export interface Incoming {
  /** In the open folder, where the server reads it. */
  path: string;
  /** Its path as far up as it is known, from the name of the dropped or the open folder. */
  from: string;
  /** Its name unless the atlas has it under another. */
  usual: string;
  /** The start of `usual` that is the name of the chosen or dropped folder, with its slash. */
  top: string;
}

export interface Known {
  names: string[];
  origins: Origin[];
}

/** A folder below which the paths of some images are the names of sprites. */
export interface Root {
  path: string;
  namesakes: number;
  unchanged: number;
}

type Compared = { same: boolean[] };

const endsIn = (path: string, end: string): boolean => `/${path}`.endsWith(`/${end}`);
const join = (folder: string, file: string): string =>
  folder === "." ? file : `${folder}/${file}`;

/** Each way to split a path into leading folders and the rest. */
function splits(path: string): [root: string, name: string][] {
  const starts = [0, ...[...path.matchAll(/\//g)].map(({ index }) => index + 1)];
  return starts.map((at) => [path.slice(0, at), path.slice(at)]);
}

/** Each key with its value; or with undefined, if it has several. */
function unambiguous(pairs: [string, string][]): Map<string, string | undefined> {
  const meant = new Map<string, string | undefined>();
  pairs.forEach(([key, value]) => meant.set(key, meant.has(key) ? undefined : value));
  return meant;
}

class Namer {
  /** A file that macOS names in NFD updates the sprite in NFC, and the other way round. */
  private readonly spellings: Map<string, string>;
  private readonly exact: Set<string>;
  private readonly origins: Map<string, string>;
  private readonly byFile: Map<string, string | undefined>;
  private readonly byOrigin: Map<string, string | undefined>;
  /** The folders below which a path is a sprite's name. */
  private readonly roots = new Set<string>();

  constructor({ names, origins }: Known) {
    const folders = new Set(names.map(parentOf));
    const current = origins.filter(([folder]) => folders.has(folder));
    this.exact = new Set(names);
    this.spellings = new Map(names.map((name) => [name.normalize(), name]));
    this.origins = new Map(current);
    this.byFile = unambiguous(names.map((name) => [nameOf(name).normalize(), name]));
    this.byOrigin = unambiguous(
      current.flatMap(([folder, origin]) =>
        splits(origin).map(([, end]): [string, string] => [end, folder]),
      ),
    );
  }

  private sprite(name: string): string | undefined {
    return this.exact.has(name) ? name : this.spellings.get(name.normalize());
  }

  /** False if the sprites beside `name` are known to be of another folder, as walk/ is to run/. */
  private admits(name: string, { from }: Incoming): boolean {
    const [origin, folder] = [this.origins.get(parentOf(name)), parentOf(from).normalize()];
    return !origin || folder === "." || endsIn(origin, folder) || endsIn(folder, origin);
  }

  /** "long.png" updates "hair/long.png", if no other sprite could be meant. */
  private certainName({ from }: Incoming): string | undefined {
    if (!from.includes("/")) {
      return this.byFile.get(from.normalize());
    }
    const folder = this.byOrigin.get(parentOf(from).normalize());
    return folder && join(folder, nameOf(from));
  }

  /**
   * A folder is the sprites' own if they came from it, or if half of its namesakes are unchanged.
   * Resolves to the folders whose pixels had to be compared.
   */
  async findRoots(images: Incoming[]): Promise<Root[]> {
    const trials: (Source & { root: string })[] = [];
    for (const image of images.filter(({ from }) => from.includes("/"))) {
      const certain = this.certainName(image);
      for (const [root, rest] of splits(image.from)) {
        const name = this.sprite(rest);
        if (rest === certain) {
          this.roots.add(root);
        } else if (name && !certain && this.admits(name, image)) {
          trials.push({ root, name, path: image.path });
        }
      }
    }
    const compared = trials.length > 0 && call<Compared>("atlas.compare", { images: trials });
    const { same } = (await compared) || { same: [] };
    const tried = new Map<string, Root>();
    trials.forEach(({ root: path }, i) => {
      const { namesakes = 0, unchanged = 0 } = tried.get(path) ?? {};
      tried.set(path, { path, namesakes: namesakes + 1, unchanged: unchanged + (same[i] ? 1 : 0) });
    });
    const own = [...tried.values()].filter((root) => 2 * root.unchanged >= root.namesakes);
    own.forEach(({ path }) => this.roots.add(path));
    return [...tried.values()];
  }

  /** The names that the image could have, the best first. */
  choices(image: Incoming): string[] {
    const ends = splits(image.from).reverse();
    const rooted = ends.filter(([root]) => this.roots.has(root)).map(([, name]) => name);
    const longer = ends.map(([, name]) => name).filter((name) => name.length > image.usual.length);
    const others = [...rooted.filter((name) => this.sprite(name)), ...rooted, image.usual];
    const admitted = [...others, ...longer].filter((name) => this.admits(name, image));
    return [this.certainName(image), ...admitted].flatMap((name) =>
      name ? [this.sprite(name) ?? name] : [],
    );
  }
}

/** `sartor pack` names sprites by their paths below the folder, so a lone folder's name goes. */
function firstNames(images: Incoming[]): string[] {
  const isLone = images.every(({ top }) => top === images[0].top);
  return images.map(({ usual, top }) => (isLone ? usual.slice(top.length) : usual));
}

export interface Named {
  names: string[];
  /** It may be the sprites' own folder with most images changed, but was taken for another. */
  doubtful?: Root;
}

export async function nameImages(images: Incoming[], known: Known): Promise<Named> {
  if (known.names.length === 0) {
    return { names: firstNames(images) };
  }
  const namer = new Namer(known);
  const tried = await namer.findRoots(images);
  const taken = new Set<string>();
  const names = images.map((image) => {
    const name = namer.choices(image).find((choice) => !taken.has(choice)) ?? image.from;
    taken.add(name);
    return name;
  });
  const old = new Set(known.names);
  const allAreNew = !names.some((name) => old.has(name));
  const [likeliest] = tried.sort((a, b) => b.namesakes - a.namesakes);
  return { names, doubtful: allAreNew ? likeliest : undefined };
}

/** Adds where the images of these names came from, for each folder that they mostly fill. */
export function withOrigins(known: Known, images: Incoming[], names: string[]): Origin[] {
  const all = new Map(known.origins);
  const [given, lead] = [new Set(names), new Map<string, number>()];
  for (const name of new Set([...known.names, ...names])) {
    lead.set(parentOf(name), (lead.get(parentOf(name)) ?? 0) + (given.has(name) ? 1 : -1));
  }
  images.forEach(({ from }, i) => {
    const [folder, origin] = [parentOf(names[i]), parentOf(from).normalize()];
    // A longer path tells more, so it stays.
    if (origin !== "." && (lead.get(folder) ?? 0) >= 0 && !endsIn(all.get(folder) ?? "", origin)) {
      all.set(folder, origin);
    }
  });
  return [...all];
}
