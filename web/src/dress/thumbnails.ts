// Pictures of items, made by the server as they scroll into view.

import { callQuietly, messageOf } from "../core/api";
import { latest } from "../core/latest";
import { el } from "../ui/dom";
import { icon } from "../ui/icons";
import { lasting } from "../ui/redraw";
import { DRESS_ICONS } from "./icons";
import { wardrobeFields } from "./sources";

/** Few at a time, so that a click never waits long behind them. */
const BATCH = 3;

export class Thumbnails {
  private readonly frames = new Map<string, HTMLElement>();
  private readonly items = new Map<Element, { slot: string; item: string }>();
  private readonly inView = new Set<Element>();
  private readonly load = latest(() => this.loadBatch());
  private readonly watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      this.inView[isIntersecting ? "add" : "delete"](target);
    }
    void this.load();
  });

  /** The pictures of an earlier reading of the wardrobe, which show until their new ones come. */
  private readonly standIns = new Map<string, Element>();

  constructor(
    private readonly place: string,
    earlier?: Thumbnails,
  ) {
    for (const [key, frame] of earlier?.place === place ? earlier.frames : []) {
      const picture = frame.querySelector("img");
      void (picture && this.standIns.set(key, picture));
    }
  }

  frame(slot: string, item: string): HTMLElement {
    const key = JSON.stringify([slot, item]);
    const frame = this.frames.get(key) ?? lasting(el("span", "picture"));
    if (!this.frames.has(key)) {
      frame.append(this.standIns.get(key) ?? "");
      this.frames.set(key, frame);
      this.items.set(frame, { slot, item });
      this.watcher.observe(frame);
    }
    return frame;
  }

  close(): void {
    this.watcher.disconnect();
    this.inView.clear();
    for (const frame of this.frames.values()) {
      URL.revokeObjectURL(frame.querySelector("img")?.src ?? "");
    }
  }

  private async loadBatch(): Promise<void> {
    const frames = [...this.inView].slice(0, BATCH);
    for (const frame of frames) {
      this.watcher.unobserve(frame);
      this.inView.delete(frame);
    }
    await Promise.all(frames.map((frame) => this.loadOne(frame as HTMLElement)));
    if (this.inView.size > 0) {
      void this.load();
    }
  }

  private async loadOne(frame: HTMLElement): Promise<void> {
    try {
      const fields = { ...wardrobeFields(this.place), ...this.items.get(frame) };
      const { blobs } = await callQuietly("wardrobe.thumbnail", fields);
      const src = blobs.length > 0 && URL.createObjectURL(new Blob(blobs, { type: "image/png" }));
      frame.replaceChildren(
        src ? el("img", { src, alt: "", draggable: false }) : icon(DRESS_ICONS.none),
      );
    } catch (error) {
      frame.title = messageOf(error);
      frame.classList.add("damaged");
      frame.replaceChildren(icon(DRESS_ICONS.alert));
    }
  }
}
