// The changes to a character that go through the server.

import { call, messageOf } from "../core/api";
import { refreshFolder } from "../core/folder";
import { problem } from "../ui/controls";
import { newCharacter, type Cast } from "./cast";
import { changeLook, wardrobeFields, type LookChange } from "./sources";
import { entryOf, type Wardrobe } from "./types";

export class Dresser {
  /** What the wardrobe's rules did at the last change, or why it failed. */
  readonly outcome = problem();
  private queue: Promise<unknown> = Promise.resolve();
  /** Each wardrobe's order before it was first dragged. */
  private readonly firstOrders = new Map<string, string[]>();

  constructor(private readonly cast: Cast) {}

  /** Starts the current character afresh, from a wardrobe's defaults or from loose files. */
  start(place: string | null): Promise<void> {
    return this.inTurn(() => this.startAfresh(place));
  }

  /** Makes a wardrobe of a folder of models, as `sartor init` does, and starts from it. */
  setUp(place: string): Promise<void> {
    return this.inTurn(async () => {
      const { warnings } = await call("wardrobe.init", { wardrobe: place });
      await refreshFolder();
      await this.startAfresh(place);
      this.outcome.show(warnings, "warning");
    });
  }

  change(change: LookChange): Promise<void> {
    const number = this.cast.current?.number ?? 0;
    return this.inTurn(async () => {
      const character = this.cast.find(number);
      if (character && character.wardrobe !== null) {
        const { look, notices } = await changeLook(character.wardrobe, character.look, change);
        const { paint, morphs } = character.look;
        character.look = change.seed === undefined ? look : { ...look, paint, morphs };
        this.outcome.show(notices, "note");
        void this.cast.commit();
      }
    });
  }

  /** Paint and morphs are handiwork, so they stay. */
  randomise(): Promise<void> {
    return this.change({ seed: Math.floor(Math.random() * 2 ** 31) });
  }

  tint(kind: "tints" | "materials", name: string, color: string | null, finished: boolean): void {
    this.cast.edit(({ look }) => (look[kind] = { ...look[kind], [name]: color }), finished);
  }

  /** With no `order`, it is guessed as `sartor init` does. */
  reorder(wardrobe: Wardrobe, order?: string[]): Promise<void> {
    const { place } = wardrobe;
    return this.inTurn(async () => {
      const written = order ?? (await call<Wardrobe>("wardrobe.init", { wardrobe: place })).order;
      await this.writeOrder(place, written);
      this.firstOrders.set(place, this.firstOrders.get(place) ?? wardrobe.order);
      this.cast.orders = { ...this.cast.orders, [place]: written };
      void this.cast.commit();
    });
  }

  /** Undo and redo also put back the order in wardrobe.json. */
  travel(direction: "undo" | "redo"): Promise<void> {
    return this.inTurn(async () => {
      const before = this.cast.orders;
      const step = this.cast.history[direction]();
      if (!step) {
        return;
      }
      this.cast.restore(step);
      for (const [place, first] of this.firstOrders) {
        const [from, to] = [before, step.orders].map((orders) => entryOf(orders, place) ?? first);
        if (to && JSON.stringify(from) !== JSON.stringify(to)) {
          await this.writeOrder(place, to);
        }
      }
    });
  }

  private async startAfresh(place: string | null): Promise<void> {
    const fresh = newCharacter(this.cast.current?.number ?? 1, place);
    // A wardrobe that cannot be opened says so in its panel.
    const made = place !== null && (await changeLook(place, undefined, {}).catch(() => null));
    fresh.look = made ? made.look : fresh.look;
    if (this.cast.current) {
      Object.assign(this.cast.current, fresh);
    } else {
      this.cast.add(fresh);
    }
    await (this.cast.settled.length > 0 || this.cast.history.canUndo
      ? this.cast.commit()
      : this.cast.begin());
  }

  private async writeOrder(place: string, order: string[]): Promise<void> {
    await call("wardrobe.reorder", { ...wardrobeFields(place), order });
    await refreshFolder();
  }

  /** Each change starts from the result of the one before, however fast they come. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue
      .then(() => (this.outcome.show(), work()))
      .catch((error) => this.outcome.show(messageOf(error)));
    this.queue = done;
    return done;
  }
}
