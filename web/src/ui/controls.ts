// Buttons and fields. Each field shows the value that it is made with, and reports changes.

import { el, fill, type Child } from "./dom";
import { icon } from "./icons";
import { live } from "./redraw";
import type { Severity } from "./toast";

export function button(
  label: string,
  onclick: () => unknown,
  options: { icon?: string; primary?: boolean; title?: string } = {},
): HTMLButtonElement {
  const className = options.primary ? "button primary" : "button";
  const properties = { type: "button", className, title: options.title ?? "", onclick } as const;
  return el("button", properties, options.icon && icon(options.icon), label);
}

export function iconButton(path: string, label: string, onclick: () => unknown): HTMLButtonElement {
  const properties = { className: "button plain", title: label, ariaLabel: label, onclick };
  return el("button", { type: "button", ...properties }, icon(path));
}

/** The tip also takes the place of the one that a field's label has. */
export function tip<E extends HTMLElement>(title: string, element: E): E {
  element.querySelector(".label")?.removeAttribute("title");
  return Object.assign(element, { title });
}

export function field(label: string, ...controls: Child[]): HTMLLabelElement {
  const name = el("span", { className: "label", title: label }, label);
  const made = el("label", "field", name, ...controls);
  // A click on the words would otherwise press the first button.
  name.onclick = () => !(live(made).control instanceof HTMLButtonElement);
  return made;
}

/** As `field`, for several controls: a label would pass its clicks to the first. */
export function group(label: string, ...controls: HTMLElement[]): HTMLElement {
  const properties = { className: "field", role: "group", ariaLabel: label };
  return el("div", properties, el("span", "label", label), ...controls);
}

export function pathInput(value: string): HTMLInputElement {
  return el("input", { type: "text", value, required: true, spellcheck: false });
}

export const typedPath = ({ value }: HTMLInputElement): string =>
  value.trim().replaceAll("\\", "/");

export function toggle(
  label: string,
  checked: boolean,
  change: (on: boolean) => unknown,
): HTMLLabelElement {
  const input = el("input", { type: "checkbox", role: "switch", checked });
  input.onchange = () => change(input.checked);
  return el("label", "toggle", el("span", "label", label), input);
}

/** Options are values, or pairs of a value and its label. */
export function select<T extends string>(
  options: readonly (T | readonly [T, string])[],
  value: T,
  change: (value: T) => unknown,
): HTMLSelectElement {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const list = el("select", {}, ...pairs.map(([key, text]) => el("option", { value: key }, text)));
  list.value = value;
  list.onchange = () => change(list.value as T);
  return list;
}

/** A few choices side by side. */
export function segments<T extends string>(
  options: readonly (readonly [T, string])[],
  value: T,
  change: (value: T) => unknown,
): HTMLElement {
  const buttons = options.map(([key, label]) => button(label, () => (mark(key), change(key))));
  const mark = (chosen: T): void =>
    buttons.forEach((one, i) => (live(one).ariaPressed = String(options[i]?.[0] === chosen)));
  mark(value);
  return el("div", { className: "segments", role: "group" }, ...buttons);
}

/** The keys of `Fields` whose values are of a `Kind`, for controls that are made by key. */
export type KeyOf<Fields, Kind> = {
  [K in keyof Fields]: Fields[K] extends Kind ? K : never;
}[keyof Fields];

export interface Range {
  min: number;
  max: number;
  step: number;
}

export function numberInput(
  value: number,
  range: Range,
  change: (value: number) => unknown,
): HTMLInputElement {
  const input = el("input", { type: "number", ...rangeText(range), value: String(value) });
  // What an emptied field goes back to. A slider or a drag may have changed it since it was made.
  input.onfocus = () => (value = input.valueAsNumber);
  input.onchange = () => {
    const typed = Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : value;
    const stepped = range.step === 1 ? Math.round(typed) : typed;
    value = input.valueAsNumber = Math.min(Math.max(stepped, range.min), range.max);
    change(value);
  };
  return input;
}

const rangeText = ({ min, max, step }: Range): Record<keyof Range, string> => ({
  min: String(min),
  max: String(max),
  step: String(step),
});

/** `change` comes while it is dragged, and once more with `finished` when it is let go. */
export function slider(
  label: string,
  value: number,
  range: Range,
  change: (value: number, finished: boolean) => unknown,
): HTMLLabelElement {
  const track = el("input", { type: "range", ...rangeText(range) });
  const number = numberInput(value, range, (typed) => (show(typed), change(typed, true)));
  const show = (shown: number): void => {
    track.valueAsNumber = number.valueAsNumber = Number(shown.toPrecision(4));
  };
  track.oninput = () => (show(track.valueAsNumber), change(track.valueAsNumber, false));
  track.onchange = () => change(track.valueAsNumber, true);
  show(value);
  return field(label, track, number);
}

export interface Problem extends HTMLElement {
  /** With no lines it disappears. */
  show(lines?: string | string[], severity?: Severity): void;
}

/** A place for errors and warnings, beside what they are about. */
export function problem(first?: string | string[], firstSeverity?: Severity): Problem {
  const box = el("div", { role: "alert" });
  const show = (lines: string | string[] = [], severity: Severity = "error"): void => {
    fill(box, ...[lines].flat().map((line) => el("p", {}, line)));
    box.className = `problem ${severity}`;
    box.hidden = box.children.length === 0;
  };
  show(first, firstSeverity);
  return Object.assign(box, { show });
}
