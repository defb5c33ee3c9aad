// "Make it a wardrobe": a dialog that shows what `sartor init` would do, and lets props be mounted.

import { call, type Answer } from "../core/api";
import { folder } from "../core/folder";
import { counted } from "../core/words";
import { boneTree } from "../dress/choosers";
import { inspectModel, pathIn } from "../dress/sources";
import { field, nameLabel, notice, select } from "../ui/controls";
import { dialog } from "../ui/dialog";
import { el, type Child } from "../ui/dom";
import { initWardrobe, type Edit } from "./journal";

interface Plan extends Answer {
  skeleton?: string;
  order: string[];
  slot_list: { name: string; items: number; mount: string[]; prop: boolean }[];
  split: string[];
  exports: string[];
  /** The models that it adds. */
  made: object;
}

const listed = (names: string[]): string => new Intl.ListFormat("en-GB").format(names);

function summary({ split, exports, made }: Plan): Child[] {
  const models = Object.keys(made).length;
  const files = models > 0 ? `wardrobe.json and ${counted(models, "model")}` : "wardrobe.json";
  return [
    split.length > 0 && `Each mesh of ${listed(split)} becomes an item.`,
    exports.length > 0 && `Exports of Sartor are left out: ${listed(exports)}.`,
    `This adds ${files}. None of your files is changed or moved, and Undo takes it back.`,
  ].map((line) => line && el("p", {}, line));
}

function slotTable({ order, slot_list }: Plan): HTMLElement {
  const slots = order.flatMap((name) => slot_list.filter((slot) => slot.name === name));
  const rows = slots.map(({ name, items, mount, prop }) => {
    const bones = mount.length > 0 && !prop ? `, on ${listed(mount)}` : "";
    return el("li", {}, nameLabel(name), el("span", "muted", counted(items, "item") + bones));
  });
  return el("ul", { className: "planned-slots", ariaLabel: "Slots" }, ...rows);
}

async function mountFields(
  place: string,
  plan: Plan,
  mounts: Record<string, string[]>,
): Promise<Child[]> {
  const props = plan.slot_list.filter(({ prop }) => prop);
  const rig = plan.split[0] ?? plan.skeleton;
  if (props.length === 0 || rig === undefined) {
    return [];
  }
  const bones = boneTree(await inspectModel(pathIn(place, rig))).map(({ name }) => name);
  const fields = props.map(({ name, mount: [guess = ""] }) => {
    const change = (bone: string): unknown => (mounts[name] = bone ? [bone] : []);
    return field(name, select([["", "No bone yet"], ...bones], guess, change));
  });
  return [el("h2", {}, "The bone that carries each slot of props"), ...fields];
}

/** Gives undefined if the user declines. */
export async function makeWardrobe(place: string): Promise<(Edit & Answer) | undefined> {
  const plan = await call<Plan>("wardrobe.init", { wardrobe: place, rehearse: true });
  const mounts: Record<string, string[]> = {};
  const leftOut = [...plan.warnings, ...plan.notes].filter(
    (line) => line.includes("left out") && !plan.exports.some((file) => line.startsWith(file)),
  );
  const content = [
    ...summary(plan),
    slotTable(plan),
    ...(await mountFields(place, plan, mounts)),
    notice(leftOut, "note"),
  ];
  let made: (Edit & Answer) | undefined;
  const run = async (): Promise<unknown> => (made = await initWardrobe(place, mounts));
  const title = `Make ${place === "." ? folder.name : place} a wardrobe`;
  await dialog(title, [el("div", "wardrobe-plan", ...content)], { label: "Make it", run });
  return made;
}
