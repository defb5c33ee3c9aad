// Images on their way into the draft: dropped, picked, or from the open folder.

import { call } from "../core/api";
import { folder, IMAGE_TYPES, isImage, nameOf, parentOf } from "../core/folder";
import { counted } from "../core/words";
import { button } from "../ui/controls";
import { dialog } from "../ui/dialog";
import { el } from "../ui/dom";
import { pickFiles, type DroppedFile } from "../ui/drop";
import { icon, ICONS } from "../ui/icons";
import { row } from "../ui/layout";
import { toast } from "../ui/toast";
import { addImages, type Source } from "./draft";
import type { NoSources, Session } from "./session";

const BATCH_BYTES = 32 << 20;

/** "long.png" updates "hair/long.png", if no other sprite could be meant. */
function nameLooseFiles(files: string[], known: string[]): string[] {
  const meant = new Map<string, string | undefined>();
  for (const name of known) {
    const file = nameOf(name).normalize();
    meant.set(file, meant.has(file) ? undefined : name);
  }
  return files.map((file) => meant.get(file.normalize()) ?? file);
}

/** A file that macOS names in NFD updates the sprite in NFC, and the other way round. */
function spelledAsKnown(names: string[], known: string[]): string[] {
  const spellings = new Map(known.map((name) => [name.normalize(), name]));
  const exact = new Set(known);
  return names.map((name) => (exact.has(name) ? name : (spellings.get(name.normalize()) ?? name)));
}

/**
 * `sartor pack` names sprites by their paths below the folder, so a lone folder's own name goes.
 * It stays where that fits the atlas better: "hair" dropped on one with "hair/long.png".
 */
function nameSprites(paths: string[], known: string[]): string[] {
  const top = paths[0].slice(0, paths[0].indexOf("/") + 1);
  if (paths.every((path) => !path.includes("/"))) {
    return nameLooseFiles(paths, known);
  }
  if (!paths.every((path) => path.startsWith(top))) {
    return paths;
  }
  const below = paths.map((path) => path.slice(top.length));
  const taken = new Set(known.map((name) => name.normalize()));
  const fits = (names: string[]): number =>
    names.filter((name) => taken.has(name.normalize())).length;
  return known.length === 0 || fits(below) > fits(paths) ? below : paths;
}

/** Updating a folder may also mean that some of its images are gone. */
async function offerToDeleteTheRest(session: Session, names: string[]): Promise<void> {
  const given = new Set(names);
  const folders = new Set(names.map(parentOf));
  const { sprites, marks } = session.packed ?? {};
  const updates = names.some((name) => ["same", "update"].includes(marks?.get(name) ?? ""));
  const absent = [...(sprites?.keys() ?? [])].filter(
    (name) => !given.has(name) && !marks?.has(name) && folders.has(parentOf(name)),
  );
  if (updates && absent.length > 0) {
    const text = `The atlas has ${counted(absent.length, "sprite")} that this folder lacks:`;
    const list = el("div", "atlas-choices muted", ...absent.map((name) => el("p", {}, name)));
    const action = { label: "Mark as delete", run: () => session.markDeleted(absent) };
    await dialog("Delete what is gone?", [el("p", {}, text), list], action, "Keep them");
  }
}

/** Each source's name is still its path as it came. */
async function take(session: Session, sources: Source[]): Promise<void> {
  const paths = sources.map(({ name }) => name);
  const known = [...(session.packed?.sprites.keys() ?? [])];
  const names = spelledAsKnown(nameSprites(paths, known), known);
  const images = sources.map(({ path }, i) => ({ name: names[i], path }));
  await session.change((draft) => addImages(draft, images));
  const marks = session.packed?.marks;
  const news = names.find((name) => marks?.get(name) !== "same");
  if (news) {
    session.select([news]);
  } else {
    toast("The atlas has all of these already, pixel for pixel.", "note");
  }
  if (paths.some((path) => path.includes("/"))) {
    await offerToDeleteTheRest(session, names);
  }
}

function inBatches(files: DroppedFile[]): DroppedFile[][] {
  const batches: DroppedFile[][] = [];
  let size = Infinity;
  for (const dropped of files) {
    size += dropped.file.size;
    if (size > BATCH_BYTES) {
      batches.push([]);
      size = dropped.file.size;
    }
    batches.at(-1)?.push(dropped);
  }
  return batches;
}

function warnOfUnread(paths: string[]): void {
  if (paths.length > 0) {
    const others = `${counted(paths.length, "file")}, such as ${paths[0]}`;
    toast(`Passed over ${others}: an atlas takes PNG, JPEG, WebP, TGA, GIF and BMP.`, "warning");
  }
}

/** The server tells them by the files that describe their atlases. */
async function findPages(files: DroppedFile[]): Promise<Set<string>> {
  const describes = ({ path }: DroppedFile): boolean =>
    /\.(json|atlas|txt|plist|xml|tres|tpsheet)$/i.test(path);
  if (!files.some(describes)) {
    return new Set();
  }
  const blobs = await Promise.all(
    files.map(async (one) =>
      describes(one) ? new Uint8Array(await one.file.arrayBuffer()) : new Uint8Array(),
    ),
  );
  const paths = files.map(({ path }) => path);
  return new Set((await call<NoSources>("atlas.sort", { paths }, blobs)).pages);
}

export async function takeDropped(session: Session, files: DroppedFile[]): Promise<void> {
  const visible = files.filter(({ path }) => !/(^|\/)\./.test(path));
  const pages = await findPages(visible);
  const images = visible.filter(({ path }) => isImage(path) && !pages.has(path));
  warnOfUnread(visible.map(({ path }) => path).filter((path) => !isImage(path)));
  if (pages.size > 0) {
    toast(`Passed over ${counted(pages.size, "page")} of other atlases.`, "note");
  }
  const sources: Source[] = [];
  for (const batch of inBatches(images)) {
    const bytes = await Promise.all(
      batch.map(async ({ file }) => new Uint8Array(await file.arrayBuffer())),
    );
    const { paths } = await call<{ paths: string[] }>("atlas.drop", {}, bytes);
    batch.forEach(({ path }, i) => sources.push({ name: path, path: paths[i] }));
  }
  if (sources.length > 0) {
    await take(session, sources);
  }
}

/** The images below each folder that has any. The open folder itself is ".". */
function imageFolders(session: Session): Map<string, string[]> {
  const folders = new Map<string, string[]>();
  for (const { path } of folder.files) {
    let parent = isImage(path) && !session.pageFiles.has(path) ? path : ".";
    while (parent !== ".") {
      parent = parentOf(parent);
      folders.set(parent, folders.get(parent) ?? []);
      folders.get(parent)?.push(path);
    }
  }
  return folders;
}

/** A button for each folder of images, the outer ones first. */
export function folderChoices(session: Session, chosen?: () => void): HTMLElement {
  const depth = (path: string): number => (path === "." ? 0 : path.split("/").length);
  const choices = [...imageFolders(session)]
    .sort(([a], [b]) => depth(a) - depth(b))
    .map(([path, images]) => {
      const label = path === "." ? folder.name : path;
      const start = path.lastIndexOf("/") + 1;
      const sources = (): Source[] =>
        images.map((image) => ({ name: image.slice(start), path: image }));
      const onclick = (): Promise<void> => {
        chosen?.();
        const top = path === "." ? "" : `${path}/`;
        warnOfUnread(session.unreadFiles.filter((file) => file.startsWith(top)));
        return take(session, sources());
      };
      const words = [
        el("span", "label", label),
        el("span", "muted", counted(images.length, "image")),
      ];
      return el(
        "button",
        { type: "button", className: "button", onclick },
        icon(ICONS.folder),
        ...words,
      );
    });
  return el("div", "atlas-choices", ...choices);
}

export function pickButtons(session: Session, chosen?: () => void): HTMLElement {
  const pick = async (wholeFolder: boolean): Promise<void> => {
    chosen?.();
    await takeDropped(session, await pickFiles(IMAGE_TYPES, wholeFolder));
  };
  return row(
    button("Images from elsewhere…", () => pick(false)),
    button("Folder from elsewhere…", () => pick(true)),
  );
}

export function askForImages(session: Session): Promise<boolean> {
  const hint = el("p", "muted", "Choose a folder, or drop images anywhere on the page.");
  const close = (): void => hint.closest("dialog")?.close();
  return dialog("Add images", [hint, folderChoices(session, close), pickButtons(session, close)]);
}
