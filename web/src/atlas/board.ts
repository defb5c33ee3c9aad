// A canvas that zooms with the wheel and pans by dragging, or by keys. It draws only when asked.

import { el } from "../ui/dom";
import type { Pair } from "./draft";
import type { Box } from "./triangles";

const MOST_ZOOM = 64;
const GRID_FROM_ZOOM = 10;
const CLICK_SLACK = 4;
const KEY_STEP = 20;
const ARROWS: Partial<Record<string, Pair>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const themeColor = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Something on the board that can be dragged. */
export interface Handle {
  cursor: string;
  move(to: Pair, event: PointerEvent): void;
  release(): unknown;
}

export abstract class Board {
  readonly canvas = el("canvas", { className: "atlas-board", tabIndex: 0 });
  protected readonly context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  /** Screen pixels for each unit. */
  protected zoom = 1;
  private origin: Pair = [0, 0];
  private staysFitted = true;
  private frame = 0;
  /** In screen pixels, while it is over the canvas. */
  private pointerAt?: Pair;
  /** Tab brought the focus here, so a cross in the middle stands in for the pointer. */
  private hasKeys = false;

  /** `margin` is the screen pixels left free around what is fitted. */
  constructor(private readonly margin: Pair) {
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), pointOf(event));
    };
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointerleave = () => this.pointAt(undefined);
    this.canvas.onpointermove = this.glide;
    this.canvas.onfocus = this.canvas.onblur = () => {
      this.hasKeys = this.canvas.matches(":focus-visible");
      this.redraw();
    };
    this.canvas.onkeydown = (event) =>
      this.hasKeys && this.takeKey(event) ? event.preventDefault() : undefined;
  }

  protected abstract bounds(): Box;
  protected abstract paint(): void;
  protected handleAt?(point: Pair): Handle | undefined;
  protected hover?(point: Pair | undefined): void;
  protected click?(point: Pair, event: PointerEvent): void;

  fit(): void {
    this.staysFitted = true;
    this.redraw();
  }

  zoomBy(factor: number, [x, y]: Pair = this.middle()): void {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.01), MOST_ZOOM);
    const ratio = zoom / this.zoom;
    this.moveTo(zoom, [x - (x - this.origin[0]) * ratio, y - (y - this.origin[1]) * ratio]);
  }

  redraw(): void {
    this.frame ||= requestAnimationFrame(() => {
      const { canvas, context } = this;
      if (this.staysFitted && canvas.clientWidth > 0) {
        this.show(this.bounds());
        this.staysFitted = true;
      }
      this.frame = 0;
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      context.scale(devicePixelRatio, devicePixelRatio);
      context.transform(this.zoom, 0, 0, this.zoom, ...this.origin);
      context.imageSmoothingEnabled = this.zoom < 2;
      this.paint();
      if (this.hasKeys) {
        this.paintCross();
      }
      this.pointAt(this.pointerAt); // Something else may lie under it now.
    });
  }

  protected show({ from, to }: Box): void {
    const middle = this.middle();
    const room = (i: number): number =>
      (2 * Math.max(middle[i] - this.margin[i], 10)) / Math.max(to[i] - from[i], 1);
    const zoom = Math.min(room(0), room(1), MOST_ZOOM / 2);
    const start = (i: number): number => middle[i] - (zoom * (from[i] + to[i])) / 2;
    this.moveTo(zoom, [start(0), start(1)]);
  }

  /** Stops following the bounds, which are about to be dragged. */
  protected holdStill(): void {
    this.staysFitted = false;
  }

  protected visible(): Box {
    const { clientWidth, clientHeight } = this.canvas;
    return { from: this.toBoard([0, 0]), to: this.toBoard([clientWidth, clientHeight]) };
  }

  /** `width` is in screen pixels. */
  protected stroke(path: Path2D, color: string, width = 1): void {
    Object.assign(this.context, {
      strokeStyle: color,
      lineWidth: width / this.zoom,
      lineJoin: "round",
    });
    this.context.stroke(path);
  }

  /** Goes beneath what is drawn already. */
  protected underlayChequers([x, y]: Pair, [width, height]: Pair): void {
    const pattern = this.context.createPattern(chequers(), "repeat") as CanvasPattern;
    pattern.setTransform(new DOMMatrix().scale(1 / this.zoom));
    this.context.save();
    Object.assign(this.context, {
      fillStyle: pattern,
      globalCompositeOperation: "destination-over",
    });
    this.context.fillRect(x, y, width, height);
    this.context.restore();
  }

  protected strokePixelGrid([x, y]: Pair, [width, height]: Pair): void {
    const { from, to } = this.visible();
    const [left, top] = [Math.max(x, Math.floor(from[0])), Math.max(y, Math.floor(from[1]))];
    const [right, bottom] = [Math.min(x + width, to[0]), Math.min(y + height, to[1])];
    if (this.zoom < GRID_FROM_ZOOM || left > right || top > bottom) {
      return;
    }
    const grid = new Path2D();
    for (let at = left; at <= right; at++) {
      grid.rect(at, top, 0, bottom - top);
    }
    for (let at = top; at <= bottom; at++) {
      grid.rect(left, at, right - left, 0);
    }
    this.stroke(grid, "#80808038");
  }

  private paintCross(): void {
    const [[x, y], arm] = [this.toBoard(this.middle()), 8 / this.zoom];
    const cross = rectPath(x - arm, y, 2 * arm, 0);
    cross.rect(x, y - arm, 0, 2 * arm);
    this.stroke(cross, "#000a", 3);
    this.stroke(cross, "#fff");
  }

  /** Returns whether the key is one of the board's. */
  private takeKey({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
    const [way, step] = [ARROWS[key], shiftKey ? 1 : KEY_STEP];
    const factor = { "+": 2, "-": 0.5 }[key];
    if (ctrlKey || metaKey) {
      return false;
    } else if (way) {
      this.moveTo(this.zoom, [this.origin[0] - way[0] * step, this.origin[1] - way[1] * step]);
    } else if (factor) {
      this.zoomBy(factor);
    }
    return !!(way ?? factor);
  }

  private middle(): Pair {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  private toBoard([x, y]: Pair): Pair {
    return [(x - this.origin[0]) / this.zoom, (y - this.origin[1]) / this.zoom];
  }

  private moveTo(zoom: number, origin: Pair): void {
    Object.assign(this, { zoom, origin, staysFitted: false });
    this.redraw();
  }

  private pointAt(place: Pair | undefined): void {
    const at = place ?? (this.hasKeys ? this.middle() : undefined);
    const point = at && this.toBoard(at);
    this.pointerAt = place;
    this.canvas.style.cursor = (point && this.handleAt?.(point)?.cursor) ?? "";
    this.hover?.(point);
  }

  private readonly glide = (event: PointerEvent): void => this.pointAt(pointOf(event));

  private press(down: PointerEvent): void {
    const start = pointOf(down);
    const handle = down.button === 0 ? this.handleAt?.(this.toBoard(start)) : undefined;
    const [left, top] = this.origin;
    let dragged = false;
    this.canvas.setPointerCapture(down.pointerId);
    this.canvas.onpointermove = (event) => {
      const [dx, dy] = [event.offsetX - start[0], event.offsetY - start[1]];
      this.pointerAt = pointOf(event);
      dragged ||= !!handle || Math.hypot(dx, dy) > CLICK_SLACK;
      if (handle) {
        handle.move(this.toBoard(pointOf(event)), event);
      } else if (dragged) {
        this.moveTo(this.zoom, [left + dx, top + dy]);
      }
    };
    this.canvas.onlostpointercapture = () => {
      this.canvas.onpointermove = this.glide;
      return dragged ? handle?.release() : this.click?.(this.toBoard(start), down);
    };
  }
}

const pointOf = (event: MouseEvent): Pair => [event.offsetX, event.offsetY];

function chequers(): HTMLCanvasElement {
  const tile = el("canvas", { width: 16, height: 16 });
  const context = tile.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = "#484c55";
  context.fillRect(0, 0, 16, 16);
  context.fillStyle = "#535761";
  context.fillRect(0, 0, 8, 8);
  context.fillRect(8, 8, 8, 8);
  return tile;
}

export function rectPath(x: number, y: number, width: number, height: number): Path2D {
  const path = new Path2D();
  path.rect(x, y, width, height);
  return path;
}
