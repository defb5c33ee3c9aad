// The changes to a character that go through the server.

import { call, messageOf } from "../core/api";
import { refreshFolder } from "../core/folder";
import { problem } from "../ui/controls";
import type { Cast } from "./cast";
import { readOutfit } from "./outfit-file";
import { isAboutSlot } from "./remarks";
import { changeLook, wardrobeFields, wardrobePlaces, type LookChange } from "./sources";
import { entryOf, type Character, type Look, type Wardrobe } from "./types";

/** The server's `answer` to the look that was `sent`, with what the user has set since. */
function keepNewer(answer: Look, sent: Look, now: Look): Look {
  const look = { ...answer };
  for (const key of ["tints", "materials", "morphs"] as const) {
    for (const [name, value] of Object.entries(now[key] ?? {})) {
      if (value !== entryOf<unknown>(sent[key], name)) {
        Object.assign(look, { [key]: { ...look[key], [name]: value } });
      }
    }
  }
  return now.paint === sent.paint ? look : { ...look, paint: now.paint };
}

export class Dresser {
  /** What the wardrobe's rules did at the last change, or why it failed. */
  readonly outcome = problem();
  /** Of that, what is said beside the character's slots. */
  slotNotes = { number: 0, lines: [] as string[] };
  private queue: Promise<unknown> = Promise.resolve();
  /** Each wardrobe's order before it was first dragged. */
  private readonly firstOrders = new Map<string, string[]>();

  constructor(private readonly cast: Cast) {}

  /** Shows the characters of a wardrobe, or of loose files. The first has the defaults. */
  start(place: string | null): Promise<void> {
    const first = !this.cast.current && !this.cast.history.canUndo;
    const made = this.cast.visit(place);
    return this.inTurn(() => this.finishStart(made, first));
  }

  /** A wardrobe that is there always has a character, so its last one starts afresh. */
  remove(number: number): Promise<void> {
    const place = this.cast.current?.wardrobe ?? null;
    this.cast.drop(number);
    const isThere = place === null || wardrobePlaces().includes(place);
    return isThere && this.cast.of(place).length === 0 ? this.start(place) : this.cast.commit();
  }

  /** Resolves when every change that was asked for has been made. */
  async idle(): Promise<void> {
    await this.queue;
  }

  /** Makes a wardrobe of a folder of models, as `sartor init` does, and starts from it. */
  setUp(place: string): Promise<void> {
    return this.inTurn(async () => {
      const { warnings } = await call("wardrobe.init", { wardrobe: place });
      await refreshFolder();
      await this.finishStart(this.cast.visit(place), false);
      this.outcome.show(warnings, "warning");
    });
  }

  /** A function is asked when its turn comes, with the look as it is then. */
  change(wanted: LookChange | ((look: Look) => LookChange)): Promise<void> {
    const number = this.cast.current?.number ?? 0;
    return this.inTurn(async () => {
      const character = this.cast.find(number);
      if (!character || character.wardrobe === null) {
        return;
      }
      const sent = { ...character.look };
      const change = typeof wanted === "function" ? wanted(sent) : wanted;
      const { look, notices } = await changeLook(character.wardrobe, sent, change);
      const { paint, morphs } = sent;
      const answer = change.seed === undefined ? look : { ...look, paint, morphs };
      character.look = keepNewer(answer, sent, character.look);
      const slots = Object.keys(look.wear);
      const lines = notices.filter((line) => slots.some((slot) => isAboutSlot(line, slot)));
      this.slotNotes = { number, lines };
      this.outcome.show(
        notices.filter((line) => !lines.includes(line)),
        "note",
      );
      void this.cast.commit();
    });
  }

  /** Into the current character: a look for a wardrobe's, and an outfit file for loose files. */
  open(path: string): Promise<void> {
    const character = this.cast.current;
    if (character?.wardrobe !== null) {
      return this.change({ path });
    }
    return this.inTurn(async () => {
      const { fields, warnings } = await readOutfit(path);
      Object.assign(this.cast.find(character.number) ?? {}, fields);
      this.outcome.show(warnings, "warning");
      void this.cast.commit();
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

  private async finishStart(made: Character | undefined, first: boolean): Promise<void> {
    if (made && made.wardrobe !== null && this.cast.state.characters.includes(made)) {
      // A wardrobe that cannot be opened says so in its panel.
      const defaults = await changeLook(made.wardrobe, undefined, {}).catch(() => undefined);
      this.cast.giveDefaults(made, defaults?.look ?? made.look);
    }
    await (first && !this.cast.history.canUndo ? this.cast.begin() : this.cast.commit());
  }

  private async writeOrder(place: string, order: string[]): Promise<void> {
    await call("wardrobe.reorder", { ...wardrobeFields(place), order });
    await refreshFolder();
  }

  /** Each change starts from the result of the one before, however fast they come. */
  inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue
      .then(() => {
        this.outcome.show();
        this.slotNotes = { number: 0, lines: [] };
        return work();
      })
      .catch((error) => this.outcome.show(messageOf(error)));
    this.queue = done;
    return done;
  }
}
