// Saving a painting, with the command that makes the same image; and adding saved strokes.

import type { Answer } from "../core/api";
import { commandLine, pathWord } from "../core/command";
import { jsonPaths } from "../core/folder";
import { button, field, pathInput, select, tip, toggle, typedPath } from "../ui/controls";
import { dialog } from "../ui/dialog";
import { el, fill, type Child } from "../ui/dom";
import { ICONS } from "../ui/icons";
import { typedFile, writeDialog, type Guard, type Write } from "../ui/save";
import { toast, toastError } from "../ui/toast";
import type { Painting } from "./painting";
import type { Settings, Subject } from "./settings";

const [IMAGE, MODEL, STROKES] = [".png", ".glb", ".strokes.json"];
const KINDS = [
  { ending: IMAGE, label: "The image" },
  { ending: MODEL, label: "The model with the image in it" },
  { ending: STROKES, label: "The strokes" },
];

/** A painting, with the options that the command needs to paint it again. */
export interface Saveable {
  painting: Painting;
  subject: Subject;
}

function commandFor(
  { painting, subject }: Saveable,
  base: string,
  ending: string,
  pad: boolean,
): string {
  const { model, mask, texture, blank, uv } = subject;
  const material = painting.opened.allMaterials ? undefined : subject.material;
  const options = { material, mask, texture: texture && pathWord(texture), blank, uv };
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return commandLine([
    ...["sartor", "paint", pathWord(model), "--strokes", pathWord(base + STROKES)],
    ...given.flatMap(([name, value]) => [`--${name}`, String(value)]),
    ...(pad ? ["--pad"] : []),
    ...["-o", pathWord(base + ending)],
  ]);
}

function suggestedName({ painting, subject: { model, mask, material } }: Saveable): string {
  const parts = [!painting.opened.allMaterials && material, mask !== "ground" && mask];
  const words = parts.flatMap((part) => (part ? part.replace(/[^\p{L}\p{N}_-]+/gu, "_") : []));
  return [model.replace(/\.[^./]*$/, ""), ...words, mask ? "mask" : "painted"].join("-");
}

/** The command reads the saved strokes, so it needs them, and is copied only once saved. */
function commandView(command: string | undefined, made: string, saveAndCopy: () => void): Child[] {
  if (command === undefined) {
    return [el("p", "muted", `Save the strokes too to get a command that makes the same ${made}.`)];
  }
  const copy = button("Save and copy", saveAndCopy, { icon: ICONS.copy });
  return [
    el("p", "muted", `Once saved, this makes the same ${made} when run in the open folder:`),
    el("div", "paint-copy", el("code", "command", command), copy),
  ];
}

/**
 * `current` is asked again for each attempt, since the model may change on disk meanwhile. Resolves
 * to the name that the files were saved under, without their endings.
 */
export async function saveDialog(
  current: () => Promise<Saveable>,
  settings: Settings,
): Promise<string | undefined> {
  let work = await current();
  const input = pathInput(work.subject.savedAs ?? suggestedName(work));
  const isChosen = (ending: string): boolean => !settings.leftOut.includes(ending);
  const typedBase = (): string =>
    typedPath(input).replace(/(\.png|\.glb|(\.strokes)?\.json)$/i, "");
  const output = (): string => (isChosen(MODEL) && !isChosen(IMAGE) ? MODEL : IMAGE);
  const command = (): string | undefined =>
    isChosen(STROKES) ? commandFor(work, typedBase(), output(), settings.pad) : undefined;
  const commandBox = el("div", "paint-command");
  let copies = false;
  const saveAndCopy = (): void => ((copies = true), input.form?.requestSubmit());
  const update = (): void =>
    fill(
      commandBox,
      ...commandView(command(), output() === MODEL ? "model" : "image", saveAndCopy),
    );
  // The fields may be changed while the files are written.
  let plan = { base: "", paths: [] as string[], pad: false, command: command() };
  const write: Write = async (guard) => {
    work = await current();
    if (guard.rehearse) {
      typedFile(input);
      const paths = KINDS.filter(({ ending }) => isChosen(ending)).map(
        ({ ending }) => typedBase() + ending,
      );
      plan = { base: typedBase(), paths, pad: settings.pad, command: command() };
    }
    return saveFiles(work.painting, plan.paths, plan.pad, guard);
  };
  input.oninput = update;
  update();
  const content = [field("Save as", input), switches(settings, update), commandBox];
  if (!(await writeDialog("Save the painting", content, "Save", write))) {
    return undefined;
  }
  toast(`Saved ${plan.paths.join(", ")}`);
  if (copies && plan.command) {
    navigator.clipboard.writeText(plan.command).then(() => toast("Copied the command"), toastError);
  }
  return plan.base;
}

async function saveFiles(
  painting: Painting,
  paths: string[],
  pad: boolean,
  guard: Guard,
): Promise<Answer[]> {
  if (paths.length === 0) {
    throw new Error("Choose a file to save.");
  }
  const answers: Answer[] = [];
  for (const [i, path] of paths.entries()) {
    answers.push(await painting.save(path, pad, paths.slice(i + 1), guard));
  }
  return answers;
}

function switches(settings: Settings, changed: () => void): HTMLElement {
  const kinds = KINDS.map(({ ending, label }) =>
    toggle(`${label} (${ending})`, !settings.leftOut.includes(ending), (on) => {
      settings.leftOut = on
        ? settings.leftOut.filter((one) => one !== ending)
        : [...settings.leftOut, ending];
      changed();
    }),
  );
  const pad = toggle("Fill the space between islands", settings.pad, (on) => {
    settings.pad = on;
    changed();
  });
  return el("div", {}, ...kinds, tip("Keeps seams out of mipmaps", pad));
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
