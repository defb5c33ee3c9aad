// Turns the mouse, pen, finger or keyboard into rays. The left button paints.

import { Raycaster, Vector2, type Ray } from "three";
import type { Viewport } from "../view/viewport";
import type { Dab } from "./painting";

const PEN_ERASER = 5;
/** In place of a pointer's id. */
const KEYBOARD = Infinity;

export interface Drag {
  move(dab: Dab): void;
  release(): void;
  cancel(): void;
}

export interface PointerHandlers {
  /** With no ray, the pointer has left. */
  hover(ray?: Ray): void;
  press(dab: Dab, penEraser: boolean): Drag | undefined;
}

function rayAt({ camera }: Viewport, place: Vector2): Ray {
  const caster = new Raycaster();
  camera.updateMatrixWorld();
  caster.setFromCamera(place, camera);
  return caster.ray;
}

function dabOf(view: Viewport, event: PointerEvent): Dab {
  const { left, top, width, height } = view.canvas.getBoundingClientRect();
  const at = new Vector2((event.clientX - left) / width, (event.clientY - top) / height);
  const ray = rayAt(view, new Vector2(2 * at.x - 1, 1 - 2 * at.y));
  return { ray, pressure: event.pointerType === "pen" ? event.pressure : 1 };
}

/** Ends the drag in progress, if there is one. */
export type Finish = (how: "release" | "cancel") => void;

/** Once Tab has led to the view, the brush is at its middle, and Space or Enter holds it down. */
function followKeys(
  view: Viewport,
  brush: { down(dab: Dab): void; at(dab?: Dab): void; up(): void },
): void {
  const { canvas, orbit } = view;
  const middle = (): Dab => ({ ray: rayAt(view, new Vector2()), pressure: 1 });
  let active = false;
  const paints = ({ key }: KeyboardEvent): boolean => active && [" ", "Enter"].includes(key);
  canvas.addEventListener(
    "focus",
    () => (active = canvas.matches(":focus-visible")) && brush.at(middle()),
  );
  canvas.addEventListener("blur", () => {
    if (active) {
      active = false;
      brush.up();
      brush.at();
    }
  });
  canvas.addEventListener(
    "keydown",
    (event) => paints(event) && !event.repeat && brush.down(middle()),
  );
  canvas.addEventListener("keyup", (event) => paints(event) && brush.up());
  orbit.addEventListener("change", () => active && brush.at(middle()));
}

export function followPointer(view: Viewport, handlers: PointerHandlers): Finish {
  const { canvas } = view;
  let held: { id: number; drag?: Drag } | undefined;
  const finish = (how: "release" | "cancel", id = held?.id): void => {
    if (held && held.id === id) {
      const { drag } = held;
      held = undefined;
      drag?.[how]();
    }
  };
  const press = (event: PointerEvent): void => {
    const paints = event.button === 0 || event.button === PEN_ERASER;
    if (!event.isPrimary) {
      // A second finger means that the first did not come to paint.
      finish("cancel");
    } else if (paints && !event.altKey && !held) {
      event.stopImmediatePropagation();
      (document.activeElement as HTMLElement | null)?.blur();
      canvas.setPointerCapture(event.pointerId);
      const drag = handlers.press(dabOf(view, event), event.button === PEN_ERASER);
      held = { id: event.pointerId, drag };
    }
  };
  const move = (event: PointerEvent): void => {
    if (held?.id === event.pointerId) {
      const steps = event.getCoalescedEvents?.() ?? [];
      (steps.length > 0 ? steps : [event]).forEach((step) => held?.drag?.move(dabOf(view, step)));
    } else {
      handlers.hover(event.buttons === 0 ? dabOf(view, event).ray : undefined);
    }
  };
  // Capturing comes before the orbit's own listener.
  canvas.addEventListener("pointerdown", press, { capture: true });
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", (event) => finish("release", event.pointerId));
  canvas.addEventListener("pointercancel", (event) => finish("release", event.pointerId));
  canvas.addEventListener("lostpointercapture", (event) => finish("release", event.pointerId));
  canvas.addEventListener("pointerleave", () => handlers.hover());
  followKeys(view, {
    down: (dab) => (held ??= { id: KEYBOARD, drag: handlers.press(dab, false) }),
    at: (dab) => (dab && held?.id === KEYBOARD ? held.drag?.move(dab) : handlers.hover(dab?.ray)),
    up: () => finish("release", KEYBOARD),
  });
  return (how) => finish(how);
}
