// Files that are dropped on Dress: they are copied into the folder, and then put to use.

import { call } from "../core/api";
import { exists, isModel, refreshFolder } from "../core/folder";
import type { DroppedFile } from "../ui/drop";
import { toast } from "../ui/toast";
import type { Cast } from "./cast";
import type { Dresser } from "./dresser";
import type { LoosePanel } from "./loose-panel";
import { wardrobePlaces } from "./sources";

/** A file that is there already is left alone. The server refuses to replace a different one. */
async function copyIn({ path, file }: DroppedFile): Promise<void> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const there = exists(path) ? (await call("files.read", { path })).blobs[0] : undefined;
  if (there?.length !== bytes.length || there.some((byte, i) => byte !== bytes[i])) {
    await call("files.write", { path }, [bytes]);
  }
}

/** A folder may be a wardrobe, and a JSON file a look. Of models, the first is the skeleton. */
export async function useDropped(
  files: DroppedFile[],
  cast: Cast,
  dresser: Dresser,
  loose: LoosePanel,
): Promise<void> {
  for (const file of files) {
    await copyIn(file);
  }
  await refreshFolder();
  const paths = files.map(({ path }) => path);
  const place = wardrobePlaces().find((known) =>
    paths.some((path) => path.startsWith(`${known}/`)),
  );
  const models = paths.filter(isModel);
  if (place !== undefined) {
    await dresser.start(place);
  } else if (models.length > 0) {
    if (cast.current?.wardrobe !== null) {
      await dresser.start(null);
    }
    if (!cast.current?.skeleton) {
      await loose.setSkeleton(models.shift() ?? "");
    }
    loose.add("parts", models);
  } else if (paths.length === 1 && paths[0]?.endsWith(".json")) {
    await dresser.change({ path: paths[0] });
  } else {
    toast("The files are in the folder. A wardrobe has a sub-folder for each slot.", "note");
  }
}
