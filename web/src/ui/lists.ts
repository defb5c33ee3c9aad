// Lists that are worked with the keyboard as well as with the pointer.

import { keyed, live } from "./redraw";

/** One row of a list whose order the user chooses. */
export interface Reorderable {
  /** Rows move only among those of the same list. Lower case. */
  list: string;
  /** Those of all its rows, in the order shown, and each different. */
  keys: string[];
  key: string;
  row: HTMLElement;
  /** A button in the row. It is dragged, or takes Alt+Up and Alt+Down. */
  grip: HTMLElement;
  reorder(keys: string[]): unknown;
}

export function reorderable({ list, keys, key, row, grip, reorder }: Reorderable): HTMLElement {
  const type = `application/x-sartor-${list}`;
  const move = (moved: string, to: number): void => {
    const from = keys.indexOf(moved);
    if (from >= 0 && to >= 0 && to < keys.length && to !== from) {
      reorder(keys.toSpliced(from, 1).toSpliced(to, 0, moved));
    }
  };
  const mark = (on: boolean): boolean => live(row).classList.toggle("drop-target", on);
  grip.title = "Drag, or press Alt+Up or Alt+Down, to change the order";
  grip.draggable = true;
  grip.ondragstart = (event) => event.dataTransfer?.setData(type, key);
  grip.onkeydown = (event) => {
    if (event.altKey && ["ArrowUp", "ArrowDown"].includes(event.key)) {
      event.preventDefault();
      move(key, keys.indexOf(key) + (event.key === "ArrowUp" ? -1 : 1));
    }
  };
  row.ondragover = (event) => {
    if (mark(!!event.dataTransfer?.types.includes(type))) {
      event.preventDefault();
    }
  };
  row.ondragleave = () => void mark(false);
  row.ondrop = (event) => {
    mark(false);
    move(event.dataTransfer?.getData(type) ?? "", keys.indexOf(key));
  };
  return keyed(key, row);
}

/**
 * Makes a group of buttons, such as thumbnails, one stop for Tab. Left, Right, Home and End move
 * within it, and with `choosesOne` they also press the button that they reach.
 */
export function oneTabStop(group: HTMLElement, choosesOne: boolean): HTMLElement {
  const buttons = (): HTMLElement[] => [...live(group).querySelectorAll("button")];
  const stop = buttons().find((one) => one.ariaPressed === "true") ?? buttons()[0];
  buttons().forEach((one) => (one.tabIndex = one === stop ? 0 : -1));
  group.onkeydown = (event) => {
    const all = buttons();
    const at = all.indexOf(event.target as HTMLElement);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to !== undefined && !event.altKey) {
      event.preventDefault();
      const reached = all.at(to % all.length);
      reached?.focus();
      if (choosesOne) {
        reached?.click();
      }
    }
  };
  return group;
}
