// The server's state: the progress of a long call, and whether it is still there.

import { callQuietly, connection } from "../core/api";
import { button } from "./controls";
import { el } from "./dom";

const POLL_MS = 300;

export function progressView(): HTMLElement {
  const stage = el("span");
  const bar = el("progress");
  const cancel = button("Cancel", () => callQuietly("cancel"));
  const view = el("div", { className: "progress", hidden: true }, stage, bar, cancel);
  let timer: number | undefined;
  const poll = async (): Promise<void> => {
    view.hidden = false;
    const now = await callQuietly<{ stage: string | null; done: number }>("progress").catch(
      () => null,
    );
    stage.textContent = `${now?.stage ?? "Working"}…`;
    cancel.hidden = !now?.stage;
    if (now?.stage) {
      bar.value = now.done;
    } else {
      bar.removeAttribute("value");
    }
  };
  connection.addEventListener("busy", () => {
    document.body.ariaBusy = "true";
    timer = window.setInterval(poll, POLL_MS);
  });
  connection.addEventListener("idle", () => {
    document.body.ariaBusy = "false";
    clearInterval(timer);
    view.hidden = true;
  });
  return view;
}

export function offlineBanner(): HTMLElement {
  const text =
    "The editor has stopped. Run `sartor edit` again and open its address: your work is kept.";
  const banner = el("div", { className: "banner", role: "alert", hidden: true }, text);
  connection.addEventListener("offline", () => (banner.hidden = false));
  connection.addEventListener("online", () => (banner.hidden = true));
  return banner;
}
