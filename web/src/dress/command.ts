// The command line that makes the same file as the tab's export.

import { commandLine, pathWord } from "../core/command";
import type { Figure } from "./figure";
import {
  wornIn,
  type Attachment,
  type Character,
  type Look,
  type Part,
  type Wardrobe,
} from "./types";

const pairs = (flag: string, record: Record<string, unknown> = {}): string[] =>
  Object.entries(record).flatMap(([name, value]) => [flag, `${name}=${value ?? ""}`]);

/** A look keeps the settings of what was worn before, but a flag must name what is worn now. */
const inUse = (record: object = {}, names: string[]): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(record).filter(([name, value]) => value !== null && names.includes(name)),
  );

const selection = ({ file, meshes }: Part): string =>
  meshes.length > 0 ? `${file}#${meshes.join(",")}` : file;

function attachWords(attachment: Attachment): string[] {
  const { offset, rotate, scale } = attachment;
  return attachment.mounts.flatMap((bone) => [
    ...["--attach", `${selection(attachment)}@${bone}`],
    ...(offset.some(Boolean) ? [`--offset=${offset.join(",")}`] : []),
    ...(rotate.some(Boolean) ? [`--rotate=${rotate.join(",")}`] : []),
    ...(scale === 1 ? [] : [`--scale=${scale}`]),
  ]);
}

function lookWords(look: Look): string[] {
  const slots = [...new Set([...(look.order ?? []), ...Object.keys(look.wear)])];
  const wear = slots.flatMap((slot) => {
    const items = wornIn(look, slot);
    return (items.length > 0 ? items : [""]).flatMap((item) => ["--wear", `${slot}=${item}`]);
  });
  return [...wear, ...pairs("--tint", look.tints)];
}

/** Whether the look names a slot, an item or a colour that the wardrobe lacks for now. */
function namesWhatIsAway(look: Look, { slots }: Wardrobe, tintNames: string[]): boolean {
  const lacks = (slot: string): boolean => {
    const items = slots.find(({ name }) => name === slot)?.items;
    return !items || wornIn(look, slot).some((worn) => !items.some(({ name }) => name === worn));
  };
  const tints = Object.keys(look.tints ?? {});
  return Object.keys(look.wear).some(lacks) || tints.some((name) => !tintNames.includes(name));
}

/**
 * Flags cannot hold paint or what is away, nor tint a material that has the name of a slot or a
 * named colour.
 */
export function needsLookFile({ look }: Character, wardrobe: Wardrobe): boolean {
  const taken = [...wardrobe.slots, ...wardrobe.colors].map(({ name }) => name);
  return (
    Boolean(look.paint?.length) ||
    Object.keys(inUse(look.materials, taken)).length > 0 ||
    namesWhatIsAway(look, wardrobe, taken)
  );
}

export function commandFor(
  character: Character,
  figure: Figure,
  output: string,
  lookFile?: string,
): string {
  const { wardrobe, look, skeleton, parts, attachments } = character;
  const details = [
    ...pairs("--tint", inUse(look.materials, Object.keys(figure.materials ?? {}))),
    ...pairs("--morph", inUse(look.morphs, [...figure.morphs.keys()])),
  ];
  const worn = parts.flatMap((part) => ["--part", selection(part)]);
  const source =
    wardrobe === null
      ? ["merge", "--skeleton", skeleton, ...worn, ...attachments.flatMap(attachWords), ...details]
      : ["dress", pathWord(wardrobe)].concat(
          lookFile ? ["--look", lookFile] : [...lookWords(look), ...details],
        );
  const switches = [character.atlas && "--atlas", character.hide && "--hide-covered"];
  const words = ["sartor", ...source, ...switches.filter((word) => word !== false), "-o", output];
  return commandLine(words);
}
