// Every Save, Export and Extract. Each is rehearsed first, so that the user sees which files it
// would replace, and what the rules of docs/writing-files.md have against that.

import { call, type Answer } from "../core/api";
import { folder, nameOf, refreshFolder } from "../core/folder";
import { counted } from "../core/words";
import { field, nameLabel, pathInput, typedPath } from "./controls";
import { confirm, dialog } from "./dialog";
import { el, type Child } from "./dom";
import { toast } from "./toast";

/** Fields for the server's guard. */
export interface Guard {
  rehearse?: true;
  consents?: string[];
}

/** Makes the call or calls that write, with the guard's fields among those of each. */
export type Write = (guard: Guard) => Promise<Answer | Answer[]>;

interface Replaced {
  path: string;
  objection?: string;
  /** It is an input or read-only, so no consent lets it be replaced. */
  protected?: boolean;
}

type Verb = "Replace" | "Update" | "Remove";

const gravity = (file: Replaced): number => (file.protected ? 2 : file.objection ? 1 : 0);

/** Each file once, with its gravest objection, and the gravest first. */
async function rehearse(write: Write): Promise<Replaced[]> {
  const answers = [await write({ rehearse: true })].flat() as (Answer & { replaces: Replaced[] })[];
  const all = answers.flatMap(({ replaces }) => replaces).sort((a, b) => gravity(b) - gravity(a));
  const seen = new Set<string>();
  return all.filter(({ path }) => !seen.has(path) && seen.add(path));
}

/** The images and models that another program saved last. The rules let a named one be replaced. */
async function originalsAmong(files: Replaced[]): Promise<Set<string>> {
  const art = files.filter(({ path, objection }) => !objection && /\.(png|glb|gltf)$/i.test(path));
  const paths = art.map(({ path }) => path);
  const own = paths.length > 0 && (await call<{ outputs: string[] }>("atlas.outputs", { paths }));
  const outputs = new Set(own ? own.outputs : []);
  // A painted model still names its first maker, so it is known by the image saved with it.
  const isOwn = (path: string): boolean =>
    outputs.has(path) || outputs.has(path.replace(/\.glb$/, ".png"));
  return new Set(paths.filter((path) => !isOwn(path)));
}

async function askToReplace(files: Replaced[], verb: Verb): Promise<boolean> {
  const originals = await originalsAmong(verb === "Remove" ? [] : files);
  const rows = files.map(({ path, objection }) => {
    const cause = objection ?? (originals.has(path) && "may be an original from another program");
    return el("li", cause ? "warning" : "", nameLabel(path), cause && el("p", {}, `It ${cause}.`));
  });
  const title = `${verb} ${counted(files.length, "file")}?`;
  const content = [el("ul", "replaced", ...rows), el("p", "muted", "This cannot be undone.")];
  return files.some(({ objection }) => objection)
    ? confirm(title, content, `${verb} anyway`)
    : dialog(title, content, { label: verb, run: () => true, risky: originals.size > 0 });
}

/**
 * Writes, after asking about the files that it replaces; gives undefined if the user declines.
 * An `update` of the open document asks only if the rules object to one of them.
 */
export async function guarded(
  write: Write,
  {
    update,
    signal,
    verb = "Replace",
  }: { update?: boolean; signal?: AbortSignal; verb?: Verb } = {},
): Promise<Answer[] | undefined> {
  const files = await rehearse(write);
  signal?.throwIfAborted();
  const spared = files.filter((file) => file.protected);
  if (spared.length > 0) {
    const causes = spared.map(({ path, objection }) => `${path} ${objection}.`);
    const cure =
      "Nothing was written. What your work is made from is never replaced, so choose another " +
      "name; a read-only file must be checked out or made writable first.";
    throw new Error([...causes, cure].join("\n"));
  }
  const consents = files.filter(({ objection }) => objection).map(({ path }) => path);
  if ((update ? consents : files).length > 0 && !(await askToReplace(files, verb))) {
    return undefined;
  }
  const answers = [await write({ consents })].flat();
  answers.flatMap(({ warnings }) => warnings).forEach((text) => toast(text, "warning"));
  return answers;
}

/** The path in a field, if it can be a file's. */
export function typedFile(input: HTMLInputElement): string {
  const path = typedPath(input).replace(/^(\.\/)+/, "");
  const isFolder =
    /(^|\/)\.\.?$|\/$/.test(path) || folder.files.some((file) => file.path.startsWith(`${path}/`));
  if (isFolder) {
    throw new Error(`${path} is a folder. Type a file's name after it.`);
  }
  if (path === "" || nameOf(path).startsWith(".")) {
    throw new Error("Type a name for the file.");
  }
  return path;
}

let asking = false;

/** A dialog whose button writes. Only one opens, however often it is asked for. */
export async function writeDialog(
  title: string,
  content: Child[],
  label: string,
  write: Write,
): Promise<Answer[] | undefined> {
  if (asking) {
    return undefined;
  }
  let answers: Answer[] | undefined;
  const run = async (signal: AbortSignal): Promise<boolean> =>
    (answers = await guarded(write, { signal })) !== undefined;
  asking = true;
  await dialog(title, content, { label, run });
  asking = false;
  if (answers) {
    await refreshFolder();
  }
  return answers;
}

/** Asks for a path in the open folder, and calls `save`. Resolves to the path, if it was saved. */
export async function saveAs(
  title: string,
  suggested: string,
  save: (path: string, guard: Guard) => Promise<Answer | Answer[]>,
  ...extra: Child[]
): Promise<string | undefined> {
  const input = pathInput(suggested);
  const extension = /\.[^./]+$/.exec(suggested)?.[0] ?? "";
  let path = "";
  const write: Write = (guard) => {
    if (guard.rehearse) {
      const typed = typedFile(input);
      path = typed.toLowerCase().endsWith(extension) ? typed : typed + extension;
    }
    return save(path, guard);
  };
  if (!(await writeDialog(title, [field("Save as", input), ...extra], "Save", write))) {
    return undefined;
  }
  toast(`Saved ${path}`);
  return path;
}
