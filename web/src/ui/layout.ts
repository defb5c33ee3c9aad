import { el, type Child } from "./dom";
import { icon } from "./icons";

/** A tab's frame: a large stage, with a scrolling panel on each side. */
export function workspace(left: Child[], stage: Child[], right: Child[]): HTMLElement {
  const panels = [el("aside", "panel", ...left), el("div", "stage", ...stage)];
  return el("div", "workspace", ...panels, el("aside", "panel", ...right));
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return el("section", "section", el("h2", {}, title), ...children);
}

export function row(...children: Child[]): HTMLElement {
  return el("div", "row", ...children);
}

/** Tools that float over a stage. */
export function toolbar(place: "top" | "bottom", ...children: Child[]): HTMLElement {
  return el("div", `toolbar ${place}`, ...children);
}

/** What a stage shows while it has nothing: what to do next. */
export function invitation(
  path: string,
  title: string,
  text: string,
  ...actions: Child[]
): HTMLElement {
  const words = [el("h1", {}, title), el("p", {}, text)];
  return el("div", "invitation", icon(path), ...words, row(...actions));
}
