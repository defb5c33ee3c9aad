// What the Wardrobe list offers beneath it: to edit the wardrobe, or to make one of a folder.

import { folder } from "../core/folder";
import type { Dresser } from "../dress/dresser";
import { button, notice } from "../ui/controls";
import type { Child } from "../ui/dom";
import { row } from "../ui/layout";
import type { WardrobeEditor } from "./editor";

/** `place` is a folder of models. */
export function offerToMake(place: string, dresser: Dresser): Child {
  const name = place === "." ? folder.name : place;
  const text = `The models of ${name} can be a wardrobe, with slots to choose from.`;
  const title = "Shows what it will do first";
  return notice(
    text,
    "note",
    button("Make it a wardrobe", () => dresser.setUp(place), { title }),
  );
}

export function offerToEdit(editor: WardrobeEditor): Child {
  const title = "Slots, rules, mounts and colours (W)";
  const edit = button("Edit the wardrobe", () => editor.toggle(), { title });
  edit.ariaPressed = String(editor.isOpen);
  return row(edit);
}
