// Turns the mouse, pen or finger into rays. The left button paints, and the others move the view.

import { Raycaster, Vector2, type Ray } from "three";
import type { Viewport } from "../view/viewport";
import type { Dab } from "./painting";

const PEN_ERASER = 5;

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

function dabOf({ canvas, camera }: Viewport, event: PointerEvent): Dab {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const at = new Vector2((event.clientX - left) / width, (event.clientY - top) / height);
  const caster = new Raycaster();
  camera.updateMatrixWorld();
  caster.setFromCamera(new Vector2(2 * at.x - 1, 1 - 2 * at.y), camera);
  return { ray: caster.ray, pressure: event.pointerType === "pen" ? event.pressure : 1 };
}

/** Returns a function that cancels the drag in progress. */
export function followPointer(view: Viewport, handlers: PointerHandlers): () => void {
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
  canvas.addEventListener("pointerleave", () => handlers.hover());
  return () => finish("cancel");
}
