// Why paint does not show, or not as it was painted.

import type { Surface } from "./model";
import type { Settings } from "./settings";

/** Of a stroke that changed nothing. */
export const NO_PRESSURE =
  "The pen gave no pressure, so nothing was painted. If that goes on, switch off both " +
  "settings under Pen pressure.";
export const NO_TEXEL =
  "That stroke changed no texel. Try a larger or stronger brush, or start from a larger image.";
export const NOT_SHOWN = "That part does not show this image.";

export const SHARED =
  "That stroke also shows elsewhere, as the UVs there are mirrored or overlap. " +
  "Only UVs with texels of their own avoid that, such as a second set.";

export function ofChannels(
  { brush, shown }: Settings,
  isMask: boolean,
  surface?: Surface,
): string[] {
  if (shown !== "result" && ![...shown].some((channel) => brush.channels.includes(channel))) {
    return [`The view shows only ${shown.toUpperCase()}, which the brush does not change.`];
  }
  if (shown === "result" && !isMask && brush.channels === "a" && surface?.opaque) {
    return ["The material is opaque, so alpha does not show on the model. The A view shows it."];
  }
  return [];
}

export function ofSurface({ tint, vertexColors }: Surface): string[] {
  const causes = [tint && `the material's own colour, ${tint}`, vertexColors && "vertex colours"];
  const cause = causes.filter(Boolean).join(", and by ");
  return cause
    ? [`The paint is darkened by ${cause}. The Unlit view shows it as it is saved.`]
    : [];
}
