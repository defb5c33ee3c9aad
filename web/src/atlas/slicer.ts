// The selected sprite on its whole canvas, with borders and a pivot to drag.

import { button, numberInput, select, type Range } from "../ui/controls";
import { el, fill } from "../ui/dom";
import { Board, rectPath, themeColor, type Handle } from "./board";
import type { Pair, Sides } from "./draft";
import type { Sprite } from "./packed";
import type { Session, Slice } from "./session";
import { drawMesh, type Box } from "./triangles";

const REACH = 7;
const SIDE_NAMES = ["Left", "Top", "Right", "Bottom"];
const PIVOTS = ["top", "middle", "bottom"].flatMap((height, y) =>
  ["left", "centre", "right"].map((side, x) => [`${x / 2},${y / 2}`, `${height} ${side}`] as const),
);

const clamp = (value: number, most: number): number => Math.min(Math.max(value, 0), most);

/** With one side changed, as far as the opposite one leaves room. */
function withBorder(
  { size, borders }: Pick<Slice, "size" | "borders">,
  side: number,
  length: number,
): Sides {
  const room = size[side % 2] - borders[(side + 2) % 4];
  return borders.with(side, clamp(Math.round(length), room)) as Sides;
}

/** It is empty if the selected sprites differ, so that any number typed is a change. */
function sharedInput(
  values: number[],
  range: Range,
  change: (to: number) => unknown,
): HTMLInputElement {
  const isMixed = values.some((value) => value !== values[0]);
  const input = numberInput(values[0] ?? 0, range, (to) => Number.isNaN(to) || change(to));
  return Object.assign(input, isMixed && { value: "", placeholder: "mixed" });
}

export class Slicer extends Board {
  readonly element: HTMLElement;
  private readonly title = el("bdi");
  private readonly facts = el("span", "atlas-readout");
  private readonly fields = el("div", "atlas-fields");
  private sprite?: Sprite;
  private borders: Sides = [0, 0, 0, 0];
  private pivot: Pair = [0.5, 0.5];
  private dragging = false;

  constructor(
    private readonly session: Session,
    private readonly bordersMoved: (borders: Sides) => void,
  ) {
    super([18, 14]);
    this.canvas.ariaLabel = "Borders and pivot";
    this.canvas.title = "Drag the green borders and the orange pivot. Alt: without snapping.";
    this.canvas.ondblclick = () => this.fit();
    const bar = el("div", "atlas-bar", el("span", "label one-line", this.title), this.facts);
    this.element = el("div", "atlas-pane", bar, this.canvas, this.fields);
    session.on(["draft", "selection"], () => this.dragging || this.follow());
  }

  private follow(): void {
    const { sprite, selected, slices } = this.session;
    const isAnother = sprite?.name !== this.sprite?.name;
    const slice = sprite && slices.at(-1);
    this.sprite = sprite;
    this.borders = slice?.borders ?? [0, 0, 0, 0];
    this.pivot = slice?.pivot ?? [0.5, 0.5];
    this.title.textContent = this.title.title = sprite?.name ?? "Select a sprite";
    const others = selected.length > 1 && `and ${selected.length - 1} more`;
    const mesh = sprite?.tight && `${sprite.vertices} vertices`;
    const facts = [others, sprite?.size.join(" × "), mesh, sprite?.rotated && "rotated"];
    this.facts.textContent = facts.filter(Boolean).join(" · ");
    if (isAnother) {
      this.fit();
    }
    this.showFields();
    this.redraw();
  }

  private keepBorder(side: number, length: number): Promise<void> {
    return this.session.editSelected((slice) => ({ borders: withBorder(slice, side, length) }));
  }

  private showFields(): void {
    const { session } = this;
    const shown =
      this.dragging || !this.sprite
        ? [{ borders: this.borders, pivot: this.pivot }]
        : session.slices;
    const named = <E extends HTMLElement>(title: string, control: E): E =>
      Object.assign(control, { title, ariaLabel: title, disabled: !this.sprite });
    const sides = SIDE_NAMES.map((name, side) => {
      const lengths = shown.map(({ borders }) => borders[side]);
      const keep = (length: number): unknown => this.keepBorder(side, length);
      return named(`${name} border`, sharedInput(lengths, { min: 0, max: 16384, step: 1 }, keep));
    });
    const axes = ["x", "y"].map((name, axis) => {
      const places = shown.map(({ pivot }) => pivot[axis]);
      const keep = (to: number): unknown =>
        session.editSelected(({ pivot }) => ({ pivot: pivot.with(axis, to) as Pair }));
      return named(`Pivot ${name}`, sharedInput(places, { min: -16, max: 16, step: 0.01 }, keep));
    });
    const common = PIVOTS.find(([key]) => shown.every(({ pivot }) => key === String(pivot)));
    const usual = select(
      [["", "custom"], ...PIVOTS],
      common?.[0] ?? "",
      (text) =>
        text && session.editSelected(() => ({ pivot: text.split(",").map(Number) as Pair })),
    );
    const none = button("None", () => session.editSelected(() => ({ borders: [0, 0, 0, 0] })));
    const borders = [...sides, named("Clear the borders", none)];
    const pivot = [...axes, named("Usual pivots", usual)];
    fill(
      this.fields,
      el("div", "atlas-line", el("span", "atlas-key done", "Borders"), ...borders),
      el("div", "atlas-line", el("span", "atlas-key", "Pivot"), ...pivot),
    );
  }

  /** Where a border's line lies along its axis. */
  private lineOf(side: number, size: Pair): number {
    return side < 2 ? this.borders[side] : size[side % 2] - this.borders[side];
  }

  private pivotHandle(size: Pair): Omit<Handle, "release"> {
    const place = (at: number, length: number, free: boolean): number => {
      const usual = [0, 0.5, 1].find((part) => Math.abs(part * length - at) * this.zoom < REACH);
      const exact = Number(((free ? at : Math.round(at)) / length).toFixed(4));
      return free ? exact : (usual ?? exact);
    };
    return {
      cursor: "move",
      move: ([x, y], { altKey }) =>
        (this.pivot = [place(x, size[0], altKey), place(y, size[1], altKey)]),
    };
  }

  private borderHandle(side: number, size: Pair): Omit<Handle, "release"> {
    const axis = side % 2;
    return {
      cursor: axis === 0 ? "ew-resize" : "ns-resize",
      move: (to) => {
        const length = side < 2 ? to[axis] : size[axis] - to[axis];
        this.borders = withBorder({ size, borders: this.borders }, side, length);
        this.bordersMoved(this.borders);
      },
    };
  }

  protected handleAt(point: Pair): Handle | undefined {
    const size = this.sprite?.size;
    if (!size) {
      return undefined;
    }
    const reach = REACH / this.zoom;
    const live = ({ cursor, move }: Omit<Handle, "release">, keep: () => unknown): Handle => ({
      cursor,
      move: (to, event) => {
        this.dragging = true;
        move(to, event);
        this.showFields();
        this.redraw();
      },
      release: () => {
        this.dragging = false;
        return keep();
      },
    });
    const [dx, dy] = point.map((at, axis) => at - this.pivot[axis] * size[axis]);
    if (Math.hypot(dx, dy) < 1.5 * reach) {
      const keep = (): unknown => this.session.editSelected(() => ({ pivot: this.pivot }));
      return live(this.pivotHandle(size), keep);
    }
    const away = (side: number): number => Math.abs(point[side % 2] - this.lineOf(side, size));
    const [side] = [0, 1, 2, 3].sort((a, b) => away(a) - away(b));
    const keep = (): unknown => this.keepBorder(side, this.borders[side]);
    return away(side) < reach ? live(this.borderHandle(side, size), keep) : undefined;
  }

  protected bounds(): Box {
    return { from: [0, 0], to: this.sprite?.size ?? [1, 1] };
  }

  protected paint(): void {
    if (!this.sprite) {
      return;
    }
    const { mesh, image, size } = this.sprite;
    drawMesh(this.context, mesh, image);
    this.underlayChequers([0, 0], size);
    this.strokePixelGrid([0, 0], size);
    SIDE_NAMES.forEach((_, side) => this.paintBorder(side, size));
    const ring = new Path2D();
    const [x, y] = [this.pivot[0] * size[0], this.pivot[1] * size[1]];
    ring.arc(x, y, 6 / this.zoom, 0, 2 * Math.PI);
    ring.moveTo(x, y);
    ring.arc(x, y, 0.5 / this.zoom, 0, 2 * Math.PI);
    this.stroke(ring, "#000a", 4.5);
    this.stroke(ring, themeColor("accent"), 2);
  }

  private paintBorder(side: number, size: Pair): void {
    const across = (at: number, from: number, width: number, length: number): Path2D =>
      side % 2 === 0 ? rectPath(at, from, width, length) : rectPath(from, at, length, width);
    const [at, length, unit] = [this.lineOf(side, size), size[1 - (side % 2)], 1 / this.zoom];
    const line = across(at, 0, 0, length);
    const grip = across(at - 2 * unit, length / 2 - 8 * unit, 4 * unit, 16 * unit);
    this.stroke(line, "#0007", 3);
    this.stroke(line, themeColor("done"));
    this.stroke(grip, "#000a", 2);
    this.context.fillStyle = themeColor("done");
    this.context.fill(grip);
  }
}
