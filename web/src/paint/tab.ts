// The Paint tab: the panels and shortcuts around the easel.

import "./paint.css";

import { messageOf } from "../core/api";
import { exists, IMAGE_TYPES, isImage, isJson, isModel, onFolderChange } from "../core/folder";
import { bringIn } from "../core/import";
import { keepItemPaint, type ItemPaintRequest } from "../core/item-paint";
import { latest } from "../core/latest";
import { remember } from "../core/state";
import { historyChanged, openTab, type Shortcut, type Tab } from "../core/tab";
import { counted } from "../core/words";
import { button, iconButton, problem, segments, tip } from "../ui/controls";
import { el, fill, type Child } from "../ui/dom";
import { pickFiles, type DroppedFile } from "../ui/drop";
import { ICONS } from "../ui/icons";
import { invitation, row, section, toolbar, workspace } from "../ui/layout";
import { toast } from "../ui/toast";
import { brushPanel, TOOLS } from "./brush-panel";
import { Easel } from "./easel";
import { Opener } from "./opener";
import type { Painting } from "./painting";
import { loadDialog, saveDialog, suggestedName } from "./save";
import { DEFAULTS, hex, SIZE } from "./settings";
import type { Brush, GroundSettings, Pose, Settings, Subject } from "./settings";
import * as fields from "./subject-panel";

const SPLIT = "M3 5h18v14H3zM14 5v14";
const SHOWN = [
  ["result", "Result"],
  ["rgb", "Unlit"],
  ["r", "R"],
  ["g", "G"],
  ["b", "B"],
  ["a", "A"],
] as const;

export class PaintTab implements Tab {
  private readonly state = remember<Settings>("paint", structuredClone(DEFAULTS), "paint settings");
  private readonly settings = this.state.value;
  private readonly left = el("div");
  private readonly right = el("div");
  private readonly hint = el("div", "paint-hint");
  private readonly strokes = el("div");
  private readonly openProblem = problem();
  private readonly strokeProblem = problem();
  private readonly easel = new Easel(this.settings, {
    changed: (painting) => this.changed(painting),
    picked: (color) => this.picked(color),
    metMaterial: (index) => this.metMaterial(index),
    tell: this.strokeProblem.show,
  });
  private readonly empty = invitation(
    ICONS.brush,
    "Drop a model here to paint it",
    "A GLB, glTF, FBX, OBJ or Collada file with UVs.",
    button("Choose files…", async () => this.drop(await pickFiles("")), { primary: true }),
  );
  private readonly views = this.makeViews();
  readonly element = workspace([this.left], [this.views, this.empty], [this.right]);
  readonly shortcuts = this.makeShortcuts();

  private readonly opener = new Opener(this.settings, this.easel);
  /** What is painted on must be opened when the tab is next in view. */
  private stale = true;

  private readonly open = latest(async () => {
    this.stale = false;
    this.views.ariaBusy = "true";
    this.strokeProblem.show();
    try {
      this.openProblem.show(await this.opener.open(), "warning");
    } catch (error) {
      this.easel.close();
      this.openProblem.show(messageOf(error));
    }
    this.empty.hidden = !this.opener.vacant;
    this.views.ariaBusy = "false";
    this.update();
    historyChanged();
  });

  constructor() {
    const { brush, ground } = this.settings;
    this.settings.brush = { ...DEFAULTS.brush, ...brush };
    this.settings.ground = { ...DEFAULTS.ground, ...ground };
    this.empty.hidden = true;
    this.loadImages(() => true);
    onFolderChange((changed) => this.folderChanged(changed));
    this.draw();
  }

  show(request?: unknown): void {
    if (request) {
      this.settings.item = request as ItemPaintRequest;
      this.settings.pose = {};
    }
    // Dress may have changed the look meanwhile.
    if (this.stale || this.settings.item) {
      void this.open();
    }
  }

  undo = (): unknown => this.seek((done) => done - 1);
  redo = (): unknown => this.seek((done) => done + 1);
  canUndo = (): boolean => (this.easel.painting?.progress.done ?? 0) > 0;

  canRedo(): boolean {
    const progress = this.easel.painting?.progress;
    return progress !== undefined && progress.done < progress.count;
  }

  async drop(files: DroppedFile[]): Promise<void> {
    const paths = await bringIn(files);
    const model = paths.find(isModel);
    const strokes = paths.find(isJson);
    const image = paths.find(isImage);
    if (model) {
      await this.chooseModel(model);
    } else if (strokes) {
      await this.easel.change((painting) => painting.load(strokes));
    } else if (image) {
      this.settings.tool = "decal";
      this.changeBrush({ decal: image }, true);
    } else if (paths.length > 0) {
      toast("Paint takes a model, an image for a decal, or a stroke file.", "warning");
    }
  }

  private choose(subject: Subject): Promise<void> {
    this.opener.choose(subject);
    return this.open();
  }

  private chooseModel(model: string): Promise<void> {
    this.opener.chooseModel(model);
    return this.open();
  }

  private chooseMaterial(material?: string): Promise<void> {
    this.opener.chooseMaterial(material);
    return this.open();
  }

  /** Clicking on another texture is the easy way to choose it. */
  private metMaterial(index?: number): boolean {
    const met = this.opener.choices?.materials.find((one) => one.index === index && one.image >= 0);
    if (!met || met.key === this.opener.opened?.subject.material) {
      return false;
    }
    toast(`Now painting ${met.key}`, "note");
    void this.chooseMaterial(met.key);
    return true;
  }

  private folderChanged(changed: Set<string>): void {
    const inputs = this.easel.painting?.opened.inputs;
    this.stale ||= inputs ? inputs.some((path) => changed.has(path)) : !this.opener.opened;
    this.loadImages((path) => changed.has(path));
    if (this.stale && this.element.isConnected) {
      void this.open();
    } else {
      this.draw();
    }
  }

  private loadImages(wanted: (path: string) => boolean): void {
    const { brush, ground } = this.settings;
    const tell = (error: unknown): void => this.strokeProblem.show(messageOf(error));
    if (wanted(brush.decal)) {
      this.easel.scene.setDecal(exists(brush.decal) ? brush.decal : "").catch(tell);
    }
    if (wanted(ground.image)) {
      this.easel.scene.setGround(exists(ground.image) ? ground.image : "").catch(tell);
    }
  }

  private seek(target: (done: number) => number): Promise<void> {
    this.easel.cancelStroke();
    return this.easel.change((painting) => painting.seek(target));
  }

  private async changed(painting: Painting): Promise<void> {
    const item = this.opener.opened?.item;
    this.drawStrokes();
    historyChanged();
    if (item) {
      await keepItemPaint(item, { ...(await painting.asItemPaint()), material: item.material });
    }
  }

  private picked([red = 0, green = 0, blue = 0, alpha = 255]: number[]): void {
    const key = this.opener.opened?.subject.mask ? "maskColor" : "color";
    this.settings.tool = "brush";
    this.changeBrush({ [key]: `#${hex(red)}${hex(green)}${hex(blue)}`, alpha: alpha / 255 }, true);
  }

  private changeBrush(changes: Partial<Brush>, redraw: boolean): void {
    Object.assign(this.settings.brush, changes);
    this.loadImages((path) => path === changes.decal);
    this.update(redraw);
  }

  private changeGround(changes: Partial<GroundSettings>): void {
    Object.assign(this.settings.ground, changes);
    this.loadImages((path) => path === changes.image);
    this.update(false);
  }

  private changePose(pose: Pose, finished: boolean): void {
    const other = pose.animation !== this.settings.pose.animation;
    this.easel.showPose(pose);
    if (finished) {
      this.set({ pose }, other);
      void this.easel.painting?.setPose(pose);
    }
  }

  private set(changes: Partial<Settings>, redraw = true): void {
    Object.assign(this.settings, changes);
    this.update(redraw);
  }

  private update(redraw = true): void {
    const { easel, settings } = this;
    easel.scene.update();
    easel.uvView.setShown(settings.shown);
    easel.uvView.element.hidden = !settings.uvView;
    this.views.classList.toggle("closed", !easel.painting);
    if (redraw) {
      this.draw();
    }
    void this.state.save();
  }

  private async save(): Promise<void> {
    const { easel, settings } = this;
    const { opened } = this.opener;
    if (opened?.item) {
      toast("The paint is kept in the look. Save or export it in Dress.", "note");
    } else if (opened && easel.painting) {
      const name = opened.savedAs ?? suggestedName(opened.subject);
      opened.savedAs = (await saveDialog(easel.painting, opened.subject, settings, name)) ?? name;
      await this.state.save();
    }
  }

  private draw(): void {
    const { settings } = this;
    const { choices } = this.opener;
    const isMask = Boolean(this.opener.opened?.subject.mask);
    const brush = brushPanel(settings, isMask, {
      change: (changes, redraw) => this.changeBrush(changes, redraw),
      setTool: (tool) => this.set({ tool }),
      fill: () => this.easel.fill(),
      addDecal: async () => this.drop(await pickFiles(IMAGE_TYPES)),
    });
    fill(this.left, ...brush);
    fill(
      this.right,
      section("Painting", ...this.subjectFields(), this.openProblem),
      isMask && fields.groundSection(settings.ground, (changes) => this.changeGround(changes)),
      choices && fields.poseSection(settings.pose, choices, (...to) => this.changePose(...to)),
      this.strokes,
    );
    this.drawStrokes();
    const { hint } = TOOLS.find(({ tool }) => tool === settings.tool) ?? { hint: "" };
    this.hint.textContent = `${hint}  ·  Right-drag to turn  ·  Scroll to zoom`;
  }

  private subjectFields(): Child[] {
    const { settings } = this;
    const { choices, vacant } = this.opener;
    const { item, subjects } = settings;
    if (item) {
      const leave = (): unknown => (delete settings.item, this.open());
      return [
        el("strong", "label", item.label),
        choices && fields.materialField(item, choices, (to) => this.chooseMaterial(to.material)),
        el("p", "muted", "Each stroke is kept in the character's look."),
        row(
          button("Back to Dress", () => openTab("Dress"), { primary: true }),
          button("Paint a model", leave),
        ),
      ];
    }
    const subject = vacant ? undefined : subjects[0];
    return [
      subject && fields.modelField(subject.model, (model) => this.chooseModel(model)),
      ...(subject && choices
        ? fields.subjectFields(subject, choices, (to) => this.choose(to))
        : []),
    ];
  }

  private drawStrokes(): void {
    const done = this.easel.painting?.progress.done;
    const load = (): unknown => loadDialog((path) => this.easel.change((one) => one.load(path)));
    const clear = button("Undo all", () => this.seek(() => 0), { title: "Redo brings them back" });
    const save = { icon: ICONS.save, primary: true, title: "The PNG, GLB and strokes (Ctrl+S)" };
    fill(
      this.strokes,
      done !== undefined &&
        section(
          counted(done, "stroke"),
          row(
            Object.assign(clear, { disabled: done === 0 }),
            button("Add from file…", load, { title: "Paints the strokes of a stroke file" }),
          ),
          !this.opener.opened?.item && button("Save…", () => this.save(), save),
        ),
    );
  }

  private makeViews(): HTMLElement {
    const { easel, settings } = this;
    const shown = segments(SHOWN, settings.shown, (to) => this.set({ shown: to }, false));
    const tools = toolbar(
      "top",
      tip("Show the lit result, the image unlit, or one of its channels", shown),
      iconButton(ICONS.fit, "Frame the model (F)", () => easel.scene.frame()),
      iconButton(SPLIT, "UV view (U)", () => this.set({ uvView: !settings.uvView })),
    );
    const solid = [easel.scene.view.canvas, tools, this.hint, this.strokeProblem];
    return el("div", "paint-views", el("div", "paint-3d", ...solid), easel.uvView.element);
  }

  private makeShortcuts(): Shortcut[] {
    const { settings } = this;
    const resize = (factor: number) => (): void => {
      const wanted = Number((settings.brush.size * factor).toPrecision(2));
      const size = Math.min(Math.max(wanted, SIZE.min), SIZE.max);
      this.changeBrush({ size }, true);
    };
    const mirror = (): void => this.changeBrush({ mirror: settings.brush.mirror ? "" : "x" }, true);
    return [
      ...TOOLS.map(({ keys, label, tool }) => ({ keys, label, run: () => this.set({ tool }) })),
      { keys: "G", label: "Fill with the colour", run: () => this.easel.fill() },
      { keys: "[", label: "Smaller brush", run: resize(0.8) },
      { keys: "]", label: "Larger brush", run: resize(1.25) },
      { keys: "X", label: "Symmetry", run: mirror },
      { keys: "F", label: "Frame the model", run: () => this.easel.scene.frame() },
      { keys: "U", label: "UV view", run: () => this.set({ uvView: !settings.uvView }) },
      { keys: "Escape", label: "Take back the stroke in hand", run: this.easel.cancelStroke },
      { keys: "Ctrl+S", label: "Save", run: () => this.save() },
    ];
  }
}
