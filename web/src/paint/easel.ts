// The painting in its two views, and what the pointer does to it.

import { Ray, Sphere, Vector3 } from "three";
import { boundsOf, parseGlb } from "../view/models";
import { messageOf, type Answer } from "../core/api";
import { latest } from "../core/latest";
import { Painting, type Choices, type Dab, type Hit, type Source } from "./painting";
import { followPointer, type Drag } from "./pointer";
import { PaintScene } from "./scene";
import { fillBrush, strokeBrush, type Pose, type Settings } from "./settings";
import { UvView } from "./uv-view";

export interface EaselEvents {
  /** Strokes were added, undone or redone. */
  changed(painting: Painting): unknown;
  picked(color: number[]): void;
  /** A stroke met only a material that takes no paint now. False if that cannot be helped. */
  metMaterial(index?: number): boolean;
  /** With no text, all is well again. */
  tell(text?: string | string[], severity?: "warning" | "error"): void;
}

const SHARED =
  "That stroke also shows elsewhere, as the UVs there are mirrored or overlap. " +
  "Only UVs with texels of their own avoid that, such as a second set.";
const LOCKED = "That part does not show this image. Choose its material on the right to paint it.";

export class Easel {
  readonly scene: PaintScene;
  readonly uvView = new UvView();
  readonly cancelStroke: () => void;
  painting?: Painting;
  private source?: Source;
  private animations: string[] = [];
  private ray?: Ray;
  private toldOfSharing = false;
  private readonly changes = new Set<Promise<void>>();

  private readonly follow = latest(async () => {
    const hit = this.ray && (await this.painting?.pick(this.ray).catch(() => undefined));
    this.point(this.ray && hit);
  });

  constructor(
    private readonly settings: Settings,
    private readonly events: EaselEvents,
  ) {
    this.scene = new PaintScene(settings);
    addEventListener("beforeunload", (event) => this.changes.size > 0 && event.preventDefault());
    this.cancelStroke = followPointer(this.scene.view, {
      hover: (ray) => ((this.ray = ray), this.follow()),
      press: (dab, penEraser) => this.press(dab, penEraser),
    });
  }

  /** Takes no more strokes, and waits until the finished ones are kept. */
  async putDown(): Promise<void> {
    this.cancelStroke();
    this.painting = undefined;
    await Promise.allSettled(this.changes);
  }

  /** Resolves to the library's warnings. The view stays put on the same model. */
  async open(source: Source, choices: Choices): Promise<string[]> {
    const [painting, glb] = await Painting.open(source, this.settings.pose);
    const model = this.scene.show(await parseGlb(glb), painting, Boolean(source.mask));
    const sameModel =
      this.source?.model === source.model && this.source.item?.item === source.item?.item;
    [this.painting, this.source, this.toldOfSharing] = [painting, source, false];
    this.animations = choices.animations.map(({ key }) => key);
    this.showPose(this.settings.pose);
    this.uvView.show(painting.texels, model.geometries);
    if (!sameModel) {
      this.scene.frame();
    }
    return painting.opened.warnings;
  }

  close(): void {
    this.painting = this.source = undefined;
    this.scene.clear();
  }

  showPose({ animation, time = 0 }: Pose): void {
    this.scene.model?.pose(animation === undefined ? -1 : this.animations.indexOf(animation), time);
    this.scene.update();
  }

  /** Runs a change to the strokes, and says in place what went wrong. */
  change(work: (painting: Painting) => Promise<Pick<Answer, "warnings">>): Promise<void> {
    const run = async (painting: Painting): Promise<void> => {
      await work(painting).then(
        ({ warnings }) => this.events.tell(warnings, "warning"),
        (error) => this.events.tell(messageOf(error)),
      );
      await this.events.changed(painting);
    };
    const change = this.painting ? run(this.painting) : Promise.resolve();
    this.changes.add(change);
    return change.finally(() => this.changes.delete(change));
  }

  fill(): Promise<void> {
    const { model, placing } = this.scene;
    const { center, radius } = model
      ? boundsOf(model.root).getBoundingSphere(new Sphere())
      : new Sphere();
    const covering = { ...placing, radius: 2 * radius };
    const brush = fillBrush(this.settings.brush, Boolean(this.source?.mask), covering);
    this.cancelStroke();
    return this.change((painting) => {
      const stroke = painting.stroke(brush, () => undefined);
      stroke.add({ ray: new Ray(center, new Vector3()), pressure: 1 });
      return stroke.end();
    });
  }

  private point(hit?: Hit): void {
    this.scene.point(hit);
    this.uvView.point(hit?.texel);
  }

  private press(first: Dab, penEraser: boolean): Drag | undefined {
    const { painting, settings } = this;
    const tool = penEraser ? "eraser" : settings.tool;
    this.ray = undefined;
    if (tool === "picker") {
      void painting?.pick(first.ray).then((hit) => hit?.color && this.events.picked(hit.color));
      return undefined;
    }
    if (tool === "decal" && !settings.brush.decal) {
      this.events.tell("Choose the decal's image on the left, or drop one here.", "warning");
      return undefined;
    }
    const brush = strokeBrush(settings.brush, tool, Boolean(this.source?.mask), this.scene.placing);
    return painting && this.drag(painting, brush, first, tool === "decal");
  }

  private drag(painting: Painting, brush: object, first: Dab, stampsOnce: boolean): Drag {
    let touched = false;
    const stroke = painting.stroke(brush, (hit) => {
      touched ||= hit !== undefined;
      this.point(hit);
    });
    const end = async (): Promise<{ warnings: string[] }> => {
      const { shared, idle } = await stroke.end();
      const locked =
        idle && touched && !this.events.metMaterial(this.scene.model?.materialAt(first.ray));
      const warnings = locked ? [LOCKED] : shared && !this.toldOfSharing ? [SHARED] : [];
      this.toldOfSharing ||= shared;
      return { warnings };
    };
    stroke.add(first);
    return {
      move: (dab) => stampsOnce || stroke.add(dab),
      release: () => void this.change(end),
      cancel: () => void stroke.cancel(),
    };
  }
}
