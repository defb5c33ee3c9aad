// Dialogs that choose from a long list: files, and bones from their tree.

import { folded } from "../core/words";
import { button, nameLabel } from "../ui/controls";
import { dialog } from "../ui/dialog";
import { el } from "../ui/dom";
import { row } from "../ui/layout";
import type { ModelFacts } from "./types";

interface Choice {
  name: string;
  depth?: number;
}

interface Row {
  name: string;
  box: HTMLInputElement;
  element: HTMLElement;
}

interface Choosing {
  ticked?: string[];
  one?: boolean;
  /** For meshes: it offers "All", "None" and "Only this", and needs at least one. */
  subset?: boolean;
}

/** Resolves to the ticked names, or to undefined if it is cancelled. */
export async function choose(
  title: string,
  choices: Choice[],
  { ticked = [], one = false, subset = false }: Choosing = {},
): Promise<string[] | undefined> {
  const rows: Row[] = choices.map(({ name, depth = 0 }) => {
    const type = one ? "radio" : "checkbox";
    const box = el("input", { type, name: "choice", checked: ticked.includes(name) });
    const label = el("label", {}, box, nameLabel(name));
    label.style.paddingLeft = `${6 + 12 * depth}px`;
    const alone = button("Only this", () =>
      rows.forEach((other) => (other.box.checked = other.box === box)),
    );
    alone.ariaLabel = `Only this: ${name}`;
    const element = el("div", "choice", label, subset && alone);
    return { name, box, element };
  });
  const search = el("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  search.oninput = () => {
    const wanted = folded(search.value);
    rows.forEach(({ name, element }) => (element.hidden = !folded(name).includes(wanted)));
  };
  const empty = rows.length === 0 && el("p", "muted", "There are none. Drop files on the page.");
  const list = el("div", "choices", empty, ...rows.map(({ element }) => element));
  const tickFound = (on: boolean): void =>
    rows.filter(({ element }) => !element.hidden).forEach(({ box }) => (box.checked = on));
  const ticks =
    subset &&
    row(
      button("All", () => tickFound(true)),
      button("None", () => tickFound(false)),
    );
  const run = (): void => {
    if (subset && !rows.some(({ box }) => box.checked)) {
      throw new Error("Tick at least one. To wear none of them, remove the file.");
    }
  };
  const accepted = await dialog(title, [search, ticks, list], { label: "Choose", run });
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
