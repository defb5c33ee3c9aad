// The left panel: the tools, and the settings of the one in hand.

import {
  button,
  field,
  group,
  iconButton,
  notice,
  select,
  slider,
  tip,
  toggle,
} from "../ui/controls";
import type { KeyOf, Range } from "../ui/controls";
import { el, type Child } from "../ui/dom";
import { ICONS } from "../ui/icons";
import { section } from "../ui/layout";
import { oneTabStop } from "../ui/lists";
import { imageSelect, letters, missingNotice } from "./fields";
import type { Surface } from "./model";
import { ofChannels } from "./obstacles";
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
const CENTRES = [
  ["origin", "The origin"],
  ["middle", "The model's middle"],
] as const;

export interface BrushActions {
  change(changes: Partial<Brush>): void;
  setTool(tool: Tool): void;
  addDecal(): unknown;
  fill(): unknown;
}

export interface Painted {
  isMask: boolean;
  surface?: Surface;
}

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
  input.oninput = () => actions.change({ [key]: input.value });
  const swatches = (isMask ? GREYS : SWATCHES).map((digits) => {
    const color = `#${digits}`;
    const onclick = (): void => actions.change({ [key]: color });
    const swatch = el("button", { title: color, ariaLabel: color, onclick });
    swatch.ariaPressed = String(color === brush[key]);
    swatch.style.background = color;
    return swatch;
  });
  return [
    group("Colour", input, iconButton(BUCKET, "Fill everything with it (G)", actions.fill)),
    oneTabStop(el("div", "paint-swatches", ...swatches), true),
  ];
}

function decalField({ decal }: Brush, actions: BrushActions): HTMLElement {
  const list = imageSelect("Choose…", decal, (path) => actions.change({ decal: path }));
  list.ariaLabel = "Decal image";
  const title = "Add an image from elsewhere, or drop one here";
  return group("Image", list, iconButton(ICONS.plus, title, actions.addDecal));
}

function brushSection(
  settings: Settings,
  { isMask, surface }: Painted,
  actions: BrushActions,
): Child {
  const { brush, tool } = settings;
  const { change } = actions;
  const number = (label: string, key: KeyOf<Brush, number>, range: Range): HTMLElement =>
    slider(label, brush[key], range, (to) => change({ [key]: to }));
  const channels = letters("rgba", brush.channels, (to) => to && change({ channels: to }));
  const focalShift = number("Focal shift", "focalShift", { ...SHARE, min: -1 });
  const alpha = number("Alpha", "alpha", SHARE);
  return section(
    "Brush",
    tip("The radius, in percent of the model's size ([ and ])", number("Size", "size", SIZE)),
    tip("The most that one stroke covers", number("Intensity", "intensity", SHARE)),
    brush.intensity === 0 && notice("With no intensity, the brush paints nothing.", "warning"),
    tool !== "decal" && tip("From a hard rim to a soft one", focalShift),
    ...(tool === "brush" || tool === "picker" ? colorFields(brush, isMask, actions) : []),
    tip("The channels that change", group("Channels", channels)),
    notice(ofChannels(settings, isMask, surface), "warning"),
    brush.channels.includes("a") && tip("The alpha that is painted", alpha),
  );
}

function switchSections(brush: Brush, { change }: BrushActions): Child[] {
  const flag = (label: string, key: KeyOf<Brush, boolean>, title: string): Child => {
    const made = toggle(label, brush[key], (on) => change({ [key]: on }));
    return tip(title, made);
  };
  const mirror = letters("xyz", brush.mirror, (to) => change({ mirror: to }));
  const about = select(CENTRES, brush.mirrorAbout, (to) => change({ mirrorAbout: to }));
  return [
    section(
      "Reach",
      tip("Also paints the mirror image (X)", group("Symmetry", mirror)),
      brush.mirror !== "" && field("About", about),
      flag("Backface mask", "backfaceMask", "Spares what faces away, such as a wall's far side"),
      flag("Connected only", "connected", "Spares nearby surfaces that are not joined to this one"),
    ),
    section(
      "Pen pressure",
      flag("Changes the intensity", "pressureIntensity", "A light touch covers less"),
      flag("Changes the size", "pressureSize", "A light touch is smaller"),
    ),
  ];
}

export function brushPanel(settings: Settings, painted: Painted, actions: BrushActions): Child[] {
  const { brush, tool } = settings;
  return [
    section(
      "Tool",
      toolButtons(tool, actions),
      tool === "decal" && decalField(brush, actions),
      tool === "decal" && missingNotice(brush.decal, "Choose another image to stamp."),
    ),
    brushSection(settings, painted, actions),
    ...switchSections(brush, actions),
  ];
}
