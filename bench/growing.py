"""Seeded inputs of any size, for the suite that measures how costs grow."""

import json
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def draw(path: Path, seed: int, side: int) -> None:
    """A shaded ellipse on a clear canvas."""
    random = np.random.default_rng(seed)
    y, x = np.meshgrid(np.linspace(-1, 1, side), np.linspace(-1, 1, side))
    wide, tall = random.uniform(0.3, 1, 2)
    reach = (x / wide) ** 2 + (y / tall) ** 2
    pixels = np.zeros((side, side, 4), np.uint8)
    pixels[..., :3] = np.minimum(reach, 1)[..., None] * random.integers(1, 256, 3)
    pixels[..., 3] = 255 * (reach < 1)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, compress_level=1)


def doll(folder: Path, slots: int, items: int, side: int) -> None:
    for number in range(slots * items):
        draw(folder / f"slot{number % slots}" / f"item{number // slots}.png", number, side)


class Weave(NamedTuple):
    """How a tube is divided. With no `rows`, its triangles keep their shape however short it is."""

    rows: int = 0
    twist: float = 0  # Turns from its bottom to its top.


class Figure:
    """A tree of bones, in tubes that follow it."""

    def __init__(self, bones: int) -> None:
        self.bones, self.data = bones, bytearray()
        nodes: list[dict[str, Any]] = [{"name": f"Bone{i}"} for i in range(bones)]
        for i in range(1, bones):
            nodes[(i - 1) // 2].setdefault("children", []).append(i)
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "nodes": nodes}
        self.json["scenes"] = [{"nodes": [0]}]
        self.json["skins"] = [{"joints": list(range(bones))}]

    def add(self, kind: str, item: object) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, rows: ArrayLike, kind: str = "float32") -> int:
        values = np.asarray(rows, kind)
        values = values.reshape(len(values), -1)
        view = self.view(values.tobytes())
        layout = {"bufferView": view, "count": len(values), "type": TYPES[values.shape[1]]}
        return self.add("accessors", layout | {"componentType": COMPONENTS[kind]})

    def embed(self, texture: Path) -> dict[str, object]:
        return {"bufferView": self.view(texture.read_bytes()), "mimeType": "image/png"}

    def material(self, image: dict[str, object]) -> int:
        base = {"index": self.add("textures", {"source": self.add("images", image)})}
        return self.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": base}})

    def tube(self, slot: int, slots: int, triangles: int, material: int, weave: Weave) -> None:
        """The slots share a height of one metre. Each odd one covers the one before it."""
        rows = weave.rows or max(round((triangles / slots) ** 0.5), 1)
        columns = round(triangles / 2 / rows)
        u, v = np.mgrid[0 : columns + 1, 0 : rows + 1].reshape(2, -1) / [[columns], [rows]]
        radius, height = 0.2 + slot % 2 / 200, (slot // 2 + v) / (slots // 2)
        joints = np.outer(height * (self.bones - 1), [1, 0, 0, 0])
        angle = 2 * np.pi * (u + weave.twist * v)
        out = np.c_[np.sin(angle), 0 * u, np.cos(angle)]
        corners = np.arange(len(u)).reshape(columns + 1, -1)[:-1, :-1].ravel()
        indices = np.add.outer(corners, [0, rows + 1, 1, 1, rows + 1, rows + 2]).ravel()
        attributes = {
            "POSITION": self.accessor(radius * out + np.outer(height, [0, 1, 0])),
            "NORMAL": self.accessor(out),
            "TEXCOORD_0": self.accessor(np.c_[u, v]),
            "JOINTS_0": self.accessor(joints, "uint16"),
            "WEIGHTS_0": self.accessor(np.outer(1 + 0 * v, [1, 0, 0, 0])),
        }
        primitive: dict[str, object] = {"attributes": attributes, "material": material}
        primitive["indices"] = self.accessor(indices, "uint32")
        mesh = self.add("meshes", {"primitives": [primitive]})
        node = self.add("nodes", {"name": f"Slot{slot}", "mesh": mesh, "skin": 0})
        self.json["scenes"][0]["nodes"].append(node)

    def clip(self, name: str) -> None:
        turns = self.accessor([[0.0, 0, 0, 1], [0.1, 0, 0, 0.995]] * 15)
        sampler = {"input": self.accessor(np.arange(30) / 30), "output": turns}
        targets = [{"node": bone, "path": "rotation"} for bone in range(self.bones)]
        channels = [{"sampler": i, "target": target} for i, target in enumerate(targets)]
        samplers = [sampler] * self.bones
        self.add("animations", {"name": name, "samplers": samplers, "channels": channels})

    def save(self, path: Path) -> None:
        buffers = {"buffers": [{"byteLength": len(self.data)}]} if self.data else {}
        text = json.dumps({**self.json, **buffers}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def kit(
    folder: Path,
    *,
    slots: int = 2,
    items: int = 1,
    triangles: int = 2000,
    bones: int = 60,
    clips: int = 2,
    side: int = 64,
    weave: Weave = Weave(),
) -> None:
    """A wardrobe in `kit`, and one item of each slot in `whole.glb`."""
    whole, skeleton = Figure(bones), Figure(bones)
    for number in range(clips):
        whole.clip(f"Clip{number}")
        skeleton.clip(f"Clip{number}")
    for number in range(slots * items):
        item, slot = divmod(number, slots)
        draw(folder / "texture.png", number, side)
        part = Figure(bones)
        for figure in (part, whole) if item == 0 else (part,):
            material = figure.material(figure.embed(folder / "texture.png"))
            figure.tube(slot, slots, triangles, material, weave)
        part.save(folder / "kit" / f"slot{slot}" / f"item{item}.glb")
    whole.save(folder / "whole.glb")
    skeleton.save(folder / "kit" / "skeleton.glb")


def one_texture(folder: Path, slots: int, side: int) -> None:
    """As `kit`, but each part, and each of the images in `whole.glb`, names one file of noise."""
    whole = Figure(2)
    for slot in range(slots):
        part = Figure(2)
        for figure, uri in (part, "../noise.png"), (whole, "kit/noise.png"):
            figure.tube(slot, slots, 32, figure.material({"uri": uri}), Weave())
        part.save(folder / "kit" / f"slot{slot}" / "item0.glb")
    whole.save(folder / "whole.glb")
    Figure(2).save(folder / "kit" / "skeleton.glb")
    noise = np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8)
    Image.fromarray(noise).save(folder / "kit" / "noise.png", compress_level=1)


def strokes(path: Path, count: int, dabs: int) -> None:
    """Arcs around the first tube."""
    random = np.random.default_rng(0)

    def arc(start: float, height: float) -> list[dict[str, list[float]]]:
        angles = start + np.arange(dabs) / 40
        return [{"position": [0.2 * np.sin(a), height, 0.2 * np.cos(a)]} for a in angles]

    brush = {"radius": 0.02, "color": "#ff8800"}
    arcs = [arc(7 * random.random(), random.random()) for _ in range(count)]
    path.write_text(json.dumps({"strokes": [{"brush": brush, "dabs": dabs} for dabs in arcs]}))
