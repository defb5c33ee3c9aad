// The kinds of field that a wardrobe is edited with.

import { field, group, iconButton, nameLabel, select, tip } from "../ui/controls";
import { el, type Child } from "../ui/dom";
import { ICONS } from "../ui/icons";
import { keyed, live } from "../ui/redraw";
import { unique } from "./document";

/** Reports a name when it is finished, and never an empty one. */
export function nameField(label: string, name: string, rename: (to: string) => unknown): Child {
  const input = el("input", { type: "text", value: name, spellcheck: false });
  input.onchange = () => {
    const typed = input.value.trim();
    input.value = typed || name;
    return typed && typed !== name && rename(typed);
  };
  return field(label, input);
}

/** A field that adds what is typed in it, at Enter or Tab, and is then empty again. */
export function adder(label: string, add: (name: string) => unknown): HTMLInputElement {
  const properties = { ariaLabel: label, placeholder: `${label}…`, spellcheck: false };
  const input = el("input", { type: "text", ...properties });
  input.onchange = () => {
    const typed = input.value.trim();
    input.value = "";
    return typed && add(typed);
  };
  return input;
}

/** One of `options`, or none, which is called `nothing`. */
export function choiceField(
  label: string,
  nothing: string,
  options: string[],
  value: string | undefined,
  change: (value: string) => unknown,
): HTMLElement {
  const known = unique(value ? [...options, value] : options);
  return field(label, select([["", nothing], ...known], value ?? "", change));
}

export interface NameList {
  label: string;
  help: string;
  names: string[];
  /** Offered while one types. Any other name may be typed too. */
  known: string[];
  change(names: string[]): unknown;
}

let listCount = 0;

/** Commas part several names, unless the whole is a known one. */
export function namesField({ label, help, names, known, change }: NameList): HTMLElement {
  const input = adder(`Add to ${label}`, (typed) => {
    const added = known.includes(typed) ? [typed] : typed.split(",").map((name) => name.trim());
    change(unique([...names, ...added.filter(Boolean)]));
  });
  input.placeholder = "Add…";
  const offered = unique(known).filter((name) => !names.includes(name));
  const options = offered.map((value) => el("option", { value }));
  const list = el("datalist", { id: `names-${listCount++}` }, ...options);
  input.setAttribute("list", list.id);
  const chips = unique(names).map((name) => {
    const remove = iconButton(ICONS.close, `Remove ${name} from ${label}`, () => {
      live(input).focus();
      change(names.filter((other) => other !== name));
    });
    return keyed(name, el("span", "name-chip", nameLabel(name), remove));
  });
  return tip(help, group(label, el("div", "name-list", ...chips, input, list)));
}

/** As a colour input takes it: six digits. */
const longColor = (color: string): string =>
  color.length === 4 ? color.replace(/\w/g, "$&$&") : color.slice(0, 7);

export function colorInput(
  label: string,
  color: string | null | undefined,
  change: (color: string) => unknown,
): HTMLInputElement {
  const input = el("input", { type: "color", ariaLabel: label, title: color ?? "None" });
  input.value = longColor(color ?? "#ffffff");
  input.classList.toggle("unset", !color);
  input.onchange = () => change(input.value);
  return input;
}

export function colorField(
  label: string,
  color: string | null | undefined,
  change: (color: string | undefined) => unknown,
): HTMLElement {
  const input = colorInput(label, color, change);
  const clear = iconButton(ICONS.close, `Clear ${label}`, () => {
    live(input).focus();
    change(undefined);
  });
  clear.disabled = !color;
  return group(label, input, clear);
}
