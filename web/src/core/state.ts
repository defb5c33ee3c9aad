// What comes back after a reload or a new start. The server keeps it in the open folder.

import { callQuietly, messageOf } from "./api";
import { latest } from "./latest";
import { dialog } from "../ui/dialog";
import { toast } from "../ui/toast";

let sections: Record<string, object | undefined> = {};
/** Of each section as this page last read or wrote it. */
let stamps: Record<string, string | undefined> = {};
let warned = false;

function warnOnce(error: unknown): void {
  if (!warned) {
    warned = true;
    toast(`Your settings and unsaved work cannot be kept. ${messageOf(error)}`, "warning");
  }
}

export async function loadState(): Promise<void> {
  try {
    const answer = await callQuietly<{ state: typeof sections; stamps: typeof stamps }>(
      "state.load",
    );
    sections = answer.state;
    stamps = answer.stamps;
    answer.warnings.forEach((warning) => toast(warning, "warning"));
  } catch (error) {
    warnOnce(error);
  }
}

export interface Remembered<T> {
  readonly value: T;
  /** Sends `value` to the server at once. */
  save(): Promise<void>;
}

/** Leaves out what is of another kind than its default, as after an edit by hand. */
function fitting(kept: object | undefined, defaults: object): object {
  const usual = new Map(Object.entries(defaults));
  const fits = ([key, value]: [string, unknown]): boolean =>
    usual.get(key) === undefined ||
    usual.get(key) === null ||
    value?.constructor === usual.get(key).constructor;
  return Object.fromEntries(Object.entries(kept ?? {}).filter(fits));
}

/** Resolves only if the user wants this page's work in place of another's. */
async function askToReplace(work: string): Promise<void> {
  const text =
    `Another browser tab or editor has changed the ${work} of this folder. ` +
    "Loading that drops your last change here; replacing it drops what was done there.";
  const replace = { label: "Replace it", run: () => undefined, risky: true };
  // What follows a save, such as tidying dropped images away, must never act on an old state.
  while (!(await dialog("This folder is open twice", [text], replace, "Load it"))) {
    location.reload();
  }
}

async function store(section: string, value: object, work?: string): Promise<void> {
  type Stored = { stamp?: string; overtaken?: true };
  const seen = work && (stamps[section] ?? "");
  const { stamp, overtaken } = await callQuietly<Stored>("state.save", { section, value, seen });
  if (work && overtaken) {
    await askToReplace(work);
    return store(section, value);
  }
  stamps[section] = stamp;
}

/** `work` says what the section holds, if another page's must not be replaced without asking. */
export function remember<T extends object>(
  section: string,
  defaults: T,
  work?: string,
): Remembered<T> {
  const value = { ...defaults, ...fitting(sections[section], defaults) };
  return { value, save: latest(() => store(section, value, work).catch(warnOnce)) };
}
