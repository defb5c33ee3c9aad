// A character from loose files: a skeleton, parts, and attachments on its bones.

import { stemOf } from "../core/folder";
import {
  button,
  field,
  group,
  iconButton,
  nameLabel,
  notice,
  numberInput,
  segments,
  select,
} from "../ui/controls";
import { el, type Child } from "../ui/dom";
import { ICONS } from "../ui/icons";
import { row, section } from "../ui/layout";
import { toast } from "../ui/toast";
import type { Cast } from "./cast";
import { boneTree, choose } from "./choosers";
import { looseItems } from "./figure";
import { Gizmo, type GizmoMode } from "./gizmo";
import { Region } from "./region";
import { inspectModel, modelPaths } from "./sources";
import type { Stage } from "./stage";
import type { Attachment, Character, Part, Xyz } from "./types";

type List = "parts" | "attachments";

const ANY = { min: -1e6, max: 1e6, step: 0.0001 };

export class LoosePanel {
  private readonly region = new Region();
  readonly element = this.region.element;
  private readonly gizmo: Gizmo;
  /** The attachment that has the gizmo. */
  private active = -1;
  private mode: GizmoMode = "translate";

  constructor(
    private readonly cast: Cast,
    private readonly stage: Stage,
  ) {
    this.gizmo = new Gizmo(stage.view, (placement) => this.place(this.active, placement));
  }

  show(character: Character | undefined): void {
    const stand = this.stage.current;
    const attachment = character?.attachments[this.active];
    void this.gizmo.show(stand?.figure?.object, attachment, this.mode);
    if (!character) {
      return;
    }
    const problems = stand?.figure?.problems ?? [];
    const items = looseItems(character);
    const faults = (owner: Part): string[] =>
      problems.filter(({ item }) => items[item]?.owner === owner).map(({ message }) => message);
    const { parts, attachments } = character;
    const shown = [character, modelPaths(), problems, stand?.error, this.active];
    this.region.show(shown, () => [
      this.skeleton(character, stand?.error),
      section(
        "Parts",
        ...parts.map((part, i) => this.card("parts", part, i, notice(faults(part)))),
        button("Add parts", () => this.addFiles("parts"), { icon: ICONS.plus }),
      ),
      section(
        "Attachments",
        ...attachments.map((one, i) =>
          this.card("attachments", one, i, ...this.mounting(one, i, faults(one))),
        ),
        button("Add attachments", () => this.addFiles("attachments"), { icon: ICONS.plus }),
      ),
    ]);
  }

  /** A whole character is worn at once, if nothing else is. */
  async setSkeleton(file: string): Promise<void> {
    const facts = file ? await inspectModel(file).catch(() => undefined) : undefined;
    this.cast.edit((character) => {
      const others = character.parts.filter((part) => part.file !== character.skeleton);
      character.skeleton = file;
      if (others.length === 0) {
        character.parts = facts?.meshes.length ? [{ file, meshes: [] }] : [];
      }
    });
  }

  add(list: List, files: string[]): void {
    this.cast.edit(({ parts, attachments }) => {
      for (const file of files) {
        if (list === "parts") {
          parts.push({ file, meshes: [] });
        } else {
          const placement = { offset: [0, 0, 0] as Xyz, rotate: [0, 0, 0] as Xyz, scale: 1 };
          this.active = attachments.push({ file, meshes: [], mounts: [], ...placement }) - 1;
        }
      }
    });
  }

  private async addFiles(list: List): Promise<void> {
    const choices = modelPaths().map((name) => ({ name }));
    this.add(list, (await choose(`Add ${list}`, choices)) ?? []);
  }

  private skeleton({ skeleton }: Character, error: string | undefined): Child {
    const files = [...new Set([...modelPaths(), skeleton])].filter(Boolean);
    const list = select([["", "Choose…"], ...files], skeleton, (file) => this.setSkeleton(file));
    list.ariaLabel = "Skeleton";
    const missing = "There is no skeleton yet. Choose a rig, or a whole character.";
    return section("Skeleton", list, skeleton ? notice(error) : notice(missing, "warning"));
  }

  private card(list: List, { file, meshes }: Part, index: number, ...more: Child[]): Child {
    const remove = iconButton(ICONS.close, `Remove ${stemOf(file)}`, () => {
      this.active = -1;
      this.cast.edit((character) => character[list].splice(index, 1));
    });
    const chooseMeshes = async (): Promise<void> => {
      const all = (await inspectModel(file)).meshes;
      const ticked = meshes.length > 0 ? meshes : all;
      const choices = all.map((name) => ({ name }));
      const chosen = await choose(`Meshes of ${stemOf(file)}`, choices, { ticked });
      // In a character, no meshes stands for all of them.
      if (chosen?.length === 0) {
        toast("Tick at least one mesh, or remove the file.", "warning");
      } else if (chosen) {
        const some = chosen.length === all.length ? [] : chosen;
        this.cast.edit((character) =>
          Object.assign(character[list][index] ?? {}, { meshes: some }),
        );
      }
    };
    const count = meshes.length === 1 ? "1 mesh" : `${meshes.length || "All"} meshes`;
    const name = Object.assign(nameLabel(stemOf(file)), { title: file });
    const head = el("div", "card-head", name, button(count, chooseMeshes), remove);
    return el("div", "card", head, ...more);
  }

  private mounting(attachment: Attachment, index: number, faults: string[]): Child[] {
    const { mounts, scale } = attachment;
    const chooseBones = async (): Promise<void> => {
      const skeleton = this.cast.current?.skeleton;
      const tree = skeleton ? boneTree(await inspectModel(skeleton)) : [];
      const chosen = await choose("Mount on these bones", tree, { ticked: mounts });
      this.place(index, { mounts: chosen ?? mounts });
    };
    const bones = button(mounts.join(", ") || "Choose bones…", chooseBones);
    bones.classList.add("bones");
    bones.disabled = !this.cast.current?.skeleton;
    const unmounted = "It has no bone yet. Choose one or more, and each carries a copy.";
    if (mounts.length === 0) {
      return [bones, notice(unmounted, "warning")];
    }
    const modes = [
      ["", "No gizmo"],
      ["translate", "Move"],
      ["rotate", "Turn"],
    ] as const;
    const gizmo = segments(modes, index === this.active ? this.mode : "", (mode) => {
      this.active = mode ? index : -1;
      this.mode = mode || this.mode;
      this.cast.view({});
    });
    const size = numberInput(scale, { ...ANY, min: ANY.step }, (to) =>
      this.place(index, { scale: to }),
    );
    return [
      bones,
      notice(faults),
      gizmo,
      this.triple("Offset", attachment.offset, (offset) => this.place(index, { offset })),
      this.triple("Rotate", attachment.rotate, (rotate) => this.place(index, { rotate })),
      field("Scale", size),
    ];
  }

  private triple(label: string, values: Xyz, change: (values: Xyz) => void): Child {
    const typed = (): Xyz => inputs.map((input) => input.valueAsNumber) as Xyz;
    const inputs = values.map((value, axis): HTMLInputElement => {
      const input = numberInput(value, ANY, () => change(typed()));
      input.ariaLabel = `${label} ${"XYZ"[axis]}`;
      return input;
    });
    return group(label, row(...inputs));
  }

  private place(index: number, change: Partial<Attachment>): void {
    this.cast.edit(({ attachments }) => Object.assign(attachments[index] ?? {}, change));
  }
}
