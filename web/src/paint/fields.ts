// Controls that only this tab needs.

import { folder, isImage } from "../core/folder";
import { button, select } from "../ui/controls";
import { el } from "../ui/dom";

export const tip = <E extends HTMLElement>(title: string, element: E): E =>
  Object.assign(element, { title });

/** Buttons that are each on or off, for a value such as "xz". */
export function letters(all: string, value: string, change: (value: string) => void): HTMLElement {
  const buttons = [...all].map((letter) => {
    const flipped = [...all].filter((one) => value.includes(one) !== (one === letter)).join("");
    const made = button(letter.toUpperCase(), () => change(flipped));
    return Object.assign(made, { ariaPressed: String(value.includes(letter)) });
  });
  return el("div", { className: "segments", role: "group" }, ...buttons);
}

/** As `field`, for several controls: a label would pass its clicks to the first. */
export const group = (label: string, ...controls: HTMLElement[]): HTMLElement =>
  el(
    "div",
    { className: "field", role: "group", ariaLabel: label },
    el("span", "label", label),
    ...controls,
  );

export const pathsOf = (wanted: (path: string) => boolean): string[] =>
  folder.files.map(({ path }) => path).filter(wanted);

/** The folder's images, after a first choice whose value is "". */
export function imageSelect(
  none: string,
  value: string,
  change: (path: string) => unknown,
): HTMLSelectElement {
  return select<string>([["", none], ...pathsOf(isImage)], value, change);
}
