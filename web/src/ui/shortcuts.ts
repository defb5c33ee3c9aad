import type { Shortcut } from "../core/tab";
import { dialog } from "./dialog";
import { el } from "./dom";

function keysOf(event: KeyboardEvent): string {
  const key = event.key === " " ? "Space" : event.key;
  // Shift is already in a symbol such as "?".
  const shifted = event.shiftKey && /^[a-z]/i.test(key);
  const held = [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    shifted && "Shift",
  ];
  return [...held, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join("+");
}

const TEXT_FIELDS = "input:is([type=text], [type=number], [type=search]), textarea";

/** The keys that each kind of control is worked with. */
const OWN_KEYS: [controls: string, keys: RegExp][] = [
  [TEXT_FIELDS, /^(?!Ctrl\+[SE]$)/],
  ["select", /^(?!Ctrl\+)/],
  ["[type=range], [type=radio]", /^(Shift\+)?(Arrow|Page|Home$|End$)/],
  ["button, input, summary", /^(Space|Enter)$/],
];

export function listenForShortcuts(current: () => Shortcut[]): void {
  document.addEventListener("keydown", (event) => {
    const [keys, focused] = [keysOf(event), document.activeElement as HTMLElement];
    if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) {
      return;
    }
    if (keys === "Escape" && focused.matches(`${TEXT_FIELDS}, select`)) {
      return focused.blur();
    }
    const shortcuts = current().filter((known) => known.keys === keys);
    const isOwn = OWN_KEYS.some(([controls, own]) => focused.matches(controls) && own.test(keys));
    if (shortcuts.length > 0 && !isOwn) {
      event.preventDefault();
      if (focused.matches(TEXT_FIELDS)) {
        // Leaving the field finishes its edit, so that what was typed is saved too.
        focused.blur();
        focused.focus();
      }
      shortcuts.forEach((shortcut) => shortcut.run());
    }
  });
}

export function showShortcuts(shortcuts: Shortcut[]): Promise<boolean> {
  const cells = shortcuts.flatMap(({ keys, label }) => [
    el("span", {}, label),
    el("kbd", {}, keys),
  ]);
  return dialog("Shortcuts", [el("div", "shortcuts", ...cells)]);
}
