// The packing settings, and the figures that follow from them.

import { field, numberInput, segments, select, slider, toggle } from "../ui/controls";
import { el, fill, type Child } from "../ui/dom";
import { section } from "../ui/layout";
import type { Settings } from "./draft";
import type { Packed } from "./packed";
import type { Session } from "./session";
import { counted } from "./words";

type KeyOf<T> = { [K in keyof Settings]: Settings[K] extends T ? K : never }[keyof Settings];

const SHAPES = [
  ["rect", "Rectangle"],
  ["tight", "Tight"],
] as const;
const EFFORTS = [
  ["fast", "Fast"],
  ["normal", "Normal"],
  ["best", "Best"],
] as const;
const PAGE_SIDES = [256, 512, 1024, 2048, 4096, 8192, 16384];

function hinted(hint: string, control: HTMLElement): HTMLElement {
  control.querySelector(".label")?.removeAttribute("title");
  return Object.assign(control, { title: hint });
}

function controls(
  session: Session,
  now: Settings,
  set: (change: Partial<Settings>) => unknown,
): Child[] {
  const number = (
    key: KeyOf<number>,
    label: string,
    min: number,
    max: number,
    step = 1,
  ): HTMLElement =>
    field(
      label,
      numberInput(now[key], { min, max, step }, (value) => set({ [key]: value })),
    );
  const flag = (key: KeyOf<boolean>, label: string): HTMLElement =>
    toggle(label, now[key], (on) => set({ [key]: on }));
  const sides = [...new Set([...PAGE_SIDES, now.maxSize])].sort((a, b) => a - b).map(String);
  const { atlas, keepLayout } = session.draft;
  const tight = now.shape === "tight";
  const keep = (on: boolean): unknown => session.change((draft) => (draft.keepLayout = on));
  const detail = slider(
    "Detail",
    now.detail,
    { min: 0, max: 100, step: 1 },
    (value, finished) => finished && set({ detail: value }),
  );
  return [
    section(
      "Shape",
      hinted(
        "Tight is smaller, but must be drawn through its meshes",
        segments(SHAPES, now.shape, (shape) => set({ shape })),
      ),
      tight && hinted("More gives more vertices and less overdraw", detail),
      tight &&
        hinted(
          "The most for each sprite: at least 4, or 0 for any number",
          number("maxVertices", "Vertex cap", 0, 1000000),
        ),
      hinted("Cut the clear space around each image", flag("trim", "Trim")),
      hinted("Turn sprites where that saves room", flag("rotate", "Rotate")),
    ),
    section(
      "Pages",
      hinted(
        "The longest side. More pages are added as needed",
        field(
          "Largest",
          select(sides, String(now.maxSize), (side) => set({ maxSize: Number(side) })),
        ),
      ),
      hinted(
        "How long to search for a smaller layout",
        field(
          "Effort",
          segments(EFFORTS, now.effort, (effort) => set({ effort })),
        ),
      ),
      el(
        "div",
        "atlas-pairs",
        hinted("Clear pixels between sprites", number("padding", "Padding", 0, 1024)),
        hinted("Clear pixels at a page's edge", number("margin", "Margin", 0, 1024)),
        hinted(
          "Repeat a rectangle's edge pixels, for tiles",
          number("extrude", "Extrude", 0, 1024),
        ),
        hinted("Page sides are multiples of this", number("multiple", "Multiple", 1, 16384)),
      ),
      flag("pot", "Sides are powers of two"),
      atlas &&
        hinted(
          "Adding and deleting moves no other sprite. Changing a setting still does",
          toggle("Keep the layout", keepLayout, keep),
        ),
    ),
    section(
      "Pixels",
      !atlas &&
        hinted(
          "Resize the images, keeping their size on screen",
          number("scale", "Scale", 0.001, 16, 0.001),
        ),
      hinted(
        "Drop pixels whose alpha is at most this",
        number("alphaThreshold", "Alpha cut", 0, 254),
      ),
      hinted("Multiply colours by alpha", flag("premultiply", "Premultiply")),
    ),
  ];
}

export function settingsPanel(session: Session): HTMLElement {
  const panel = el("div");
  let shown = "";
  const current = (): Settings | undefined =>
    session.packed && { ...session.packed.saved_settings, ...session.draft.settings };
  const describe = (): string =>
    JSON.stringify([current(), session.draft.atlas, session.draft.keepLayout]);
  const set = (change: Partial<Settings>): Promise<void> => {
    const saved = new Map(Object.entries(session.packed?.saved_settings ?? {}));
    const done = session.change((draft) => {
      const wanted = Object.entries({ ...draft.settings, ...change });
      draft.settings = Object.fromEntries(
        wanted.filter(([key, value]) => saved.get(key) !== value),
      );
    });
    // The controls show this already, and making them anew would take the focus from them.
    shown = change.shape ? "" : describe();
    return done;
  };
  session.on(["packed"], () => {
    const now = current();
    if (shown !== describe()) {
      shown = describe();
      fill(panel, ...(now ? controls(session, now, set) : []));
    }
  });
  return panel;
}

const mebibytes = (pixels: number): string => `${((4 * pixels) / 2 ** 20).toFixed(1)} MiB`;

function figuresOf(packed: Packed): Child[] {
  const { page_sizes: sizes, page_area: area, area_saved: saved = 0 } = packed;
  const figure = (value: string, label: string, title: string): HTMLElement =>
    el("div", { title }, el("strong", {}, value), el("span", "muted", label));
  const pages = sizes.map((size) => size.join(" × "));
  return [
    figure(
      pages.length === 1 ? pages[0] : counted(pages.length, "page"),
      `${mebibytes(area)} in memory`,
      pages.join("\n"),
    ),
    figure(
      `${Math.round(100 * saved)}%`,
      "area saved",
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
  session.on(["packed"], () => {
    const { packed, failure } = session;
    panel.classList.toggle("stale", !!failure);
    panel.hidden = !packed?.sprites.size;
    fill(panel, ...(packed ? figuresOf(packed) : []));
  });
  return panel;
}
