// The left panel: the tools, and the settings of the one in hand.

import { button, field, iconButton, select, slider, toggle, type Range } from "../ui/controls";
import { el, type Child } from "../ui/dom";
import { ICONS } from "../ui/icons";
import { section } from "../ui/layout";
import { group, imageSelect, letters, tip } from "./fields";
import { SIZE, type Brush, type Settings, type Tool } from "./settings";

const ERASER = "M9 20 3 14 14 3l7 7-10 10zM8 9l7 7M9 20h12";
const PICKER = "M3 21l1-4L14 7l3 3L7 20zM12 5l7 7M15 8l3-4a2 2 0 0 1 3 3l-4 3";
const BUCKET = "M9 3l9 9-8 8-7-7 8-8M3 13h14M20 16l1.5 3a1.7 1.7 0 1 1-3 0z";
const STAMP = "M4 21h16M5 17v-4h5V9a3.5 3.5 0 1 1 4 0v4h5v4z";

export const TOOLS: { tool: Tool; label: string; keys: string; icon: string; hint: string }[] = [
  { tool: "brush", label: "Brush", keys: "B", icon: ICONS.brush, hint: "Drag to paint" },
  { tool: "eraser", label: "Eraser", keys: "E", icon: ERASER, hint: "Drag to take paint off" },
  { tool: "picker", label: "Picker", keys: "I", icon: PICKER, hint: "Click to take a colour" },
  { tool: "decal", label: "Decal", keys: "D", icon: STAMP, hint: "Click to stamp an image" },
];

const SWATCHES = "ffffff 8a8f99 000000 6b4226 d8432f f08c2e f2d04b 4c9a4a 2f7fd8 7b4fc9".split(" ");
const GREYS = "ffffff bfbfbf 808080 404040 000000".split(" ");
const SHARE = { min: 0, max: 1, step: 0.01 };

export interface BrushActions {
  /** `redraw` asks for the panel to be made again. */
  change(changes: Partial<Brush>, redraw: boolean): void;
  setTool(tool: Tool): void;
  addDecal(): unknown;
  fill(): unknown;
}

type KeyOf<T> = { [K in keyof Brush]: Brush[K] extends T ? K : never }[keyof Brush];

function toolButtons(current: Tool, actions: BrushActions): HTMLElement {
  const buttons = TOOLS.map(({ tool, label, keys, icon, hint }) => {
    const made = button(label, () => actions.setTool(tool), { icon, title: `${hint} (${keys})` });
    return Object.assign(made, { ariaPressed: String(tool === current) });
  });
  return el("div", "paint-tools", ...buttons);
}

function colorFields(brush: Brush, isMask: boolean, actions: BrushActions): Child[] {
  const key = isMask ? "maskColor" : "color";
  const input = el("input", { type: "color", value: brush[key], ariaLabel: "Colour" });
  input.oninput = () => actions.change({ [key]: input.value }, false);
  const swatches = (isMask ? GREYS : SWATCHES).map((digits) => {
    const color = `#${digits}`;
    const onclick = (): void => actions.change({ [key]: color }, true);
    const swatch = el("button", { title: color, ariaLabel: color, onclick });
    swatch.style.background = color;
    return swatch;
  });
  return [
    group("Colour", input, iconButton(BUCKET, "Fill everything with it (G)", actions.fill)),
    el("div", "paint-swatches", ...swatches),
  ];
}

export function brushPanel(settings: Settings, isMask: boolean, actions: BrushActions): Child[] {
  const { brush, tool } = settings;
  const number = (label: string, key: KeyOf<number>, range: Range, title: string): Child =>
    tip(
      title,
      slider(label, brush[key], range, (to) => actions.change({ [key]: to }, false)),
    );
  const flag = (label: string, key: KeyOf<boolean>, title: string): Child =>
    tip(
      title,
      toggle(label, brush[key], (on) => actions.change({ [key]: on }, false)),
    );
  const decal = group(
    "Image",
    Object.assign(
      imageSelect("Choose…", brush.decal, (path) => actions.change({ decal: path }, true)),
      { ariaLabel: "Decal image" },
    ),
    iconButton(ICONS.plus, "Add an image from elsewhere, or drop one here", actions.addDecal),
  );
  const channels = letters(
    "rgba",
    brush.channels,
    (to) => to && actions.change({ channels: to }, true),
  );
  const mirror = letters("xyz", brush.mirror, (to) => actions.change({ mirror: to }, true));
  const about = [
    ["origin", "The origin"],
    ["middle", "The model's middle"],
  ] as const;
  return [
    section("Tool", toolButtons(tool, actions), tool === "decal" && decal),
    section(
      "Brush",
      number("Size", "size", SIZE, "The radius, in percent of the model's size ([ and ])"),
      number("Intensity", "intensity", SHARE, "The most that one stroke covers"),
      tool !== "decal" &&
        number("Focal shift", "focalShift", { ...SHARE, min: -1 }, "From a hard rim to a soft one"),
      ...(tool === "brush" || tool === "picker" ? colorFields(brush, isMask, actions) : []),
      tip("The channels that change", group("Channels", channels)),
      brush.channels.includes("a") && number("Alpha", "alpha", SHARE, "The alpha that is painted"),
    ),
    section(
      "Reach",
      tip("Also paints the mirror image (X)", group("Symmetry", mirror)),
      brush.mirror !== "" &&
        field(
          "About",
          select(about, brush.mirrorAbout, (to) => actions.change({ mirrorAbout: to }, false)),
        ),
      flag(
        "Backface mask",
        "backfaceMask",
        "Spares what faces away, such as a thin wall's far side",
      ),
      flag("Connected only", "connected", "Spares nearby surfaces that are not joined to this one"),
    ),
    section(
      "Pen pressure",
      flag("Changes the intensity", "pressureIntensity", "A light touch covers less"),
      flag("Changes the size", "pressureSize", "A light touch is smaller"),
    ),
  ];
}
