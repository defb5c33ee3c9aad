import { el, fill, type Child } from "../ui/dom";

/** A part of a panel that is built anew only when what it shows has changed. */
export class Region {
  readonly element = el("div", "region");
  private key?: string;

  /** Keeps the focus on the control in the same place. */
  show(shown: unknown, build: () => Child[]): void {
    const key = JSON.stringify(shown);
    if (key !== this.key) {
      this.key = key;
      const focused = this.controls().findIndex((control) => control === document.activeElement);
      fill(this.element, ...build());
      this.controls()[focused]?.focus({ preventScroll: true });
    }
  }

  private controls(): HTMLElement[] {
    return [...this.element.querySelectorAll<HTMLElement>("button, input, select")];
  }
}
