// The selected sprite as a game would draw it. The library makes the triangles, and tests the hits.

import { callQuietly, messageOf } from "../core/api";
import { latest } from "../core/latest";
import { button, iconButton, numberInput, problem, segments, select } from "../ui/controls";
import { el, fill } from "../ui/dom";
import { Board, rectPath, themeColor, type Handle } from "./board";
import type { Pair, Sides } from "./draft";
import { meshOf, type Sprite } from "./packed";
import type { PreviewOptions, Session } from "./session";
import { drawMesh, DRAWN, pathOf, type Box, type Mesh } from "./triangles";

const DEFAULTS: PreviewOptions = {
  mode: "sliced",
  fill: "none",
  amount: 0.7,
  flipX: false,
  flipY: false,
  hollow: false,
  keepAspect: false,
  stretch: [1, 1],
};
const MODES = [
  ["simple", "Simple"],
  ["sliced", "Sliced"],
  ["tiled", "Tiled"],
] as const;
const FILLS = [
  ["none", "No fill"],
  ["left", "From left"],
  ["right", "From right"],
  ["top", "From top"],
  ["bottom", "From bottom"],
  ["clockwise", "Clockwise"],
  ["counterclockwise", "Anticlockwise"],
] as const;
const SWITCHES = [
  ["flipX", "Flip across", "M12 3v18M8 7 3 17h5zM16 7l5 10h-5z"],
  ["flipY", "Flip upside down", "M3 12h18M7 8l10-5v5zM7 16l10 5v-5z"],
  ["keepAspect", "Keep the proportions", "M3 6h18v12H3zM8 18 16 6"],
  ["hollow", "Leave the middle out", "M4 4h16v16H4zM9 9h6v6H9z"],
] as const;
const TESTS = [
  ["rect", "Rectangle"],
  ["mesh", "Mesh"],
  ["pixel", "Pixel"],
] as const;

type Hits = Record<(typeof TESTS)[number][0], boolean>;

export class Preview extends Board {
  readonly element: HTMLElement;
  private readonly options: PreviewOptions;
  private readonly failure = problem();
  private readonly sizeFields = el("div", "atlas-line atlas-size");
  private readonly lamps = TESTS.map(([, label]) => el("span", "atlas-lamp", label));
  private drawn?: { sprite: Sprite; mesh: Mesh; size: Pair };
  private borders?: Sides;
  private pointer?: Pair;

  constructor(private readonly session: Session) {
    super([18, 14]);
    this.options = session.kept.value.preview = { ...DEFAULTS, ...session.kept.value.preview };
    this.canvas.ariaLabel = "Preview";
    this.canvas.title =
      "Drag the orange corner to resize. Point at the sprite to try the hit tests.";
    this.canvas.ondblclick = () => this.fit();
    const modes = segments(MODES, this.options.mode, (mode) => this.set({ mode }));
    const native = button("1:1", () => (this.fit(), this.set({ stretch: [1, 1] })), {
      title: "Back to the sprite's own size",
    });
    const hits = el("div", "atlas-line", el("span", "muted", "Hit test"), ...this.lamps);
    this.element = el(
      "div",
      "atlas-pane",
      el("div", "atlas-bar", modes, this.sizeFields, native),
      this.canvas,
      this.failure,
      el("div", "atlas-fields", this.drawControls(), hits),
    );
    session.on(["packed", "selection"], () => this.showBorders(undefined));
    session.on(["meshes"], () => this.redraw());
  }

  /** Those of a drag that is under way. */
  showBorders(borders: Sides | undefined): void {
    this.borders = borders;
    void this.update();
  }

  private drawControls(): HTMLElement {
    const amount = el("input", { type: "range", min: "0", max: "1", step: "0.01" });
    Object.assign(amount, { title: "How much is filled", value: this.options.amount });
    amount.oninput = () => this.set({ amount: amount.valueAsNumber });
    amount.disabled = this.options.fill === "none";
    const fills = select<string>(FILLS, this.options.fill, (fill) => {
      amount.disabled = fill === "none";
      return this.set({ fill });
    });
    const switches = SWITCHES.map(([key, label, path]) => {
      const made = iconButton(path, label, () => {
        made.ariaPressed = String(!this.options[key]);
        return this.set({ [key]: !this.options[key] });
      });
      return Object.assign(made, { ariaPressed: String(this.options[key]) });
    });
    return el("div", "atlas-line", Object.assign(fills, { title: "Fill" }), amount, ...switches);
  }

  private showSize(): void {
    const { sprite } = this.session;
    const fields = (sprite ? this.request(sprite).size : []).map((length, axis) => {
      const title = axis === 0 ? "Drawn width" : "Drawn height";
      const input = numberInput(length, { min: 1, max: 16384, step: 1 }, (to) => {
        const stretch = this.options.stretch.with(axis, to / (sprite?.native_size[axis] ?? to));
        this.fit();
        return this.set({ stretch: stretch as Pair });
      });
      return Object.assign(input, { title, ariaLabel: title });
    });
    fill(this.sizeFields, ...fields);
  }

  private set(change: Partial<PreviewOptions>): Promise<unknown> {
    Object.assign(this.options, change);
    return Promise.all([this.update(), this.session.kept.save()]);
  }

  private request(sprite: Sprite): { size: Pair; name: string; borders?: Sides } {
    const size = sprite.native_size.map((length, axis) =>
      Math.max(1, Math.round(length * this.options.stretch[axis])),
    ) as Pair;
    return { ...this.options, name: sprite.name, size, borders: this.borders };
  }

  private async draw(sprite: Sprite): Promise<Mesh> {
    const mesh = meshOf((await callQuietly("atlas.draw", this.request(sprite))).blobs);
    const scales = [1, 1, sprite.image.width, sprite.image.height];
    return { ...mesh, vertices: mesh.vertices.map((value, i) => value * scales[i % 4]) };
  }

  private readonly update = latest(async () => {
    const { sprite } = this.session;
    const size = sprite && this.request(sprite).size;
    this.failure.show();
    const mesh = await (sprite &&
      this.draw(sprite).catch((error) => {
        this.failure.show(messageOf(error));
        return { vertices: new Float32Array(), indices: new Uint32Array() };
      }));
    if (sprite?.name !== this.drawn?.sprite.name) {
      this.fit();
    }
    this.drawn = sprite && mesh && size && { sprite, mesh, size };
    this.showSize();
    this.redraw();
  });

  private readonly test = latest(async () => {
    const [sprite, point] = [this.drawn?.sprite, this.pointer];
    const request = sprite && point && { ...this.request(sprite), point };
    const hits = request && (await callQuietly<Hits>("atlas.hit", request).catch(() => undefined));
    TESTS.forEach(([key], i) => this.lamps[i].classList.toggle("lit", !!hits?.[key]));
  });

  protected hover(point: Pair | undefined): void {
    this.pointer = point;
    void this.test();
  }

  protected handleAt(point: Pair): Handle | undefined {
    if (!this.drawn) {
      return undefined;
    }
    const { sprite, size } = this.drawn;
    const reach = 9 / this.zoom;
    const near = size.map((length, axis) => Math.abs(point[axis] - length) < reach);
    const beside = size.every((length, axis) => point[axis] > 0 && point[axis] < length + reach);
    const move = (to: Pair): void => {
      this.holdStill();
      this.options.stretch = sprite.native_size.map(
        (length, axis) => Math.max(1, (near[axis] ? to : size)[axis]) / length,
      ) as Pair;
      void this.update();
    };
    const cursor = `${near[0] ? (near[1] ? "nwse" : "ew") : "ns"}-resize`;
    const release = (): unknown => (this.fit(), this.session.kept.save());
    return beside && near.includes(true) ? { cursor, move, release } : undefined;
  }

  /** With room for the rectangle to grow. */
  protected bounds(): Box {
    const [width, height] = this.drawn?.size ?? [1, 1];
    return { from: [0, 0], to: [1.3 * width, 1.15 * height] };
  }

  protected paint(): void {
    if (!this.drawn) {
      return;
    }
    const { sprite, mesh, size } = this.drawn;
    drawMesh(this.context, mesh, sprite.image);
    this.underlayChequers([0, 0], size);
    if (this.session.kept.value.meshes) {
      this.stroke(pathOf(mesh, DRAWN), "#ffffff40");
    }
    const grip = 9 / this.zoom;
    this.stroke(rectPath(0, 0, ...size), themeColor("accent"));
    this.context.fillStyle = themeColor("accent");
    this.context.fillRect(size[0] - grip / 2, size[1] - grip / 2, grip, grip);
  }
}
