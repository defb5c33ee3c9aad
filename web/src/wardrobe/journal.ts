// The changes that the page has made to wardrobes on disk, so that undo and redo can follow them.
// A step of Dress's history holds the number of the last one.

import { call, type Answer, type Bytes } from "../core/api";
import { refreshFolder } from "../core/folder";
import type { Look } from "../dress/types";
import type { Change } from "./document";

export interface Edit {
  undo(): Promise<unknown>;
  redo(): Promise<unknown>;
}

/** What an edit does to each look of its wardrobe. The current one is being dressed. */
export type LookEdit = (look: Look, isCurrent: boolean) => unknown;

/** By their numbers, from 1. Each knows the one before it. */
const edits: (Edit & { before: number })[] = [];

/** Returns the edit's number. */
export const recordEdit = (edit: Edit, before: number): number => edits.push({ ...edit, before });

/** Takes the files from one step of history to its neighbour. */
export async function followHistory(from: number, to: number): Promise<void> {
  const [left, reached] = [edits[from - 1], edits[to - 1]];
  if (from !== to) {
    await (left?.before === to ? left.undo() : reached?.redo());
    await refreshFolder();
  }
}

const versionsOf = ({ blobs }: Answer): Bytes[] => blobs.map((blob) => blob.slice());

/** Undo gives the very bytes back, or, if another program has saved the file since, the fields. */
export async function writeChanges(wardrobe: string, changes: Change[]): Promise<Edit> {
  const versions = versionsOf(await call("wardrobe.edit", { wardrobe, changes }));
  const step = (blobs: Bytes[], changes: Change[]): Promise<unknown> =>
    call("wardrobe.restore", { wardrobe }, blobs).catch(() =>
      call("wardrobe.edit", { wardrobe, changes }),
    );
  const back = changes.map(({ path, was, value }) => ({ path, was: value, value: was }));
  return { undo: () => step(versions.toReversed(), back), redo: () => step(versions, changes) };
}

/** `seen` is the order that the user has moved a slot in. */
export function writeOrder(wardrobe: string, seen: string[], order: string[]): Promise<Edit> {
  const was = seen.length > 0 ? seen : undefined;
  return writeChanges(wardrobe, [{ path: ["order"], was, value: order }]);
}

/** Runs `sartor init`. Undo also removes the models that it made, and no other file. */
export async function initWardrobe(
  wardrobe: string,
  mounts: Record<string, string[]> = {},
): Promise<Edit & Answer> {
  const run = (): Promise<Answer & { made: object }> => call("wardrobe.init", { wardrobe, mounts });
  let answer = await run();
  return {
    ...answer,
    undo: () =>
      call("wardrobe.restore", { wardrobe, made: answer.made }, versionsOf(answer).reverse()),
    redo: async () => (answer = await run()),
  };
}
