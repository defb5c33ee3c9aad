import { iconButton, nameLabel, notice } from "../ui/controls";
import { el } from "../ui/dom";
import { ICONS } from "../ui/icons";
import { oneTabStop } from "../ui/lists";
import { keyed } from "../ui/redraw";

export interface Tint {
  name: string;
  value: string | null | undefined;
  /** What the picker shows while there is no tint. */
  base?: string;
  palette?: string[];
  /** Why the tint changes nothing. */
  idle: string[];
  change(color: string | null, finished: boolean): unknown;
}

export function tintField({ name, value, base, palette = [], idle, change }: Tint): HTMLElement {
  const picker = el("input", { type: "color", ariaLabel: `Tint ${name}` });
  picker.value = (value ?? base ?? "#ffffff").slice(0, 7);
  picker.oninput = () => change(picker.value, false);
  picker.onchange = () => change(picker.value, true);
  const clear = iconButton(ICONS.close, `Clear the tint of ${name}`, () => change(null, true));
  clear.disabled = !value;
  const swatches = palette.map((color) => {
    const swatch = el("button", { type: "button", className: "tint-choice", title: color });
    swatch.style.background = color;
    swatch.ariaPressed = String(color === value);
    swatch.onclick = () => change(color, true);
    return swatch;
  });
  const choices = swatches.length > 0 && oneTabStop(el("div", "tint-palette", ...swatches), true);
  return keyed(
    name,
    el("div", "tint", nameLabel(name), picker, clear, choices, notice(idle, "warning")),
  );
}
