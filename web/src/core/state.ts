// What comes back after a reload or a new start. The server keeps it in the open folder.

import { callQuietly, messageOf } from "./api";
import { latest } from "./latest";
import { toast } from "../ui/toast";

let sections: Record<string, object | undefined> = {};
let warned = false;

function warnOnce(error: unknown): void {
  if (!warned) {
    warned = true;
    toast(`Your settings and unsaved work cannot be kept. ${messageOf(error)}`, "warning");
  }
}

export async function loadState(): Promise<void> {
  try {
    const answer = await callQuietly<{ state: typeof sections }>("state.load");
    sections = answer.state;
    answer.warnings.forEach((warning) => toast(warning, "warning"));
  } catch (error) {
    warnOnce(error);
  }
}

export interface Remembered<T> {
  value: T;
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

export function remember<T extends object>(section: string, defaults: T): Remembered<T> {
  const remembered: Remembered<T> = {
    value: { ...defaults, ...fitting(sections[section], defaults) },
    save: latest(async () => {
      await callQuietly("state.save", { section, value: remembered.value }).catch(warnOnce);
    }),
  };
  return remembered;
}
