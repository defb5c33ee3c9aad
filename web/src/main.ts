import "./ui/theme.css";

import { refreshFolder, watchFolder } from "./core/folder";
import { loadState } from "./core/state";
import { dressEntry } from "./dress/entry";
import { Shell } from "./shell";
import { toastError } from "./ui/toast";

window.addEventListener("error", (event) => toastError(event.error ?? event.message));
window.addEventListener("unhandledrejection", (event) => toastError(event.reason));

await Promise.all([loadState(), refreshFolder()]);
new Shell([
  dressEntry(),
  // Atlas
  // Paint
]);
void watchFolder();
