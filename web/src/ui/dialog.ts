import { callQuietly, messageOf } from "../core/api";
import { button, problem } from "./controls";
import { el, type Child } from "./dom";
import { row } from "./layout";

interface DialogAction {
  label: string;
  /** If it throws, the dialog stays open and shows why. It also stays if this returns false. */
  run(closed: AbortSignal): unknown;
  /** It loses something for good, so Enter does not choose it unless the user goes to it. */
  risky?: boolean;
}

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 5;

/** When a dialog closes under a double click, the second press must not paint on what is below. */
function swallowSecondPress(first: MouseEvent): void {
  const swallow = (second: MouseEvent): void => {
    if (Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_CLICK_PIXELS) {
      second.stopPropagation();
    }
  };
  const swallowClick = (second: MouseEvent): void => {
    if (second.detail > 1) {
      second.preventDefault();
      swallow(second);
    }
  };
  const options = { capture: true, signal: AbortSignal.timeout(DOUBLE_CLICK_MS) };
  window.addEventListener("pointerdown", swallow, options);
  window.addEventListener("click", swallowClick, options);
}

/** Resolves to whether the action was carried out. */
export function dialog(
  title: string,
  content: Child[],
  action?: DialogAction,
  refusal = action ? "Cancel" : "Close",
): Promise<boolean> {
  const failure = problem();
  const refuse = button(refusal, () => box.close());
  const accept = action && el("button", "button primary", action.label);
  const buttons = row(refuse, accept);
  const form = el("form", {}, el("h1", {}, title), ...content, failure, buttons);
  const box = el("dialog", { ariaLabel: title }, form);
  const closing = new AbortController();
  let running: Promise<boolean> | undefined;
  const attempt = async (): Promise<boolean> => {
    try {
      return (await action?.run(closing.signal)) !== false;
    } catch (error) {
      failure.show(messageOf(error));
      form.querySelector<HTMLElement>("[type=text]")?.focus();
      return false;
    }
  };
  if (action?.risky || !form.querySelector("input, select")) {
    (accept && !action.risky ? accept : refuse).autofocus = true;
  }
  // The second click of a double click was meant for whatever opened the dialog.
  buttons.addEventListener(
    "click",
    (event) => {
      if (event.detail > 1) {
        event.preventDefault();
        event.stopPropagation();
      } else if (event.detail === 1) {
        swallowSecondPress(event);
      }
    },
    true,
  );
  // An Enter that is held down must not answer the next question too.
  form.onkeydown = (event) => !(event.key === "Enter" && event.repeat);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!running) {
      failure.show();
      form.ariaBusy = "true";
      running = attempt();
      const done = await running;
      [running, form.ariaBusy] = [undefined, "false"];
      if (done) {
        box.close("done");
      }
    }
  };
  document.body.append(box);
  box.showModal();
  if (document.activeElement instanceof HTMLInputElement) {
    document.activeElement.select();
  }
  return new Promise((resolve) => {
    box.onclose = () => {
      box.remove();
      closing.abort();
      if (running) {
        void callQuietly("cancel");
      }
      // What could not be stopped any more has been done, and the caller must know.
      resolve(running ?? box.returnValue === "done");
    };
  });
}

/** Asks before something that cannot be undone. */
export function confirm(title: string, content: Child[], label: string): Promise<boolean> {
  return dialog(title, content, { label, run: () => true, risky: true });
}
