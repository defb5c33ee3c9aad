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

function isTyping(event: KeyboardEvent): boolean {
  const fields = "input[type=text], input[type=number], input[type=search], textarea";
  return event.target instanceof Element && event.target.matches(fields);
}

/** Whether the key is one that the focused control is worked with. */
function steers(event: KeyboardEvent): boolean {
  const steered = event.target instanceof Element && event.target.matches("select, [type=range]");
  return steered && event.key.startsWith("Arrow");
}

export function listenForShortcuts(current: () => Shortcut[]): void {
  document.addEventListener("keydown", (event) => {
    const shortcut = current().find(({ keys }) => keys === keysOf(event));
    if (document.querySelector("dialog[open]")) {
      return;
    }
    const leavesField = isTyping(event) && ["Ctrl+S", "Escape"].includes(keysOf(event));
    if (leavesField) {
      (event.target as HTMLElement).blur();
    }
    if (shortcut && (isTyping(event) ? shortcut.keys === "Ctrl+S" : !steers(event))) {
      event.preventDefault();
      shortcut.run();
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
