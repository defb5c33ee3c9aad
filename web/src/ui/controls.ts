// Buttons and fields. Each field shows the value that it is made with, and reports changes.

import { el, fill, type Child } from "./dom";
import { icon, ICONS } from "./icons";
import { lasting, live } from "./redraw";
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

export function tip<E extends HTMLElement>(title: string, element: E): E {
  return Object.assign(element, { title });
}

/** A name or a path. A long one is wrapped between its words, since any part may tell it apart. */
export function nameLabel(name: string): HTMLElement {
  const words = name.split(/(?<=[_/.-])|(?<=[a-z])(?=[A-Z])/);
  return el("span", "label", ...words.flatMap((word, i) => [i > 0 && el("wbr"), word]));
}

export function field(label: string, ...controls: Child[]): HTMLLabelElement {
  const name = nameLabel(label);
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

/** About as many letters as a closed list shows, across a panel and beside a label. */
const ROOM = { wide: 24, narrow: 12 };

/** Goes below a list that cuts its choice short, since the end may be what tells it apart. */
export const inFull = (name: string | undefined, list: keyof typeof ROOM): Child =>
  name && name.length > ROOM[list] && el("p", "muted in-full", nameLabel(name));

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

const paragraphs = (lines: string | string[]): HTMLElement[] =>
  [lines].flat().map((line) => el("p", {}, line));

/** Says what is the matter with a thing, beside it, for as long as that holds. */
export function notice(
  lines: string | string[] = [],
  severity: Severity = "error",
  ...actions: Child[]
): Child {
  const properties = { className: `problem ${severity}`, role: "alert" };
  return lines.length > 0 && el("div", properties, ...paragraphs(lines), ...actions);
}

export const dismissButton = (dismiss: () => unknown): HTMLElement =>
  Object.assign(iconButton(ICONS.close, "Dismiss", dismiss), { className: "button plain dismiss" });

export interface Problem extends HTMLElement {
  /** With no lines it disappears. Dismissed lines stay away until it has shown others, or none. */
  show(lines?: string | string[], severity?: Severity): void;
}

/** A lasting place for what went wrong, which the user can dismiss. */
export function problem(): Problem {
  const box = lasting(el("div", { role: "alert", hidden: true }));
  let dismissed: string | undefined;
  const show = (lines: string | string[] = [], severity: Severity = "error"): void => {
    dismissed = dismissed === String(lines) ? dismissed : undefined;
    const dismiss = (): void => ((dismissed = String(lines)), show(lines, severity));
    fill(box, ...paragraphs(lines), dismissButton(dismiss));
    box.className = `problem ${severity}`;
    box.hidden = lines.length === 0 || dismissed !== undefined;
  };
  return Object.assign(box, { show });
}
