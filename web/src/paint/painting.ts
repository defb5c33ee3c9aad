// The painting that is open on the server. Its calls go one after another, in the order made.

import { Vector2, Vector3, type Ray } from "three";
import { call, callQuietly, type Answer, type Bytes } from "../core/api";
import type { ItemPaint } from "../core/item-paint";
import type { Guard } from "../ui/save";
import type { Pose, Subject } from "./settings";
import { Texels } from "./texels";

export interface Choices {
  /** `image` is -1 for a material without a base-colour texture. */
  materials: { key: string; index: number; image: number }[];
  masks: string[];
  animations: { key: string; duration: number }[];
  uvSets: number;
}

export interface Source extends Subject {
  /** In place of the model, for an item of a look. */
  item?: { wardrobe: string; look: object; slot: string; item: string; paint?: ItemPaint };
}

export interface Dab {
  /** With no direction, it stands for the point at its origin. */
  ray: Ray;
  pressure: number;
}

export interface Hit {
  position: Vector3;
  normal: Vector3;
  /** Neither is there on a mesh that does not show the image. */
  texel?: Vector2;
  color?: number[];
}

interface Progress {
  done: number;
  count: number;
}

export interface Opened extends Progress, Answer {
  painting: number;
  width: number;
  height: number;
  /** -1: that of each material's texture. */
  uvSet: number;
  /** The materials that show the image; -1 is the default one. */
  showing: number[];
  inputs: string[];
  /** The command must be given no material, as each stroke names its own. */
  allMaterials: boolean;
}

export interface Finished {
  /** It also shows outside the brush. */
  shared: boolean;
  /** It reached nothing that takes paint. */
  idle: boolean;
}

let last: Promise<unknown> = Promise.resolve();

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = last.then(work, work);
  last = result;
  return result;
}

/** As an array of sartor_dab. */
function encodeDabs(dabs: Dab[]): Bytes[] {
  const numbers = dabs.flatMap(({ ray, pressure }) => [
    ...ray.origin,
    ...[0, 0, 0],
    ...ray.direction,
    pressure,
  ]);
  return dabs.length > 0 ? [new Uint8Array(new Float32Array(numbers).buffer)] : [];
}

function decodeHit(blob?: Bytes): Hit | undefined {
  if (!blob?.length) {
    return undefined;
  }
  const numbers = new Float32Array(blob.slice().buffer);
  const texel = new Vector2().fromArray(numbers, 6);
  return {
    position: new Vector3().fromArray(numbers),
    normal: new Vector3().fromArray(numbers, 3),
    ...(texel.x >= 0 && { texel, color: [...numbers.subarray(8)] }),
  };
}

export const describe = (source: Source): Promise<Choices> =>
  call<Choices>("paint.describe", source);

export class Painting {
  readonly texels: Texels;
  /** How many strokes are painted, and how many there are with the undone ones. */
  progress: Progress;

  private constructor(
    readonly opened: Opened,
    private pose: Pose,
  ) {
    this.texels = new Texels(opened.width, opened.height);
    this.texels.update(...opened.blobs);
    this.progress = opened;
  }

  /** The model comes as a GLB. */
  static async open(source: Source, pose: Pose): Promise<[Painting, Bytes]> {
    const opened = await inTurn(() => call<Opened>("paint.open", { ...source, ...pose }));
    const painting = new Painting(opened, pose);
    return [painting, opened.blobs.splice(0)[2] ?? new Uint8Array()];
  }

  async pick(ray: Ray): Promise<Hit | undefined> {
    const dabs = encodeDabs([{ ray, pressure: 1 }]);
    return decodeHit((await inTurn(() => this.ask("pick", {}, dabs))).blobs[0]);
  }

  /** Dabs that come while the server is busy travel together. `onHit` follows the last of each. */
  stroke(brush: object, onHit: (hit?: Hit) => void): Stroke {
    const file = JSON.stringify({ strokes: [{ brush, ...this.pose, dabs: [] }] });
    const waiting: Dab[] = [];
    let failure: Promise<never> | undefined;
    const step = (work: () => Promise<unknown>): void =>
      void inTurn(() => failure ?? work()).catch((error: Error) => {
        failure ??= Promise.reject(error);
        failure.catch(() => undefined);
      });
    const flush = async (): Promise<void> => {
      const { blobs } = await this.ask("dab", {}, encodeDabs(waiting.splice(0)));
      this.texels.update(...blobs);
      onHit(decodeHit(blobs[2]));
    };
    step(() => this.ask("begin", {}, [new TextEncoder().encode(file)]));
    return {
      add: (dab) => waiting.push(dab) === 1 && step(flush),
      end: () =>
        inTurn(async () => {
          await (failure && this.change("seek").then(() => failure));
          return this.change<Finished>("end");
        }),
      cancel: () => this.seek((done) => done),
    };
  }

  /** Undoes or redoes. `target` gets the number of strokes that are done when its turn comes. */
  seek(target: (done: number) => number): Promise<Answer> {
    return inTurn(() => {
      const { done, count } = this.progress;
      return this.change("seek", { done: Math.max(0, Math.min(target(done), count)) });
    });
  }

  setPose(pose: Pose): Promise<Answer> {
    this.pose = pose;
    return inTurn(() => this.change("seek"));
  }

  load(path: string): Promise<Answer> {
    // The strokes before one that fails remain.
    return inTurn(() => this.change("load", { path }).finally(() => this.change("seek")));
  }

  /** Saves nothing unless the `others`, which are saved next, could be saved too. */
  save(path: string, pad: boolean, others: string[], guard: Guard): Promise<Answer> {
    const fields = { painting: this.opened.painting, path, pad, others, ...guard };
    return inTurn(() => call("paint.save", fields));
  }

  /** The strokes as a look holds them, and after them the `undone` ones if those are asked for. */
  async asItemPaint(undone = false): Promise<ItemPaint> {
    return (await inTurn(() => this.ask<{ paint: ItemPaint }>("strokes", { undone }))).paint;
  }

  private ask<T>(route: string, fields: object = {}, blobs?: Bytes[]): Promise<T & Answer> {
    return callQuietly<T>(`paint.${route}`, { painting: this.opened.painting, ...fields }, blobs);
  }

  private async change<T>(route: string, fields: object = {}): Promise<T & Answer> {
    const all = { painting: this.opened.painting, ...this.pose, ...fields };
    const answer = await call<T & Progress>(`paint.${route}`, all);
    this.progress = { done: answer.done, count: answer.count };
    this.texels.update(...answer.blobs);
    return answer;
  }
}

export interface Stroke {
  add(dab: Dab): void;
  /** Rejects with whatever went wrong since the press. */
  end(): Promise<Finished & Answer>;
  cancel(): Promise<unknown>;
}
