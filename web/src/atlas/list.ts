// The sprites by name, each with what saving would do to it. Only the rows in view exist.

import { folded } from "../core/words";
import { iconButton } from "../ui/controls";
import { el, fill } from "../ui/dom";
import { ICONS } from "../ui/icons";
import { keyed } from "../ui/redraw";
import { leaveAlone } from "./draft";
import type { Mark, Sprite } from "./packed";
import type { Session } from "./session";
import { boxOf, drawMesh, DRAWN } from "./triangles";

const ROW_HEIGHT = 36;
const THUMBNAIL = 60;

type Badge = Exclude<Mark, "same"> | "edit";
const BADGES: Record<Badge, [severity: string, meaning: string]> = {
  add: ["done", "Saving adds this sprite"],
  update: ["note", "Saving replaces this sprite's pixels"],
  delete: ["error", "Saving deletes this sprite"],
  edit: ["warning", "Its borders or pivot were changed"],
  damaged: ["error", "This image cannot be read, and is left out"],
};

const badgeClass = (badge: Badge): string => `atlas-badge ${BADGES[badge][0]}`;

const thumbnails = new WeakMap<Sprite, HTMLCanvasElement>();

function thumbnailOf(sprite: Sprite): HTMLCanvasElement {
  const canvas = el("canvas", { className: "thumbnail", width: THUMBNAIL, height: THUMBNAIL });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const { from, to } = boxOf(sprite.mesh, DRAWN);
  const scale = THUMBNAIL / Math.max(to[0] - from[0], to[1] - from[1], 1);
  context.setTransform(scale, 0, 0, scale, THUMBNAIL / 2, THUMBNAIL / 2);
  context.translate(-(from[0] + to[0]) / 2, -(from[1] + to[1]) / 2);
  context.imageSmoothingEnabled = scale < 2;
  drawMesh(context, sprite.mesh, sprite.image);
  thumbnails.set(sprite, canvas);
  return canvas;
}

export class SpriteList {
  readonly search = el("input", { type: "search", placeholder: "Search sprites ( / )" });
  readonly element: HTMLElement;
  private readonly filters = el("div", "row");
  private readonly rows = el("div", { role: "none" });
  private readonly scroller = el("div", "atlas-list", this.rows);
  private badges = new Map<string, Badge>();
  private filter?: Badge;
  /** Those that pass the search and the filter. */
  private names: string[] = [];

  constructor(
    private readonly session: Session,
    private readonly found: (names: Set<string> | undefined) => void,
    private readonly zoomToSelected: () => void,
  ) {
    this.element = el("div", "atlas-sprites", this.search, this.filters, this.scroller);
    const listbox = { role: "listbox", ariaLabel: "Sprites", ariaMultiSelectable: "true" };
    Object.assign(this.scroller, listbox, { tabIndex: 0 });
    this.search.oninput = () => this.sift();
    this.scroller.onscroll = () => this.showRows();
    new ResizeObserver(() => this.showRows()).observe(this.scroller);
    session.on(["packed"], () => this.sift());
    session.on(["selection"], () => this.reveal());
  }

  selectAll = (): void => this.session.select(this.names);

  /** With `extend`, the selection grows that way, or shrinks back. */
  step(by: number, extend = false): void {
    const { selected } = this.session;
    const next = this.names[this.names.indexOf(selected.at(-1) ?? "") + by];
    if (next) {
      const shrinks = next === selected.at(-2);
      const others = extend ? selected.slice(0, shrinks ? -1 : undefined) : [];
      this.session.select([...others.filter((name) => name !== next), next]);
    }
  }

  private sift(): void {
    const { packed, draft } = this.session;
    this.badges = new Map(
      draft.edits.flatMap(({ name }) => (packed?.sprites.has(name) ? [[name, "edit"]] : [])),
    );
    packed?.marks.forEach((mark, name) => mark !== "same" && this.badges.set(name, mark));
    this.showFilters();
    const words = folded(this.search.value)
      .split(/[\s*]+/)
      .filter(Boolean);
    const all = new Set([...(packed?.sprites.keys() ?? []), ...this.badges.keys()]);
    this.names = [...all]
      .filter((name) => words.every((word) => folded(name).includes(word)))
      .filter((name) => !this.filter || this.badges.get(name) === this.filter)
      .sort(new Intl.Collator("en", { numeric: true }).compare);
    this.found(this.names.length < all.size ? new Set(this.names) : undefined);
    this.showRows();
  }

  private showFilters(): void {
    const counts = new Map<Badge, number>();
    this.badges.forEach((badge) => counts.set(badge, (counts.get(badge) ?? 0) + 1));
    this.filter = this.filter && counts.has(this.filter) ? this.filter : undefined;
    const present = (Object.keys(BADGES) as Badge[]).filter((badge) => counts.has(badge));
    const chips = present.map((badge) => {
      const onclick = (): void => {
        this.filter = this.filter === badge ? undefined : badge;
        this.sift();
      };
      const look = { className: badgeClass(badge), title: "Show only these" };
      const ariaPressed = String(this.filter === badge);
      return el("button", { ...look, ariaPressed, onclick }, `${counts.get(badge)} ${badge}`);
    });
    fill(this.filters, ...chips);
    this.filters.hidden = counts.size === 0;
  }

  private reveal(): void {
    const top = this.names.indexOf(this.session.selected.at(-1) ?? "") * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.scroller;
    if (top >= 0) {
      this.scroller.scrollTop = Math.min(Math.max(scrollTop, top + ROW_HEIGHT - clientHeight), top);
    }
    this.showRows();
  }

  private showRows(): void {
    this.rows.style.height = `${this.names.length * ROW_HEIGHT}px`;
    this.rows.style.paddingTop = "0"; // Or it would prop up a list that has shrunk.
    const first = Math.floor(this.scroller.scrollTop / ROW_HEIGHT);
    const names = this.names.slice(first, first + this.scroller.clientHeight / ROW_HEIGHT + 2);
    const selected = new Set(this.session.selected);
    const nothing =
      this.names.length === 0 &&
      this.search.value &&
      el("p", "muted", "No sprite has that in its name.");
    this.rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    fill(this.rows, ...names.map((name) => this.row(name, selected.has(name))), nothing);
  }

  private row(name: string, selected: boolean): HTMLElement {
    const { session } = this;
    const sprite = session.packed?.sprites.get(name);
    const badge = this.badges.get(name);
    const action =
      badge === "delete" || badge === "update"
        ? iconButton(ICONS.undo, "Leave it as it is saved", () =>
            session.change((draft) => leaveAlone(draft, [name])),
          )
        : iconButton(ICONS.trash, "Delete", () => session.markDeleted([name]));
    const onclick = (event: MouseEvent): unknown =>
      (event.target as Element).closest("button") ?? this.choose(name, event);
    const row = el(
      "div",
      { role: "option", title: name, ariaSelected: String(selected), onclick },
      sprite ? (thumbnails.get(sprite) ?? thumbnailOf(sprite)) : el("span", "thumbnail"),
      el(badge === "delete" ? "s" : "span", "label one-line", el("bdi", {}, name)),
      badge && el("span", { className: badgeClass(badge), title: BADGES[badge][1] }, badge),
      action,
    );
    return keyed(name, row);
  }

  private choose(name: string, event: MouseEvent): void {
    const anchor = this.names.indexOf(this.session.selected[0]);
    const index = this.names.indexOf(name);
    if (event.shiftKey && anchor >= 0) {
      const range = this.names.slice(Math.min(anchor, index), Math.max(anchor, index) + 1);
      this.session.select(anchor < index ? range : range.reverse());
    } else {
      this.session.pick(name, event.ctrlKey || event.metaKey);
    }
    if (event.detail === 2) {
      this.zoomToSelected();
    }
  }
}
