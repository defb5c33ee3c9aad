// Dialogs that choose from a long list: files, and bones from their tree.

import { folded } from "../core/words";
import { nameLabel } from "../ui/controls";
import { dialog } from "../ui/dialog";
import { el } from "../ui/dom";
import type { ModelFacts } from "./types";

interface Choice {
  name: string;
  depth?: number;
}

/** Resolves to the ticked names, or to undefined if it is cancelled. */
export async function choose(
  title: string,
  choices: Choice[],
  { ticked = [], one = false }: { ticked?: string[]; one?: boolean } = {},
): Promise<string[] | undefined> {
  const rows = choices.map(({ name, depth = 0 }) => {
    const type = one ? "radio" : "checkbox";
    const box = el("input", { type, name: "choice", checked: ticked.includes(name) });
    const element = el("label", {}, box, nameLabel(name));
    element.style.paddingLeft = `${6 + 12 * depth}px`;
    return { name, box, element };
  });
  const search = el("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  search.oninput = () => {
    const wanted = folded(search.value);
    rows.forEach(({ name, element }) => (element.hidden = !folded(name).includes(wanted)));
  };
  const empty = rows.length === 0 && el("p", "muted", "There are none. Drop files on the page.");
  const list = el("div", "choices", empty, ...rows.map(({ element }) => element));
  const accepted = await dialog(title, [search, list], { label: "Choose", run: () => undefined });
  return accepted ? rows.filter(({ box }) => box.checked).map(({ name }) => name) : undefined;
}

/** Each bone after its parent, and indented beneath it. */
export function boneTree({ bones }: ModelFacts): Choice[] {
  const below = (parent: number, depth: number): Choice[] =>
    bones.flatMap((bone, index) =>
      bone.parent === parent ? [{ name: bone.name, depth }, ...below(index, depth + 1)] : [],
    );
  return below(-1, 0).filter(({ name }) => name !== "");
}
