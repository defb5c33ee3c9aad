// What the Atlas tab works on: the open atlas, its draft, and the selection.

import { callQuietly, messageOf, wasCancelled } from "../core/api";
import { History } from "../core/history";
import { latest } from "../core/latest";
import { remember } from "../core/state";
import { historyChanged } from "../core/tab";
import { blankDraft, editSprites, isBlank, leaveAlone } from "./draft";
import type { Draft, Edit, Pair } from "./draft";
import { pack, type Packed, type Sprite } from "./packed";

export interface PreviewOptions {
  mode: "simple" | "sliced" | "tiled";
  fill: string;
  amount: number;
  flipX: boolean;
  flipY: boolean;
  hollow: boolean;
  keepAspect: boolean;
  /** The rectangle, in sizes of the sprite. */
  stretch: Pair;
}

interface Kept {
  open?: string;
  drafts: Draft[];
  selected: string[];
  meshes: boolean;
  format: string;
  preview: Partial<PreviewOptions>;
}

const CANCELLED = "Packing was cancelled. Undo, or change a setting.";

/** "packed" also comes when packing failed. */
type Change = "folder" | "packed" | "selection" | "meshes";

/** Images that cannot be sprites. */
export interface NoSources {
  pages: string[];
  unread: string[];
}

export class Session {
  readonly kept = remember<Kept>(
    "atlas",
    { drafts: [], selected: [], meshes: true, format: "pixi", preview: {} },
    "unsaved atlases",
  );
  draft = blankDraft("");
  history = new History(this.draft);
  /** The last that could be made. */
  packed?: Packed;
  /** Why the draft as it stands could not be packed. */
  failure?: string;
  atlases: string[] = [];
  /** The images in the folder that are pages of some atlas. */
  pageFiles = new Set<string>();
  /** The images in the folder of a kind that is not read. */
  unreadFiles: string[] = [];
  /** The draft whose packing was cancelled, which a mere refresh must not start again. */
  private cancelled?: Draft;
  private readonly events = new EventTarget();

  on(changes: Change[], listener: () => void): void {
    changes.forEach((change) => this.events.addEventListener(change, listener));
  }

  /** The sprite that is edited and previewed: the one selected last. */
  get sprite(): Sprite | undefined {
    return this.packed?.sprites.get(this.selected.at(-1) ?? "");
  }

  get selected(): string[] {
    return this.kept.value.selected;
  }

  get hasChanges(): boolean {
    const { edits, settings } = this.draft;
    const marks = [...(this.packed?.marks.values() ?? [])];
    const marked = marks.some((mark) => mark !== "same" && mark !== "damaged");
    return marked || (!!this.draft.atlas && edits.length + Object.keys(settings).length > 0);
  }

  async findAtlases(): Promise<void> {
    const found = await callQuietly<{ atlases: string[] } & NoSources>("atlas.find");
    this.atlases = found.atlases;
    this.pageFiles = new Set(found.pages);
    this.unreadFiles = found.unread;
    this.events.dispatchEvent(new Event("folder"));
  }

  open(atlas: string): Promise<void> {
    const draft = this.kept.value.drafts.find((kept) => kept.atlas === atlas) ?? blankDraft(atlas);
    this.kept.value.open = atlas;
    this.history = new History(draft);
    this.packed = undefined;
    return this.adopt(draft);
  }

  change(edit: (draft: Draft) => void): Promise<void> {
    const draft = structuredClone(this.draft);
    edit(draft);
    draft.stamp = isBlank(this.draft) ? this.packed?.stamp : draft.stamp;
    this.history.record(draft);
    return this.adopt(draft);
  }

  undo = (): Promise<void> => this.adopt(this.history.undo() ?? this.draft);
  redo = (): Promise<void> => this.adopt(this.history.redo() ?? this.draft);
  discard = (): Promise<void> => this.change((now) => Object.assign(now, blankDraft(now.atlas)));

  /** After `saved` was written to `atlas`. A draft that has changed since then stays. */
  async settle(atlas: string, saved: Draft): Promise<void> {
    this.kept.value.drafts = this.kept.value.drafts.filter((kept) => kept !== saved);
    await Promise.all([this.open(atlas), this.findAtlases()]);
    const keep = this.kept.value.drafts.flatMap(({ images }) => images.map(({ path }) => path));
    await callQuietly("atlas.tidy", { keep });
  }

  select(names: string[]): void {
    this.kept.value.selected = names;
    this.events.dispatchEvent(new Event("selection"));
    void this.kept.save();
  }

  /** Selects a sprite alone, or adds it to the selection or takes it out. */
  pick(name: string, alongside: boolean): void {
    const others = alongside ? this.selected.filter((other) => other !== name) : [];
    this.select(alongside && this.selected.includes(name) ? others : [...others, name]);
  }

  toggleMeshes = (): Promise<void> => {
    this.kept.value.meshes = !this.kept.value.meshes;
    this.events.dispatchEvent(new Event("meshes"));
    return this.kept.save();
  };

  editSelected(change: Omit<Edit, "name">): Promise<void> {
    return this.change((draft) => editSprites(draft, this.selected, change));
  }

  /** One that is not in the saved atlas just goes. */
  markDeleted(names: string[]): Promise<void> {
    return this.change((draft) => {
      const isNew = (name: string): boolean =>
        ["add", "damaged"].includes(this.packed?.marks.get(name) ?? "");
      leaveAlone(draft, names);
      draft.removed = [...draft.removed, ...names.filter((name) => !isNew(name))];
    });
  }

  readonly refresh = latest(async () => {
    const draft = this.draft;
    if (draft === this.cancelled) {
      return;
    }
    let failure: string | undefined;
    const packed = await pack(draft, this.packed).catch((error) => {
      this.cancelled = wasCancelled(error) ? draft : undefined;
      failure = this.cancelled ? CANCELLED : messageOf(error);
      // With the atlas as it is saved, there are settings to mend the draft with.
      return this.packed ?? pack(blankDraft(draft.atlas)).catch(() => undefined);
    });
    if (draft.atlas === this.draft.atlas) {
      Object.assign(this, { packed, failure });
      this.keepSelectionValid();
      this.events.dispatchEvent(new Event("packed"));
    }
  });

  private keepSelectionValid(): void {
    const { sprites, marks } = this.packed ?? {};
    const known = this.selected.filter((name) => sprites?.has(name) || marks?.has(name));
    const [first] = sprites?.keys() ?? [];
    this.kept.value.selected = known.length === 0 && first ? [first] : known;
  }

  private async adopt(draft: Draft): Promise<void> {
    const others = this.kept.value.drafts.filter(({ atlas }) => atlas !== draft.atlas);
    this.draft = draft;
    this.cancelled = undefined;
    this.kept.value.drafts = isBlank(draft) ? others : [...others, draft];
    historyChanged();
    await this.kept.save(); // First, as the server may be killed in a long pack.
    await this.refresh();
  }
}
