// Files from elsewhere, brought into the open folder.

import { call, type Answer, type Bytes } from "./api";
import {
  exists,
  folder,
  isImage,
  isJson,
  isModel,
  nameOf,
  parentOf,
  refreshFolder,
} from "./folder";
import { counted } from "./words";
import type { DroppedFile } from "../ui/drop";
import { guarded, type Guard } from "../ui/save";
import { toast } from "../ui/toast";

const bytesOf = async (file: File): Promise<Bytes> => new Uint8Array(await file.arrayBuffer());

async function holds(path: string, bytes: Uint8Array): Promise<boolean> {
  const [there] = (await call("files.read", { path })).blobs;
  return there?.length === bytes.length && there.every((byte, i) => byte === bytes[i]);
}

export const isThere = async (path: string, bytes: Uint8Array): Promise<boolean> =>
  exists(path) && holds(path, bytes);

/** The path of a dropped folder's file, if that folder is `place`. */
const pathAt = (place: string, path: string): string =>
  (place === "." ? "" : `${place}/`) + path.slice(path.indexOf("/") + 1);

/** Where the dropped folder is, if in the open one. A browser tells only its name. */
export function homeOf(files: DroppedFile[]): string | undefined {
  const top = files[0]?.path.split("/")[0];
  if (!files.every(({ path }) => path.startsWith(`${top}/`))) {
    return undefined;
  }
  const sizes = new Map(folder.files.map(({ path, size }) => [path, size]));
  const places = new Set(top === folder.name ? ["."] : []);
  for (const { path } of folder.files) {
    for (let place = parentOf(path); place !== "."; place = parentOf(place)) {
      void (nameOf(place) === top && places.add(place));
    }
  }
  // Others, such as Unity's .meta files, may be missing from the listing.
  const known = files.filter(({ path }) => isImage(path) || isModel(path) || isJson(path));
  const alike = (place: string): number =>
    known.filter(({ path, file }) => sizes.get(pathAt(place, path)) === file.size).length;
  const [best] = [...places].sort((a, b) => alike(b) - alike(a));
  return best !== undefined && 2 * alike(best) > known.length ? best : undefined;
}

/** Resolves to false if a different file is in the way. */
async function add({ path, file }: DroppedFile): Promise<boolean> {
  const bytes = await bytesOf(file);
  if (exists(path)) {
    return holds(path, bytes);
  }
  // The listing lacks the kinds of file that Sartor does not read, such as a kit's licence.
  return call("files.write", { path }, [bytes]).then(
    () => true,
    (error) => holds(path, bytes).catch(() => Promise.reject(error)),
  );
}

async function offerUpdate(changed: DroppedFile[]): Promise<void> {
  const write = async (guard: Guard): Promise<Answer[]> => {
    const answers = [];
    for (const { path, file } of changed) {
      const fields = { path, replace: true, ...guard };
      answers.push(await call("files.write", fields, [await bytesOf(file)]));
    }
    return answers;
  };
  if (!(await guarded(write, { verb: "Update" }))) {
    toast(`The folder keeps its own version of ${counted(changed.length, "file")}.`, "note");
  }
}

/** Copies the new files to their paths, and offers the changed ones as updates. */
export async function copyIn(files: DroppedFile[]): Promise<string[]> {
  const changed = [];
  for (const file of files) {
    if (!(await add(file))) {
      changed.push(file);
    }
  }
  if (changed.length > 0) {
    await offerUpdate(changed);
  }
  await refreshFolder();
  return files.map(({ path }) => path);
}

/** A folder that is there already is not copied again. Resolves to the files' paths. */
export function bringIn(files: DroppedFile[]): Promise<string[]> {
  const home = homeOf(files);
  return copyIn(files.map(({ path, file }) => ({ path: home ? pathAt(home, path) : path, file })));
}
