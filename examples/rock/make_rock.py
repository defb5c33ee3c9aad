"""Writes rock.gltf, rock.png and ground.png into a folder. usage: make_rock.py FOLDER"""

import base64
import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float64]
STEPS = 24  # Quads along a side of the cube that the rock is carved from.


def cube_side(side: int) -> tuple[Floats, Floats]:
    """The corners of one side's triangles, and their UVs in an island of its own."""
    quad = np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]])
    cells = np.indices((STEPS, STEPS)).reshape(2, -1, 1).transpose(1, 2, 0)
    flat = (cells + quad).reshape(-1, 2) / STEPS
    sign = 1 if side < 3 else -1
    points = np.column_stack([flat * 2 - 1, np.ones(len(flat))]) * (sign, 1, sign)
    return np.roll(points, side, axis=1), (flat * 0.9 + 0.05 + (side % 3, side // 3)) / (3, 2)


def carve(points: Floats) -> Floats:
    """Moves points of the cube onto a ball that planes have cut, and sinks it into the ground."""
    random = np.random.default_rng(4)
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    planes = random.normal(size=(26, 3))
    planes /= np.linalg.norm(planes, axis=1, keepdims=True) * random.uniform(0.7, 1, (26, 1))
    depth = np.maximum(directions @ planes.T, 0)
    distance = (1 + (depth**16).sum(axis=1, keepdims=True)) ** (-1 / 16)
    return np.asarray(directions * distance * (1.25, 1, 1) + (0, 0.3, 0))


def make_mesh() -> tuple[Floats, Floats, Floats]:
    """Positions, normals and UVs, three of each for a triangle."""
    points, uvs = (np.concatenate(part) for part in zip(*map(cube_side, range(6))))
    positions = carve(points)
    a, b, c = positions.reshape(-1, 3, 3).transpose(1, 0, 2)
    vertex = np.unique(points.round(6), axis=0, return_inverse=True)[1]
    normals = np.zeros_like(positions)
    np.add.at(normals, vertex, np.cross(b - a, c - a).repeat(3, axis=0))
    return positions, normals[vertex] / np.linalg.norm(normals[vertex], axis=1, keepdims=True), uvs


def make_texture(dark: list[int], light: list[int], roughness: float) -> Image.Image:
    """Noise between two colours, which tiles."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(512, 1 / 512)] * 2)) + 8
    white = np.random.default_rng(1).normal(size=(512, 512))
    noise = np.fft.ifft2(np.fft.fft2(white) / frequency ** (2 - roughness)).real
    share = np.clip(0.5 + noise / noise.std() / 5, 0, 1)[..., None]
    return Image.fromarray((share * light + (1 - share) * dark).astype(np.uint8))


def make_gltf() -> dict[str, object]:
    positions, normals, uvs = (array.astype("<f4") for array in make_mesh())
    data = positions.tobytes() + normals.tobytes() + uvs.tobytes()
    common = dict[str, object](bufferView=0, componentType=5126, count=len(positions))
    low, high = positions.min(axis=0).tolist(), positions.max(axis=0).tolist()
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
    surface = {"baseColorTexture": {"index": 0}, "metallicFactor": 0}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Rock", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
        "materials": [{"name": "Rock", "pbrMetallicRoughness": surface}],
        "textures": [{"source": 0}],
        "images": [{"uri": "rock.png"}],
        "accessors": [
            dict(common, type="VEC3", min=low, max=high),
            dict(common, type="VEC3", byteOffset=positions.nbytes),
            dict(common, type="VEC2", bufferView=1),
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 2 * positions.nbytes, "byteStride": 12},
            {"buffer": 0, "byteLength": uvs.nbytes, "byteOffset": 2 * positions.nbytes},
        ],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "rock.gltf").write_text(json.dumps(make_gltf()))
    make_texture([105, 103, 108], [185, 180, 175], 0.9).save(folder / "rock.png")
    make_texture([52, 84, 34], [132, 160, 66], 1.2).save(folder / "ground.png")
