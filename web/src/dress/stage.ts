// The characters side by side in one viewport.

import { Box3, MathUtils, MOUSE, Plane, Raycaster, Vector2, Vector3 } from "three";
import { el } from "../ui/dom";
import { Viewport } from "../view/viewport";
import type { Cast } from "./cast";
import { Playback } from "./playback";
import { Stand } from "./stand";
import type { Shot } from "./types";

/** Between neighbours, as a share of their height. */
const GAP = 0.08;
/** How far the characters may grow, as a share of their height, before the view follows. */
const SLACK = 0.04;
/** Pixels that a pointer may slip in a click. */
const CLICK_SLOP = 4;
/** Pixels, of an exported picture's shorter side. */
const PICTURE_SIDE = 1024;

const short = (value: number): number => Number(value.toFixed(5)) + 0;

export class Stage {
  readonly view = new Viewport();
  readonly labels = el("div", "stand-labels");
  readonly playback: Playback;
  /** Gets a point of the current doll's canvas. */
  onDollClick?: (x: number, y: number) => unknown;
  private stands = new Map<number, Stand>();
  private flat?: boolean;
  /** What was last fitted into the view, and where that put the camera. */
  private readonly framed = { box: new Box3(), from: new Vector3() };

  constructor(private readonly cast: Cast) {
    const redraw = (): void => this.view.redraw();
    this.playback = new Playback((animation) => cast.view({ animation }), redraw);
    this.view.beforeDraw = (seconds) => this.beforeDraw(seconds);
    const pressed = new Vector2();
    this.view.canvas.onpointerdown = (event) => pressed.set(event.offsetX, event.offsetY);
    this.view.canvas.onclick = (event) => {
      const at = new Vector2(event.offsetX, event.offsetY);
      if (at.distanceTo(pressed) <= CLICK_SLOP) {
        this.click(at);
      }
    };
  }

  get current(): Stand | undefined {
    return this.stands.get(this.cast.current?.number ?? 0);
  }

  /** Brings every stand up to date with its character. */
  async follow(): Promise<void> {
    const before = this.stands;
    const characters = this.cast.shown;
    this.stands = new Map(characters.map(({ number }) => [number, this.standFor(number)]));
    const gone = [...before.values()].filter(({ number }) => !this.stands.has(number));
    gone.forEach((stand) => stand.remove());
    let reframe = gone.length > 0;
    for (const character of characters) {
      reframe = (await this.stands.get(character.number)?.follow(character)) || reframe;
      this.lineUp();
    }
    if (reframe || this.hasOutgrownView()) {
      this.frame();
    }
    this.showSettings();
  }

  showSettings(): void {
    this.playback.show(this.current?.figure?.clips ?? [], this.cast.state.animation);
  }

  /** Dolls alone are seen from the front, and dragging pans. */
  frame(): void {
    const stands = [...this.stands.values()];
    const flat = stands.every(({ figure }) => !figure?.glb);
    const { camera, orbit, ground } = this.view;
    if (flat !== this.flat) {
      this.flat = flat;
      camera.position.copy(orbit.target).add(new Vector3(flat ? 0 : 0.2, flat ? 0 : 0.16, 1));
      ground.visible = orbit.enableRotate = !flat;
      orbit.mouseButtons.LEFT = flat ? MOUSE.PAN : MOUSE.ROTATE;
    }
    this.view.frame(this.framed.box.copy(this.bounds()));
    this.framed.from.copy(camera.position);
  }

  /** The current character as it is on screen. An animation stops there. */
  takeShot(): Shot {
    const { camera, orbit } = this.view;
    const back = camera.position.clone().sub(orbit.target);
    const target = orbit.target.clone().sub(this.current?.group.position ?? new Vector3());
    const height = 2 * back.length() * Math.tan(MathUtils.degToRad(camera.fov / 2));
    const aspect = MathUtils.clamp(camera.aspect, 1 / 4, 4);
    return {
      size: Math.round(PICTURE_SIDE / Math.min(aspect, 1)),
      width: Math.round(PICTURE_SIDE * Math.max(aspect, 1)),
      yaw: short(MathUtils.radToDeg(Math.atan2(back.x, back.z))),
      pitch: short(MathUtils.radToDeg(Math.atan2(back.y, Math.hypot(back.x, back.z)))),
      fov: camera.fov,
      frame: [...target.toArray(), height].map(short),
      ...this.playback.freeze(),
    };
  }

  private bounds(): Box3 {
    return [...this.stands.values()].reduce((box, stand) => box.union(stand.bounds), new Box3());
  }

  /** A view that the user has chosen is left alone. */
  private hasOutgrownView(): boolean {
    const { box, from } = this.framed;
    const slack = SLACK * box.getSize(new Vector3()).y;
    const untouched = from.distanceTo(this.view.camera.position) < slack / 100;
    return untouched && !box.clone().expandByScalar(slack).containsBox(this.bounds());
  }

  private standFor(number: number): Stand {
    const stand = this.stands.get(number) ?? new Stand(number, this.view);
    if (!stand.group.parent) {
      stand.label.onclick = () => this.cast.view({ selected: number });
      this.labels.append(stand.label);
      this.view.scene.add(stand.group);
    }
    return stand;
  }

  /** The first stays where it is, so that a change of clothes does not move it. */
  private lineUp(): void {
    let edge: number | undefined;
    for (const { figure, group, bones } of this.stands.values()) {
      if (figure && !figure.bounds.isEmpty()) {
        const { min, max } = figure.bounds;
        group.position.x = edge === undefined ? 0 : edge - min.x;
        edge = group.position.x + max.x + GAP * (max.y - min.y);
      }
      if (bones) {
        this.view.scene.add(bones);
      }
    }
    this.view.redraw();
  }

  private beforeDraw(seconds: number): boolean {
    const playing = this.playback.advance(seconds);
    this.view.camera.updateMatrixWorld();
    for (const stand of this.stands.values()) {
      stand.pose(this.cast.state.animation, this.playback.time);
      if (stand.bones) {
        stand.bones.visible = this.cast.state.showBones;
      }
      this.placeLabel(stand);
    }
    return playing;
  }

  private placeLabel(stand: Stand): void {
    const { bounds, label } = stand;
    const top = bounds.getCenter(new Vector3()).setY(bounds.max.y).project(this.view.camera);
    label.hidden = this.stands.size < 2 || bounds.isEmpty() || top.z > 1;
    label.ariaPressed = String(stand === this.current);
    label.style.left = `${50 + 50 * top.x}%`;
    label.style.top = `${50 - 50 * top.y}%`;
  }

  private click({ x, y }: Vector2): void {
    const { canvas, camera } = this.view;
    const caster = new Raycaster();
    const at = new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight);
    caster.setFromCamera(at, camera);
    const { ray } = caster;
    const distance = ({ bounds }: Stand): number =>
      (!bounds.isEmpty() && ray.intersectBox(bounds, new Vector3())?.distanceTo(ray.origin)) ||
      Infinity;
    const [hit] = [...this.stands.values()]
      .filter((stand) => distance(stand) < Infinity)
      .sort((a, b) => distance(a) - distance(b));
    if (!hit?.figure) {
      return;
    }
    this.cast.view({ selected: hit.number });
    const point = ray.intersectPlane(new Plane(new Vector3(0, 0, 1)), new Vector3());
    if (!hit.figure.glb && point) {
      hit.figure.object.worldToLocal(point);
      this.onDollClick?.(point.x, point.y);
    }
  }
}
