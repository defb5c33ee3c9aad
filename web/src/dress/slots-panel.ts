// A wardrobe's slots from front to back, one of them open to show its thumbnails.

import type { ItemPaintRequest } from "../core/item-paint";
import { openTab } from "../core/tab";
import { button, iconButton, nameLabel, notice } from "../ui/controls";
import { el, type Child } from "../ui/dom";
import { icon, ICONS } from "../ui/icons";
import { oneTabStop, reorderable } from "../ui/lists";
import type { Cast } from "./cast";
import type { Dresser } from "./dresser";
import { DRESS_ICONS } from "./icons";
import { Region } from "./region";
import { pathIn } from "./sources";
import { Thumbnails } from "./thumbnails";
import { tintField } from "./tint-field";
import { entryOf, wornIn, type Character, type Slot, type Wardrobe } from "./types";

const NO_ORDER = "This wardrobe has no layer order yet. Drag its slots, with the front at the top.";

/** Slots and further depths, from front to back. */
function layersOf({ order, slots }: Wardrobe): string[] {
  return [...new Set([...order, ...slots.map(({ name }) => name)])].reverse();
}

export class SlotsPanel {
  private readonly region = new Region();
  readonly element = this.region.element;
  private thumbnails?: Thumbnails;
  private wardrobe?: Wardrobe;
  /** Counts the wardrobes shown, and each new reading of one. */
  private readings = 0;
  private scrolledTo?: string;

  constructor(
    private readonly cast: Cast,
    private readonly dresser: Dresser,
  ) {}

  show(wardrobe: Wardrobe, character: Character): void {
    if (wardrobe !== this.wardrobe) {
      this.thumbnails?.close();
      this.thumbnails = new Thumbnails(wardrobe.place);
      this.wardrobe = wardrobe;
      this.readings++;
    }
    const open = this.openSlot()?.name;
    const shown = [this.readings, character, open];
    this.region.show(shown, () => {
      const title = "Writes wardrobe.json, with an order and defaults";
      const guess = button("Guess the order", () => this.dresser.reorder(wardrobe), { title });
      const note =
        wardrobe.order.length === 0 && !wardrobe.solid && notice(NO_ORDER, "note", guess);
      return [note, ...layersOf(wardrobe).map((name) => this.layer(wardrobe, character, name))];
    });
    const choice = JSON.stringify([wardrobe.place, open, wornIn(character.look, open ?? "")]);
    if (choice !== this.scrolledTo) {
      this.scrolledTo = choice;
      for (const wanted of [".slot.open", ".tile[aria-pressed=true]"]) {
        this.element.querySelector(wanted)?.scrollIntoView({ block: "nearest" });
      }
    }
  }

  /** Opens the slot that many below the open one. */
  stepSlot(step: number): void {
    const slots = this.slots();
    const next = slots.at((slots.indexOf(this.openSlot() as Slot) + step) % slots.length);
    this.cast.view({ slot: next?.name ?? "" });
  }

  /** Wears the item that many after the one worn in the open slot. */
  stepItem(step: number): void {
    const slot = this.openSlot();
    if (slot && this.cast.current) {
      const worn = wornIn(this.cast.current.look, slot.name).at(-1);
      const at = slot.items.findIndex(({ name }) => name === worn);
      const item = slot.items.at((Math.max(at, step < 0 ? 0 : -1) + step) % slot.items.length);
      void (item && this.dresser.change({ wear: { slot: slot.name, item: item.name } }));
    }
  }

  emptySlot(): void {
    const slot = this.openSlot();
    void (slot && this.dresser.change({ take_off: { slot: slot.name } }));
  }

  private slots(): Slot[] {
    const wardrobe = this.element.isConnected ? this.wardrobe : undefined;
    const named = (name: string): Slot[] => wardrobe?.slots.filter((s) => s.name === name) ?? [];
    return wardrobe ? layersOf(wardrobe).flatMap(named) : [];
  }

  /** Until one is chosen, that with the most to show. */
  private openSlot(): Slot | undefined {
    const slots = this.slots();
    return (
      slots.find(({ name }) => name === this.cast.state.slot) ??
      slots.toSorted((a, b) => b.items.length - a.items.length)[0]
    );
  }

  private layer(wardrobe: Wardrobe, character: Character, name: string): HTMLElement {
    const slot = wardrobe.slots.find((known) => known.name === name);
    const worn = wornIn(character.look, name).map((item) =>
      slot?.items.some((known) => known.name === item) ? item : `${item} (missing)`,
    );
    const open = slot !== undefined && slot === this.openSlot();
    const title = el(
      "button",
      { type: "button", className: "slot-title", ariaExpanded: String(open) },
      icon(DRESS_ICONS.grip),
      el("span", "name", nameLabel(name)),
      el("span", "worn", nameLabel(slot ? worn.join(", ") || "–" : "depth")),
    );
    title.onclick = () => slot && this.cast.view({ slot: name });
    const painters = wardrobe.solid && slot ? this.paintButtons(wardrobe, character, slot) : [];
    const head = el("div", "slot-head", title, ...painters);
    const className = `slot${open ? " open" : ""}${slot ? "" : " depth"}`;
    const layer = el("div", className, head, ...(open ? this.body(character, slot) : []));
    return reorderable({
      list: "layers",
      keys: layersOf(wardrobe),
      key: name,
      row: layer,
      grip: title,
      reorder: (names) => this.dresser.reorder(wardrobe, names.reverse()),
    });
  }

  private paintButtons(wardrobe: Wardrobe, { number, look }: Character, slot: Slot): Child[] {
    const worn = slot.items.filter(({ name }) => wornIn(look, slot.name).includes(name));
    return worn.map(({ name: item, layers: [layer] }) => {
      if (!layer) {
        return undefined;
      }
      const request: ItemPaintRequest = {
        character: number,
        slot: slot.name,
        item,
        label: `Character ${number}: ${item}`,
        model: pathIn(wardrobe.place, layer.file),
      };
      const paint = iconButton(ICONS.brush, `Paint ${item}`, () => openTab("Paint", request));
      paint.classList.toggle("painted", Boolean(this.cast.read(request)?.length));
      return paint;
    });
  }

  private body({ look }: Character, { name: slot, items, multiple }: Slot): Child[] {
    const worn = wornIn(look, slot);
    const tile = (label: string, picture: Child, on: boolean, onclick: () => unknown): Child => {
      const properties = { className: "tile", title: label, ariaPressed: String(on), onclick };
      return el("button", { type: "button", ...properties }, picture, nameLabel(label));
    };
    const nothing = el("span", "picture", icon(DRESS_ICONS.none));
    const tiles = items.map(({ name: item }) => {
      const action = multiple && worn.includes(item) ? "take_off" : "wear";
      return tile(item, this.thumbnails?.frame(slot, item), worn.includes(item), () =>
        this.dresser.change({ [action]: { slot, item } }),
      );
    });
    const none = tile("None", nothing, worn.length === 0, () => this.emptySlot());
    const tint = tintField({
      name: slot,
      value: entryOf(look.tints, slot),
      change: (color, finished) => this.dresser.tint("tints", slot, color, finished),
    });
    return [tint, oneTabStop(el("div", "tiles", none, ...tiles), !multiple)];
  }
}
