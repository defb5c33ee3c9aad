// Saving a painting, with the command that makes the same image; and adding saved strokes.

import type { Answer } from "../core/api";
import { commandLine, pathWord } from "../core/command";
import { jsonPaths } from "../core/folder";
import { button, field, pathInput, select, tip, toggle, typedPath } from "../ui/controls";
import { dialog } from "../ui/dialog";
import { el } from "../ui/dom";
import { ICONS } from "../ui/icons";
import { typedFile, writeDialog, type Write } from "../ui/save";
import { toast } from "../ui/toast";
import type { Painting } from "./painting";
import type { Settings, Subject } from "./settings";

const KINDS = [
  { ending: ".png", label: "The image" },
  { ending: ".glb", label: "The model with the image in it" },
  { ending: ".strokes.json", label: "The strokes" },
];

function commandFor(subject: Subject, base: string, pad: boolean): string {
  const { model, ...options } = subject;
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return commandLine([
    ...["sartor", "paint", pathWord(model), "--strokes", `${base}.strokes.json`],
    ...given.flatMap(([name, value]) => [`--${name}`, String(value)]),
    ...(pad ? ["--pad"] : []),
    ...["-o", `${base}.png`],
  ]);
}

export const suggestedName = ({ model, mask }: Subject): string =>
  `${model.replace(/\.[^./]*$/, "")}-${mask ? "mask" : "painted"}`;

/** Resolves to the name that the files were saved under, without their endings. */
export async function saveDialog(
  painting: Painting,
  subject: Subject,
  settings: Settings,
  suggested: string,
): Promise<string | undefined> {
  const input = pathInput(suggested);
  const chosen = new Set(KINDS.map(({ ending }) => ending));
  const base = (): string => typedPath(input).replace(/(\.png|\.glb|(\.strokes)?\.json)$/i, "");
  const paths = (): string[] => [...chosen].map((ending) => base() + ending);
  const command = el("code", "command");
  const update = (): void => {
    command.textContent = commandFor(subject, base(), settings.pad);
  };
  let saved: string[] = [];
  const write: Write = async (guard) => {
    if (guard.rehearse) {
      typedFile(input);
      saved = paths();
    }
    if (saved.length === 0) {
      throw new Error("Choose a file to save.");
    }
    const answers: Answer[] = [];
    for (const [i, path] of saved.entries()) {
      answers.push(await painting.save(path, settings.pad, saved.slice(i + 1), guard));
    }
    return answers;
  };
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(command.textContent);
    toast("Copied the command");
  };
  const kinds = KINDS.map(({ ending, label }) =>
    toggle(`${label} (${ending})`, true, (on) => (chosen[on ? "add" : "delete"](ending), update())),
  );
  const pad = toggle("Fill the space between islands", settings.pad, (on) => {
    settings.pad = on;
    update();
  });
  input.oninput = update;
  update();
  const content = [
    field("Save as", input),
    el("div", {}, ...kinds, tip("Keeps seams out of mipmaps", pad)),
    el("p", "muted", "Run in the open folder, this makes the same image:"),
    el("div", "paint-copy", command, button("Copy", copy, { icon: ICONS.copy })),
  ];
  if (!(await writeDialog("Save the painting", content, "Save", write))) {
    return undefined;
  }
  toast(`Saved ${saved.join(", ")}`);
  return base();
}

export function loadDialog(load: (path: string) => unknown): Promise<boolean> {
  const paths = jsonPaths();
  const likely = paths.find((path) => /stroke/i.test(path)) ?? paths[0];
  if (likely === undefined) {
    return dialog("Add strokes", ["The folder has no stroke file. Drop one on the page."]);
  }
  const list = select(paths, likely, () => undefined);
  const run = (): unknown => load(list.value);
  return dialog("Add strokes", [field("Stroke file", list)], { label: "Paint them", run });
}
