// The selected sprite on its whole canvas, with borders and a pivot to drag.

import { button, numberInput, select } from "../ui/controls";
import { el, fill } from "../ui/dom";
import { Board, rectPath, themeColor, type Handle } from "./board";
import type { Pair, Sides } from "./draft";
import type { Sprite } from "./packed";
import type { Session } from "./session";
import { drawMesh, type Box } from "./triangles";

const REACH = 7;
const SIDE_NAMES = ["Left", "Top", "Right", "Bottom"];
const PIVOTS = ["top", "middle", "bottom"].flatMap((height, y) =>
  ["left", "centre", "right"].map((side, x) => [`${x / 2},${y / 2}`, `${height} ${side}`] as const),
);

const clamp = (value: number, most: number): number => Math.min(Math.max(value, 0), most);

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
    session.on(["packed", "selection"], () => this.dragging || this.follow());
  }

  private follow(): void {
    const { sprite, selected, draft } = this.session;
    const isAnother = sprite?.name !== this.sprite?.name;
    // A pack that began before the last edit does not have it.
    const edit = draft.edits.find(({ name }) => name === sprite?.name);
    this.sprite = sprite;
    this.borders = [...(edit?.borders ?? sprite?.borders ?? [0, 0, 0, 0])];
    this.pivot = [...(edit?.pivot ?? sprite?.pivot ?? [0.5, 0.5])];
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

  private setBorder(side: number, length: number): void {
    const whole = this.sprite?.size[side % 2] ?? 0;
    this.borders[side] = clamp(Math.round(length), whole - this.borders[(side + 2) % 4]);
    this.bordersMoved([...this.borders]);
  }

  private keepBorders = (): Promise<void> =>
    this.session.editSelected({ borders: [...this.borders] });
  private keepPivot = (): Promise<void> => this.session.editSelected({ pivot: [...this.pivot] });

  private showFields(): void {
    const named = <E extends HTMLElement>(title: string, control: E): E =>
      Object.assign(control, { title, ariaLabel: title, disabled: !this.sprite });
    const sides = SIDE_NAMES.map((name, side) => {
      const input = numberInput(this.borders[side], { min: 0, max: 16384, step: 1 }, (length) => {
        this.setBorder(side, length);
        input.valueAsNumber = this.borders[side];
        return this.keepBorders();
      });
      return named(`${name} border`, input);
    });
    const usual = select([["", "custom"], ...PIVOTS], "", (text) =>
      text ? this.session.editSelected({ pivot: text.split(",").map(Number) as Pair }) : undefined,
    );
    const showUsual = (): void => {
      usual.value = PIVOTS.find(([key]) => key === String(this.pivot))?.[0] ?? "";
    };
    const axes = ["x", "y"].map((name, axis) => {
      const input = numberInput(this.pivot[axis], { min: -16, max: 16, step: 0.01 }, (value) => {
        this.pivot[axis] = value;
        showUsual();
        return this.keepPivot();
      });
      return named(`Pivot ${name}`, input);
    });
    const none = button("None", () => this.session.editSelected({ borders: [0, 0, 0, 0] }));
    showUsual();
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
      move: (to) => this.setBorder(side, side < 2 ? to[axis] : size[axis] - to[axis]),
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
      return live(this.pivotHandle(size), this.keepPivot);
    }
    const away = (side: number): number => Math.abs(point[side % 2] - this.lineOf(side, size));
    const [side] = [0, 1, 2, 3].sort((a, b) => away(a) - away(b));
    return away(side) < reach ? live(this.borderHandle(side, size), this.keepBorders) : undefined;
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
