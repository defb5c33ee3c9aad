// What the shell asks of Dress, Atlas and Paint.

import type { DroppedFile } from "../ui/drop";

export interface Shortcut {
  /** As shown and matched: "R", "[", "Ctrl+S", "Ctrl+Shift+Z". Ctrl is also the Command key. */
  keys: string;
  label: string;
  run(): unknown;
}

export interface Tab {
  /** Usually from `workspace()` in ui/layout. */
  element: HTMLElement;
  shortcuts: Shortcut[];
  /** Each time that it comes into view, with whatever `openTab` was given. */
  show(request?: unknown): void;
  hide?(): void;
  undo(): unknown;
  redo(): unknown;
  canUndo(): boolean;
  canRedo(): boolean;
  drop(files: DroppedFile[]): unknown;
}

export type TabName = "Dress" | "Atlas" | "Paint";

/** Fires "open" and "history" for the shell. */
export const tabEvents = new EventTarget();

export function openTab(name: TabName, request?: unknown): void {
  tabEvents.dispatchEvent(new CustomEvent("open", { detail: { name, request } }));
}

/** Tells the shell to ask `canUndo` and `canRedo` again. */
export function historyChanged(): void {
  tabEvents.dispatchEvent(new Event("history"));
}
