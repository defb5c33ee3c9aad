// The page's copy of the image, which only the library's tiles ever change.

import type { Bytes } from "../core/api";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export class Texels {
  readonly data: Bytes;
  /** Each gets the box around what has changed. */
  readonly listeners: ((changed: Box) => void)[] = [];

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.data = new Uint8Array(width * height * 4);
  }

  /** `boxes` holds four integers for each tile, and `pixels` the rows of them all. */
  update(boxes?: Bytes, pixels?: Bytes): void {
    if (!boxes?.length || !pixels) {
      return;
    }
    const numbers = new Int32Array(boxes.slice().buffer);
    let [left, top, right, bottom, at] = [this.width, this.height, 0, 0, 0];
    for (let i = 0; i < numbers.length; i += 4) {
      const [x = 0, y = 0, width = 0, height = 0] = numbers.subarray(i, i + 4);
      for (let row = y; row < y + height; row++, at += width * 4) {
        this.data.set(pixels.subarray(at, at + width * 4), (row * this.width + x) * 4);
      }
      [left, top] = [Math.min(left, x), Math.min(top, y)];
      [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
    }
    const changed = { x: left, y: top, width: right - left, height: bottom - top };
    this.listeners.forEach((listener) => listener(changed));
  }
}
