// Saving, exporting and extracting. Each takes the atlas as it is shown, unsaved changes and all.

import { call, type Answer } from "../core/api";
import { exists, stemOf } from "../core/folder";
import { single } from "../core/latest";
import { field, pathInput, segments, select, toggle, typedPath } from "../ui/controls";
import { el, type Child } from "../ui/dom";
import { guarded, saveAs, writeDialog, type Guard } from "../ui/save";
import { toast } from "../ui/toast";
import type { Session } from "./session";

const FORMATS = [
  ["pixi", "PixiJS"],
  ["phaser", "Phaser"],
  ["libgdx", "libGDX or Spine"],
  ["cocos", "cocos2d-x"],
  ["unity", "Unity"],
  ["ngui", "NGUI"],
  ["godot", "Godot"],
  ["sartor", "Sartor (a copy)"],
] as const;

export const save = single(async (session: Session): Promise<void> => {
  // The stamp is that of the atlas which the user has seen.
  const { draft, packed } = session;
  if (!packed || (draft.atlas ? !session.hasChanges : packed.sprites.size === 0)) {
    return;
  }
  const write = (path: string, guard: Guard): Promise<Answer> =>
    call("atlas.save", { draft, stamp: packed.stamp, path, replace: exists(path), ...guard });
  if (draft.atlas) {
    const written = await guarded((guard) => write(draft.atlas, guard), { update: true }).catch(
      (error) => (void session.refresh(), Promise.reject(error)),
    );
    if (!written) {
      return;
    }
    toast(`Saved ${draft.atlas}`);
  }
  const path = draft.atlas || (await saveAs("Save the atlas", "out/atlas.json", write));
  if (path) {
    await session.settle(path, draft);
  }
});

async function writeInto(
  title: string,
  output: HTMLInputElement,
  fields: Child[],
  write: (output: string, guard: Guard) => Promise<Answer>,
): Promise<void> {
  const content = [...fields, field("Into folder", output)];
  const answers = await writeDialog(title, content, title, (guard) => {
    if (!typedPath(output)) {
      throw new Error("Type a name for the folder.");
    }
    return write(typedPath(output), guard);
  });
  for (const { summary, notes } of answers ?? []) {
    toast(summary?.split("\n")[0] ?? "Done.");
    notes.forEach((note) => toast(note, "note"));
  }
}

export function exportAtlas({ draft, kept }: Session): Promise<void> {
  const output = pathInput(`export/${kept.value.format}`);
  let dropExtensions = false;
  let filter = "nearest";
  const smooth = toggle(
    "Smooth the pixels, as Spine needs",
    false,
    (on) => (filter = on ? "linear" : "nearest"),
  );
  const offerFilter = (format: string): void => void (smooth.hidden = format !== "libgdx");
  offerFilter(kept.value.format);
  const choose = (format: string): Promise<void> => {
    offerFilter(format);
    if (output.value === `export/${kept.value.format}`) {
      output.value = `export/${format}`;
    }
    kept.value.format = format;
    return kept.save();
  };
  const fields = [
    field("Engine", select(FORMATS, kept.value.format, choose)),
    toggle("Name sprites without “.png”, as Spine needs", false, (on) => (dropExtensions = on)),
    smooth,
  ];
  return writeInto("Export", output, fields, (folder, guard) =>
    call("atlas.export", {
      draft,
      output: folder,
      format: kept.value.format,
      dropExtensions,
      filter,
      ...guard,
    }),
  );
}

export function extractSprites({ draft, selected, packed }: Session): Promise<void> {
  const chosen = selected.filter((name) => packed?.sprites.has(name));
  let which = chosen.length > 1 ? "selected" : "all";
  const choices = [
    ["all", `All ${packed?.sprites.size}`],
    ["selected", `The ${chosen.length} selected`],
  ] as const;
  const chooser = segments(choices, which, (key) => (which = key));
  const fields = [
    el("p", "muted", "Each sprite becomes a PNG of its full size."),
    chosen.length > 0 && field("Sprites", chooser),
  ];
  const output = pathInput(`extracted/${stemOf(draft.atlas) || "atlas"}`);
  return writeInto("Extract", output, fields, (folder, guard) =>
    call("atlas.extract", {
      draft,
      output: folder,
      names: which === "all" ? [] : chosen,
      ...guard,
    }),
  );
}
