// What the atlas costs.

import { counted, inMemory } from "../core/words";
import { el, fill, type Child } from "../ui/dom";
import type { Packed } from "./packed";
import type { Session } from "./session";

function figuresOf(packed: Packed): Child[] {
  const { page_sizes: sizes, page_area: area, area_saved: saved = 0 } = packed;
  const figure = (value: string, label: string, title: string): HTMLElement =>
    el("div", { title }, el("strong", {}, value), el("span", "muted", label));
  const pages = sizes.map((size) => size.join(" × "));
  return [
    figure(
      pages.length === 1 ? pages[0] : counted(pages.length, "page"),
      `${inMemory(4 * area)} in memory`,
      pages.join("\n"),
    ),
    figure(
      `${Math.round(100 * Math.abs(saved))}%`,
      saved < 0 ? "more area" : "area saved",
      `${counted(area, "pixel")} of pages, against the images as they came`,
    ),
    figure(
      `${(packed.overdraw ?? 1).toFixed(2)}×`,
      "overdraw",
      "Pixels drawn for each that is visible",
    ),
    figure((packed.mean_vertices ?? 0).toFixed(1), "mean vertices", "For each sprite"),
  ];
}

export function figuresPanel(session: Session): HTMLElement {
  const panel = el("div", "atlas-figures");
  session.on(["draft"], () => {
    const { packed, failure } = session;
    panel.classList.toggle("stale", !!failure || packed?.draft !== session.draft);
    panel.hidden = !packed?.sprites.size;
    fill(panel, ...(packed ? figuresOf(packed) : []));
  });
  return panel;
}
