// An item of a character in Dress, as a thing to paint.

import { itemPaint, wearerOf } from "../core/item-paint";
import type { Source } from "./painting";
import type { Settings } from "./settings";

type Item = NonNullable<Settings["item"]>;

/**
 * The item as it is worn, with the paint of one material to go on with and its other paint beneath.
 * `bare` leaves all paint out. Undefined if the character is gone.
 */
export function itemSource(request: Item, bare: boolean): Source | undefined {
  const { model, slot, item, material } = request;
  const wearer = wearerOf(request);
  const all = bare ? [] : (itemPaint(request) ?? []);
  const paint = all.find((one) => one.material === material);
  const look = { ...wearer?.look, paint: all.filter((one) => one !== paint) };
  return (
    wearer && { model, material, item: { wardrobe: wearer.wardrobe, look, slot, item, paint } }
  );
}
