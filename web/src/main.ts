import "./ui/theme.css";

import { createAtlasTab } from "./atlas/tab";
import { refreshFolder, watchFolder } from "./core/folder";
import { loadState } from "./core/state";
import { dressEntry } from "./dress/entry";
import { PaintTab } from "./paint/tab";
import { Shell } from "./shell";
import { ICONS } from "./ui/icons";
import { toastError } from "./ui/toast";

window.addEventListener("error", (event) => toastError(event.error ?? event.message));
window.addEventListener("unhandledrejection", (event) => toastError(event.reason));

await Promise.all([loadState(), refreshFolder()]);
new Shell([
  dressEntry(),
  { name: "Atlas", icon: ICONS.atlas, create: createAtlasTab },
  { name: "Paint", icon: ICONS.brush, create: () => new PaintTab() },
]);
void watchFolder();
