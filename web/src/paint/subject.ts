// Choosing what to paint, so that a model opens without a question.

import { exists, isModel, pathsOf } from "../core/folder";
import { describe, type Choices } from "./painting";
import type { Subject } from "./settings";

const BLANK_SIDE = 1024;
const MOST_TRIED = 12;

const textured = (choices: Choices): Choices["materials"] =>
  choices.materials.filter(({ image }) => image >= 0);

export const hasSeveralTextures = (choices: Choices): boolean =>
  new Set(textured(choices).map(({ image }) => image)).size > 1;

/** Whether the model has an image to go on with, so that none need be started. */
export function hasOwnImage({ mask, material }: Subject, choices: Choices): boolean {
  return mask
    ? choices.masks.includes(mask)
    : textured(choices).some(({ key }) => material === undefined || key === material);
}

/** The nearest thing to `wanted` that the model and the folder allow. */
export function settle(wanted: Subject, choices: Choices): Subject {
  const subject = { ...wanted };
  if (!choices.materials.some(({ key }) => key === subject.material)) {
    delete subject.material;
  }
  if (subject.texture && !exists(subject.texture)) {
    delete subject.texture;
  }
  const afresh = subject.texture || subject.blank;
  if (!afresh && !subject.mask && hasSeveralTextures(choices)) {
    subject.material ??= textured(choices)[0]?.key;
  }
  if (!afresh && !hasOwnImage(subject, choices)) {
    subject.blank = BLANK_SIDE;
  }
  if (!(subject.mask || subject.texture || subject.blank) || (subject.uv ?? 0) >= choices.uvSets) {
    delete subject.uv;
  }
  return subject;
}

/** The index of the material's own image, or of the only one; -1 if there is none. */
function imageOf(material: string | undefined, choices: Choices): number {
  const found = textured(choices).find(({ key }) => material === undefined || key === material);
  return found?.image ?? -1;
}

/** Whether going from one material to the other keeps the image, and so every stroke, in view. */
export function sharesImage(subject: Subject, material: string, choices: Choices): boolean {
  const image = imageOf(material, choices);
  const isOwn = !subject.mask && !subject.blank && !subject.texture;
  return isOwn && image >= 0 && image === imageOf(subject.material, choices);
}

/** The start stays as set for the same image. Another image has its own, if `known`. */
export function withMaterial(
  wanted: Subject,
  material: string | undefined,
  choices: Choices,
  known?: Subject,
): Subject {
  const { model, mask, material: from, blank } = settle(wanted, choices);
  const withAll = from === undefined || material === undefined;
  const image = imageOf(material, choices);
  if (material === undefined && hasSeveralTextures(choices)) {
    return { ...wanted, material, blank };
  }
  const alike = image === imageOf(from, choices);
  if (mask || (alike && (image >= 0 || withAll))) {
    return { ...wanted, material };
  }
  const inherited = from === undefined || alike ? wanted.blank : undefined;
  return known ?? { model, material, blank: inherited };
}

/** The first of the folder's models that has a texture; or failing that, the first. */
export async function firstModel(): Promise<string | undefined> {
  const models = pathsOf(isModel);
  for (const model of models.slice(0, MOST_TRIED)) {
    const choices = await describe({ model }).catch(() => undefined);
    if (choices && choices.uvSets > 0 && textured(choices).length > 0) {
      return model;
    }
  }
  return models[0];
}
