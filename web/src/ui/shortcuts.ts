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

type Keys = Pick<Shortcut, "keys" | "label">;

const MOVE: Keys = { keys: "Arrows", label: "Move the view" };
const ZOOM: Keys = { keys: "+ and -", label: "Zoom" };
const TURN: Keys = { keys: "Shift+Arrows", label: "Turn the view" };

/** The keys that controls answer by themselves. Those of the controls on the page are listed. */
const FOCUS_KEYS: [control: string, title: string, keys: Keys[]][] = [
  [".viewport", "When Tab has reached the view", [MOVE, TURN, ZOOM]],
  [
    ".viewport:is(main:has(.uv-view) *)",
    "To paint from there",
    [{ keys: "Space or Enter", label: "Press the brush, in the middle of the view" }],
  ],
  [".uv-view", "On the UV view", [MOVE, ZOOM, { keys: "Home", label: "Fit the image" }]],
  [".atlas-board", "When Tab has reached a view", [MOVE, ZOOM]],
  [
    "[draggable=true]",
    "On a slot or a part",
    [{ keys: "Alt+Up or Alt+Down", label: "Change the order" }],
  ],
];

const keyTable = (rows: Keys[]): HTMLElement =>
  el(
    "div",
    "shortcuts",
    ...rows.flatMap(({ keys, label }) => [el("span", {}, label), el("kbd", {}, keys)]),
  );

export function showShortcuts(shortcuts: Shortcut[]): Promise<boolean> {
  const present = FOCUS_KEYS.filter(([control]) => document.querySelector(control));
  const more = present.flatMap(([, title, keys]) => [el("h2", {}, title), keyTable(keys)]);
  // A list that scrolls by itself keeps the button in view, and so opens at its top.
  return dialog("Shortcuts", [el("div", "shortcut-lists", keyTable(shortcuts), ...more)]);
}
