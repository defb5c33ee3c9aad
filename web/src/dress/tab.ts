// The Dress tab: it lays out the panels, and keeps them and the stage up with the characters.

import { call, messageOf } from "../core/api";
import { folder, onFolderChange } from "../core/folder";
import { latest } from "../core/latest";
import type { Shortcut, Tab } from "../core/tab";
import { button, iconButton, inFull, problem, select } from "../ui/controls";
import { el, fill, type Child } from "../ui/dom";
import type { DroppedFile } from "../ui/drop";
import { ICONS } from "../ui/icons";
import { invitation, section, toolbar, workspace } from "../ui/layout";
import { keyed } from "../ui/redraw";
import { WardrobeEditor } from "../wardrobe/editor";
import { offerToEdit, offerToMake } from "../wardrobe/offer";
import { ActionsPanel } from "./actions-panel";
import type { Cast } from "./cast";
import { DetailsPanel } from "./details-panel";
import { Dresser } from "./dresser";
import { useDropped } from "./drop";
import { figureRequest } from "./figure";
import { DRESS_ICONS } from "./icons";
import { LoosePanel } from "./loose-panel";
import { Region } from "./region";
import { SlotsPanel } from "./slots-panel";
import { kitPlaces, modelPaths, openWardrobe, wardrobePlaces } from "./sources";
import { Stage } from "./stage";
import type { Character, Wardrobe } from "./types";
import "./dress.css";

const LOOSE = "";

export class DressTab implements Tab {
  readonly element: HTMLElement;
  readonly shortcuts: Shortcut[] = [
    { keys: "R", label: "Randomise", run: () => this.dresser.randomise() },
    { keys: "N", label: "Add a copy to compare", run: () => this.addCharacter() },
    { keys: "ArrowUp", label: "The slot above", run: () => this.slots.stepSlot(-1) },
    { keys: "ArrowDown", label: "The slot below", run: () => this.slots.stepSlot(1) },
    { keys: "ArrowLeft", label: "The item before", run: () => this.slots.stepItem(-1) },
    { keys: "ArrowRight", label: "The next item", run: () => this.slots.stepItem(1) },
    { keys: "Delete", label: "Empty the slot", run: () => this.slots.emptySlot() },
    { keys: "Space", label: "Play or pause", run: () => this.stage.playback.toggle() },
    { keys: "B", label: "Show the skeleton", run: () => this.toggleBones() },
    { keys: "W", label: "Edit the wardrobe", run: () => this.editor.toggle() },
    { keys: "F", label: "Fit the view", run: () => this.stage.frame() },
    { keys: "Ctrl+S", label: "Save the look or the outfit", run: () => this.actions.save() },
    { keys: "Ctrl+E", label: "Export", run: () => this.actions.export() },
  ];

  private readonly dresser: Dresser;
  private readonly stage: Stage;
  private readonly editor: WardrobeEditor;
  private readonly slots: SlotsPanel;
  private readonly loose: LoosePanel;
  private readonly details: DetailsPanel;
  private readonly source = new Region();
  private readonly actions: ActionsPanel;
  private readonly roster = new Region();
  private readonly hint = new Region();
  private readonly picker = el("div", "region");
  private readonly failure = problem();
  private readonly faults = problem();
  private readonly bones = iconButton(DRESS_ICONS.bone, "Skeleton (B)", () => this.toggleBones());
  private readonly follow = latest(async () => {
    await this.stage.follow();
    await this.showPanels();
  });

  constructor(private readonly cast: Cast) {
    this.dresser = new Dresser(cast);
    this.stage = new Stage(cast);
    this.editor = new WardrobeEditor(cast, this.dresser, this.stage, () => this.showPanels());
    this.slots = new SlotsPanel(cast, this.dresser, this.editor);
    this.loose = new LoosePanel(cast, this.dresser, this.stage);
    this.details = new DetailsPanel(cast, this.dresser, this.stage);
    this.actions = new ActionsPanel(cast, this.dresser, this.stage, this.follow);
    const { view, labels, playback } = this.stage;
    const fit = iconButton(ICONS.fit, "Fit the view (F)", () => this.stage.frame());
    const messages = el("div", "stage-messages", this.failure, this.dresser.outcome);
    const bars = [
      toolbar("top", this.roster.element),
      toolbar("bottom", playback.element, this.bones, fit),
    ];
    this.element = workspace(
      [this.source.element, this.picker],
      [view.canvas, labels, this.hint.element, messages, ...bars],
      [this.editor.element, this.actions.element, ...this.details.elements],
    );
    this.element.classList.add("dress");
    this.stage.onDollClick = (x, y) => this.pick(x, y);
    cast.onChange = () => this.update();
    onFolderChange(() => this.show());
  }

  show(): void {
    const { current, history } = this.cast;
    const untouched = !history.canUndo && !history.canRedo;
    const [place] = wardrobePlaces();
    if (untouched && !current && (place !== undefined || modelPaths().length > 0)) {
      void this.dresser.start(place ?? null);
    } else {
      this.update();
    }
  }

  undo = (): unknown => this.dresser.travel("undo");
  redo = (): unknown => this.dresser.travel("redo");
  canUndo = (): boolean => this.cast.history.canUndo;
  canRedo = (): boolean => this.cast.history.canRedo;

  drop = (files: DroppedFile[]): unknown => useDropped(files, this.cast, this.dresser, this.loose);

  private update(): void {
    if (this.element.isConnected) {
      this.stage.showSettings();
      void this.showPanels();
      void this.follow();
    }
  }

  private async showPanels(): Promise<void> {
    const place = this.cast.current?.wardrobe ?? null;
    const opened = place === null ? undefined : await openWardrobe(place).catch(messageOf);
    if (place !== (this.cast.current?.wardrobe ?? null)) {
      return;
    }
    const character = this.cast.settled.find(({ number }) => number === this.cast.current?.number);
    const wardrobe = typeof opened === "object" ? opened : undefined;
    const panel = wardrobe ? this.slots.element : character && !opened && this.loose.element;
    if (this.picker.firstChild !== panel) {
      fill(this.picker, panel);
    }
    if (character && wardrobe) {
      const { figure, error } = this.stage.current ?? {};
      const isOwn = !error && figure?.character.wardrobe === place;
      this.slots.show(wardrobe, character, isOwn ? figure : undefined);
    }
    this.editor.show(wardrobe?.place, this.slots.openSlot()?.name);
    this.loose.show(place === null ? character : undefined);
    this.details.show(character, wardrobe);
    this.showSource(character, opened);
    this.actions.show(character);
    this.showStage(character, wardrobe);
  }

  private showSource(character?: Character, opened?: Wardrobe | string): void {
    const place = character?.wardrobe ?? LOOSE;
    const kits = kitPlaces();
    const kept = this.cast.settled.map(({ wardrobe }) => wardrobe ?? LOOSE);
    const offered = new Set([...wardrobePlaces(), ...kits, ...kept]);
    const places = [...offered].filter((known) => known !== LOOSE);
    const lines = typeof opened === "string" ? [opened] : (opened?.warnings ?? []);
    this.source.show(
      [this.editor.isOpen, typeof opened, kits, places, character?.wardrobe, lines],
      () => {
        const named = places.map((known) => [known, known === "." ? folder.name : known] as const);
        const list = select([...named, [LOOSE, "Loose files…"]], place, (chosen) =>
          this.dresser.start(chosen === LOOSE ? null : chosen),
        );
        list.ariaLabel = "Wardrobe";
        this.faults.show(lines, typeof opened === "string" ? "error" : "warning");
        const kit = place === LOOSE ? kits[0] : kits.find((known) => known === place);
        const remark = kit === undefined ? this.faults : offerToMake(kit, this.dresser);
        const edit = typeof opened === "object" && offerToEdit(this.editor);
        return [character && section("Wardrobe", list, inFull(place, "wide"), edit, remark)];
      },
    );
  }

  private showStage(character?: Character, wardrobe?: Wardrobe): void {
    const { figure, error } = this.stage.current ?? {};
    const numbers = this.cast.shown.map(({ number }) => number);
    this.roster.show([numbers, character?.number], () => [
      ...numbers.map((number) => this.chip(number, number === character?.number)),
      button("Compare", () => this.addCharacter(), { icon: ICONS.plus, title: "Add a copy (N)" }),
    ]);
    this.failure.show(wardrobe && error ? error : []);
    this.bones.hidden = !figure?.glb;
    this.bones.ariaPressed = String(this.cast.state.showBones);
    this.element.classList.toggle("vacant", !character);
    const bare = numbers.length === 1 && !error && (figure?.bounds.isEmpty() ?? !wardrobe);
    this.hint.show([!character, bare, !wardrobe], () => [
      character ? bare && this.advice(wardrobe) : this.welcome(),
    ]);
  }

  private advice(wardrobe?: Wardrobe): Child {
    const text = wardrobe
      ? "Click a thumbnail on the left, or press R for a random look."
      : "Choose a skeleton on the left, and then its parts and attachments. Or drop models here.";
    return invitation(ICONS.shirt, "Nothing is worn yet", text);
  }

  private welcome(): Child {
    const text =
      "Drop a wardrobe here: a folder with a sub-folder for each slot and a file for each item. " +
      "Or drop a skeleton and its parts.";
    const start = button("New character", () => this.addCharacter(), { primary: true });
    return invitation(ICONS.shirt, "Dress a character", text, start);
  }

  private chip(number: number, selected: boolean): Child {
    const pick = button(String(number), () => this.cast.view({ selected: number }));
    pick.ariaLabel = `Character ${number}`;
    const remove = iconButton(ICONS.close, `Remove character ${number}`, () =>
      this.dresser.remove(number),
    );
    pick.ariaPressed = String(selected);
    return keyed(String(number), el("span", selected ? "chip selected" : "chip", pick, remove));
  }

  private addCharacter(): unknown {
    if (!this.cast.current) {
      return this.dresser.start(wardrobePlaces()[0] ?? null);
    }
    this.cast.add(this.cast.current);
    return this.cast.commit();
  }

  private toggleBones(): void {
    this.cast.view({ showBones: !this.cast.state.showBones });
  }

  private async pick(x: number, y: number): Promise<void> {
    const request = this.cast.current && figureRequest(this.cast.current);
    const { slot } = await call<{ slot?: string }>("wardrobe.pick", { ...request?.[1], x, y });
    if (slot !== undefined) {
      this.cast.view({ slot });
    }
  }
}
