// Where a rigid item sits on its mount: the fields, and what the gizmo is given.

import { Euler, MathUtils, Quaternion } from "three";
import type { Xyz } from "../dress/types";
import { group, numberInput, segments } from "../ui/controls";
import type { Child } from "../ui/dom";
import { put, type LayerEntry } from "./document";
import type { Entry, Form } from "./form";

export type Place = Record<"offset" | "rotate" | "scale", Xyz>;

const AT_REST: Place = { offset: [0, 0, 0], rotate: [0, 0, 0], scale: [1, 1, 1] };
const MODES = [
  ["", "No gizmo"],
  ["translate", "Move"],
  ["rotate", "Turn"],
] as const;

function degreesOf(rotate: number[]): Xyz {
  if (rotate.length !== 4) {
    return rotate as Xyz;
  }
  const turn = new Quaternion().fromArray(rotate).normalize();
  const { x, y, z } = new Euler().setFromQuaternion(turn, "ZYX");
  return [x, y, z].map((angle) => Number(MathUtils.radToDeg(angle).toFixed(2)) + 0) as Xyz;
}

/** Each field is the entry's own, or else the outer one. */
export function placeOf({ offset, rotate, scale }: LayerEntry, outer = AT_REST): Place {
  return {
    offset: (offset as Xyz | undefined) ?? outer.offset,
    rotate: rotate ? degreesOf(rotate) : outer.rotate,
    scale: typeof scale === "number" ? [scale, scale, scale] : ((scale as Xyz) ?? outer.scale),
  };
}

/** A field that would change nothing is left out. */
export function setPlace(entry: LayerEntry, place: Partial<Place>, outer = AT_REST): void {
  const before = placeOf(entry, outer);
  for (const key of ["offset", "rotate", "scale"] as const) {
    const value = place[key];
    if (value && String(value) !== String(before[key])) {
      put(entry, key, String(value) === String(outer[key]) ? undefined : value);
    }
  }
  if (Array.isArray(entry.scale) && new Set(entry.scale).size === 1) {
    entry.scale = entry.scale[0];
  }
}

/** `layer` is the entry's index in its item, or -1 for the item itself. */
export function placementFields(
  form: Form,
  entry: Entry<LayerEntry>,
  layer: number,
  outer?: Place,
): Child[] {
  const place = placeOf(entry.value, outer);
  const input = (key: keyof Place, label: string, axes: number[]): HTMLElement => {
    const range = { min: -1e6, max: 1e6, step: key === "rotate" ? 0.1 : 0.01 };
    const number = numberInput(place[key][axes[0] ?? 0] ?? 0, range, (typed) =>
      entry.edit((newest) => {
        const value = placeOf(newest, outer)[key].map((old, i) => (axes.includes(i) ? typed : old));
        setPlace(newest, { [key]: value }, outer);
      }),
    );
    return Object.assign(number, { ariaLabel: label });
  };
  const triple = (key: keyof Place, label: string): HTMLElement =>
    group(label, ...[..."XYZ"].map((axis, i) => input(key, `${label} ${axis}`, [i])));
  const { gizmo, gizmoLayer } = form.view;
  return [
    segments(MODES, gizmoLayer === layer ? gizmo : "", (mode) =>
      form.show({ gizmo: mode, gizmoLayer: layer }),
    ),
    triple("offset", "Offset"),
    triple("rotate", "Rotate"),
    new Set(place.scale).size > 1
      ? triple("scale", "Scale")
      : group("Scale", input("scale", "Scale on every axis", [0, 1, 2])),
  ];
}
