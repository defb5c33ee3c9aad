// An item of a character in Dress, as a thing to paint.

import { itemPaint, wearerOf, type ItemPaint } from "../core/item-paint";
import type { Painting, Source } from "./painting";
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

const nameOf = ({ character, model, slot, item, material }: Item): string =>
  JSON.stringify([character, model, slot, item, material]);

/** A look holds only the strokes that are done. Those that Redo brings back wait here. */
export class UndoneStrokes {
  private readonly items = new Map<string, { paint: ItemPaint; done: number }>();

  async keep(item: Item, painting: Painting): Promise<void> {
    const { done, count } = painting.progress;
    // It fails if another page has opened a painting since.
    const paint = done < count && (await painting.asItemPaint(true).catch(() => undefined));
    if (paint) {
      this.items.set(nameOf(item), { paint, done });
    } else {
      this.items.delete(nameOf(item));
    }
  }

  /** The source with its undone strokes, and how many are done; unless Dress has changed those. */
  restore(item: Item, source: Source): [Source, number?] {
    const { paint, done } = this.items.get(nameOf(item)) ?? {};
    const inLook = JSON.stringify(source.item?.paint?.strokes ?? []);
    return source.item && JSON.stringify(paint?.strokes.slice(0, done)) === inLook
      ? [{ ...source, item: { ...source.item, paint } }, done]
      : [source];
  }
}
