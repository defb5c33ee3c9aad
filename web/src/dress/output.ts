// The ways out of the tab: a look file, a model, a picture and a command.

import { call } from "../core/api";
import { dialog } from "../ui/dialog";
import { el } from "../ui/dom";
import { saveAs } from "../ui/save";
import { toast } from "../ui/toast";
import { commandFor, needsLookFile } from "./command";
import type { Figure } from "./figure";
import { openWardrobe, wardrobeFields } from "./sources";
import type { Character } from "./types";

/** At the top of the folder, where no wardrobe takes it for an item. */
const suggested = ({ number }: Character, extension: string): string =>
  `character-${number}.${extension}`;

export function saveLook(character: Character): Promise<string | undefined> {
  const fields = { ...wardrobeFields(character.wardrobe ?? ""), look: character.look };
  return saveAs("Save the look", suggested(character, "look.json"), (output, guard) =>
    call("wardrobe.save_look", { ...fields, output, ...guard }),
  );
}

/** What the character is made from, which no export may replace. */
function sourcesOf({ wardrobe, skeleton, parts, attachments }: Character): object {
  const models = [skeleton, ...[...parts, ...attachments].map(({ file }) => file)];
  return wardrobe === null ? { models: models.filter(Boolean) } : wardrobeFields(wardrobe);
}

/** Writes the very bytes that the stage shows. */
export function exportModel(character: Character, { glb }: Figure): Promise<unknown> {
  return saveAs("Export the model", suggested(character, "glb"), (output, guard) =>
    call("outfit.export", { ...sourcesOf(character), output, ...guard }, glb ? [glb] : []),
  );
}

export function exportPicture(character: Character, { glb }: Figure): Promise<unknown> {
  const fields = { ...wardrobeFields(character.wardrobe ?? ""), look: character.look };
  return saveAs("Export a picture", suggested(character, "png"), (output, guard) =>
    glb
      ? call("outfit.picture", { ...sourcesOf(character), output, ...guard }, [glb])
      : call("wardrobe.picture", { ...fields, output, ...guard }),
  );
}

export async function copyCommand(character: Character, figure: Figure): Promise<void> {
  const place = character.wardrobe;
  const byFile = place !== null && needsLookFile(character, await openWardrobe(place));
  if (byFile) {
    toast("The command reads this look from a file, so save it first.", "note");
  }
  const lookFile = byFile ? await saveLook(character) : undefined;
  if (byFile && !lookFile) {
    return;
  }
  const output = suggested(character, figure.glb ? "glb" : "png");
  const command = commandFor(character, figure, output, lookFile);
  const copied = await navigator.clipboard.writeText(command).then(
    () => "It is on the clipboard. Run it in the open folder.",
    () => "Copy it from here, and run it in the open folder.",
  );
  await dialog("The same as a command", [el("code", "command", command), el("p", "muted", copied)]);
}
