import { el, fill, type Child } from "../ui/dom";
import { lasting } from "../ui/redraw";

/** A part of a panel that is built only when what it shows has changed. */
export class Region {
  readonly element = lasting(el("div", "region"));
  private key?: string;

  show(shown: unknown, build: () => Child[]): void {
    const key = JSON.stringify(shown);
    if (key !== this.key) {
      this.key = key;
      fill(this.element, ...build());
    }
  }
}
