// Passing messages. An error that belongs to a field goes beside it instead: see `notice`.

import { messageOf, wasCancelled } from "../core/api";
import { dismissButton } from "./controls";
import { el } from "./dom";

export type Severity = "done" | "note" | "warning" | "error";

/** An error stays until it is dismissed, or pushed out by newer messages. */
const SHOWN_MS: Partial<Record<Severity, number>> = { done: 3500, note: 6000, warning: 20000 };
const MOST_SHOWN = 6;
const stack = el("div", { className: "toasts", role: "status" });

export function toast(text: string, severity: Severity = "done"): void {
  const dismiss = (): void => message.remove();
  const message = el("div", `toast ${severity}`, text, dismissButton(dismiss));
  [...stack.children].find((shown) => shown.textContent === text)?.remove();
  stack.append(message);
  [...stack.children].slice(0, -MOST_SHOWN).forEach((old) => old.remove());
  if (!stack.isConnected) {
    document.body.append(stack);
  }
  if (severity in SHOWN_MS) {
    setTimeout(dismiss, SHOWN_MS[severity]);
  }
}

/** Those that lie over the stage. */
export function dismissMessages(): void {
  document
    .querySelectorAll<HTMLElement>(".toast .dismiss, .stage .problem:not([hidden]) .dismiss")
    .forEach((one) => one.click());
}

/** The shell calls it for whatever a handler throws or rejects with. */
export function toastError(error: unknown): void {
  const cancelled = wasCancelled(error);
  toast(cancelled ? "Cancelled." : messageOf(error), cancelled ? "note" : "error");
}
