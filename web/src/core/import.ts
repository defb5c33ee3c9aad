// Files from elsewhere, brought into the open folder.

import { call } from "./api";
import { exists, refreshFolder } from "./folder";
import type { DroppedFile } from "../ui/drop";

export async function isThere(path: string, bytes: Uint8Array): Promise<boolean> {
  const there = exists(path) ? (await call("files.read", { path })).blobs[0] : undefined;
  return there?.length === bytes.length && there.every((byte, i) => byte === bytes[i]);
}

/** The server refuses to replace a different file. Resolves to their paths. */
export async function bringIn(files: DroppedFile[]): Promise<string[]> {
  for (const { path, file } of files) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (!(await isThere(path, bytes))) {
      await call("files.write", { path }, [bytes]);
    }
  }
  await refreshFolder();
  return files.map(({ path }) => path);
}
