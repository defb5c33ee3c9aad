import { el, fill, type Child } from "../ui/dom";

const CONTROLS = "button, input, select";

/**
 * A part of a panel that is built anew only when what it shows has changed; and never in the middle
 * of a click or of typing, which that would swallow.
 */
export class Region {
  readonly element = el("div", "region");
  private key?: string;
  private pending?: () => Child[];
  private readonly busy = { clicking: false, typing: false };

  constructor() {
    const watch = (
      activity: keyof Region["busy"],
      start: string,
      on: string,
      ends: string[],
    ): void => {
      this.element.addEventListener(start, ({ target }) => {
        this.busy[activity] = (target as Element).closest(on) !== null;
      });
      for (const end of ends) {
        // After the event, so that the click or the move of the focus comes first.
        document.addEventListener(end, () => {
          if (this.busy[activity]) {
            this.busy[activity] = false;
            setTimeout(() => this.rebuild());
          }
        });
      }
    };
    watch("clicking", "pointerdown", "button", ["pointerup", "pointercancel"]);
    watch("typing", "input", "input[type=number]", ["change", "focusout"]);
  }

  show(shown: unknown, build: () => Child[]): void {
    const key = JSON.stringify(shown);
    if (key !== this.key) {
      this.key = key;
      this.pending = build;
      this.rebuild();
    }
  }

  /** Keeps the focus on the control in the same place, and lists scrolled as they were. */
  private rebuild(): void {
    const build = this.pending;
    if (!build || this.busy.clicking || this.busy.typing) {
      return;
    }
    this.pending = undefined;
    const all = (selector: string): HTMLElement[] => [
      ...this.element.querySelectorAll<HTMLElement>(selector),
    ];
    const focused = all(CONTROLS).findIndex((control) => control === document.activeElement);
    const scrolled = all(".scrolling").map((list) => list.scrollTop);
    fill(this.element, ...build());
    all(".scrolling").forEach((list, i) => list.scrollTo(0, scrolled[i] ?? 0));
    const control = all(CONTROLS)[focused];
    control?.focus({ preventScroll: true });
    if (control instanceof HTMLInputElement) {
      control.select();
    }
  }
}
