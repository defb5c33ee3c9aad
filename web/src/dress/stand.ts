// One character's place on the stage: its figure, its number, its bones and its animation.

import {
  AnimationMixer,
  Box3,
  Color,
  Group,
  Points,
  PointsMaterial,
  SkeletonHelper,
  type AnimationClip,
  type Object3D,
} from "three";
import { messageOf } from "../core/api";
import { el } from "../ui/dom";
import type { Viewport } from "../view/viewport";
import { figureRequest, loadFigure, type Figure } from "./figure";
import type { Character } from "./types";

const JOINT = new PointsMaterial({
  size: 6,
  sizeAttenuation: false,
  depthTest: false,
  transparent: true,
  color: 0xf0a35e,
  toneMapped: false,
});

function skeletonOverlay(figure: Object3D): SkeletonHelper {
  const lines = new SkeletonHelper(figure).setColors(JOINT.color, new Color("white"));
  const joints = new Points(lines.geometry, JOINT);
  lines.frustumCulled = joints.frustumCulled = false;
  return lines.add(joints);
}

export class Stand {
  readonly group = new Group();
  readonly label: HTMLElement;
  figure?: Figure;
  /** Why the figure could not be made. The one before it stays in view. */
  error?: string;
  /** Follows its bones in world space, so it belongs in the scene itself. */
  bones?: SkeletonHelper;
  private mixer?: AnimationMixer;
  private clip?: AnimationClip;
  private request?: string;
  private source?: string;

  constructor(
    readonly number: number,
    private readonly view: Viewport,
  ) {
    this.label = el("button", { className: "stand-label", type: "button" }, String(number));
  }

  get bounds(): Box3 {
    return (this.figure?.bounds.clone() ?? new Box3()).translate(this.group.position);
  }

  /** Resolves to whether the figure is of another character than before, and not just redressed. */
  async follow(changing: Character): Promise<boolean> {
    const character = structuredClone(changing);
    const request = figureRequest(character);
    if (JSON.stringify(request) === this.request) {
      return false;
    }
    this.request = JSON.stringify(request);
    const source = character.wardrobe ?? character.skeleton;
    const fresh = source !== this.source || (this.figure?.bounds.isEmpty() ?? true);
    this.source = source;
    try {
      this.show(request && (await loadFigure(character, request)));
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
      if (fresh) {
        this.show(undefined);
      }
    }
    return fresh;
  }

  /** A clip that the figure lacks gives the rest pose. */
  pose(name: string, time: number): void {
    const clip = this.figure?.clips.find((known) => known.name === name);
    if (clip !== this.clip) {
      this.mixer?.stopAllAction();
      this.clip = clip;
    }
    if (clip && this.mixer) {
      this.mixer.clipAction(clip).play();
      this.mixer.setTime(clip.duration > 0 ? time % clip.duration : 0);
    }
  }

  remove(): void {
    this.show(undefined);
    this.group.removeFromParent();
    this.label.remove();
  }

  private show(figure: Figure | undefined): void {
    if (this.figure) {
      this.view.retire(this.figure.object);
    }
    this.bones?.removeFromParent().dispose();
    this.figure = figure;
    this.clip = undefined;
    this.mixer = figure && new AnimationMixer(figure.object);
    this.bones = figure?.glb && skeletonOverlay(figure.object);
    if (figure) {
      this.group.add(figure.object);
    }
  }
}
