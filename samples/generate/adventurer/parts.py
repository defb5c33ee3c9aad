"""What an item is made of, and its textures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL import Image, ImageColor
from scipy.ndimage import map_coordinates

from .rig import Clip, Rig, Skin, other_side
from .surface import Floats, mirror

TEXTURE_SIZE = 256
GUTTER = 5 / TEXTURE_SIZE

# A colour, and the mask of where it lies, given x, y and z.
Mark = tuple[str, Callable[[Floats, Floats, Floats], Any]]


@dataclass(frozen=True)
class Material:
    """With marks it gets a texture; without, its colour is a factor that a tint can replace."""

    name: str
    color: str
    marks: tuple[Mark, ...] = ()
    roughness: float = 0.85
    metal: float = 0


@dataclass(frozen=True)
class Piece:
    grid: Floats
    material: Material
    skin: Skin | None = None
    morphs: dict[str, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Item:
    pieces: list[Piece]
    own_bones: Rig = field(default_factory=dict)
    clips: dict[str, Clip] = field(default_factory=dict)


def pair(left: Piece) -> list[Piece]:
    def skin(points: Floats) -> dict[str, Floats]:
        weights = left.skin(points * (-1, 1, 1)) if left.skin else {}
        return {other_side(name): share for name, share in weights.items()}

    morphs = {name: mirror(grid) for name, grid in left.morphs.items()}
    return [left, replace(left, grid=mirror(left.grid), skin=skin, morphs=morphs)]


def band_edges(pieces: Sequence[Piece]) -> Floats:
    """The pieces of a material lie in bands of its texture, each as high as its size deserves."""
    sizes = [float(np.linalg.norm(np.ptp(piece.grid, axis=(0, 1)))) ** 2 + 0.03 for piece in pieces]
    return np.cumsum([0, *sizes]) / sum(sizes)


def uvs_of(grid: Floats, top: float, bottom: float) -> Floats:
    u = np.linspace(GUTTER, 1 - GUTTER, grid.shape[1])
    v = np.linspace(bottom - GUTTER, top + GUTTER, grid.shape[0])
    return np.reshape(np.dstack(np.meshgrid(u, v)), (-1, 2))


def draw_texture(material: Material, pieces: Sequence[Piece]) -> Image.Image:
    size = 3 * TEXTURE_SIZE
    centres = (np.arange(size) + 0.5) / size
    pixels = np.full((size, size, 3), ImageColor.getrgb(material.color), np.uint8)
    edges = band_edges(pieces)
    for piece, top, bottom in zip(pieces, edges, edges[1:]):
        inside = (centres >= top) & (centres < bottom)
        rows = np.interp(centres[inside], (top + GUTTER, bottom - GUTTER), (len(piece.grid) - 1, 0))
        columns = np.interp(centres, (GUTTER, 1 - GUTTER), (0, piece.grid.shape[1] - 1))
        places = np.meshgrid(rows, columns, indexing="ij")
        x, y, z = (map_coordinates(piece.grid[..., i], places, order=1) for i in range(3))
        for color, where in material.marks:
            pixels[inside] = np.where(
                np.expand_dims(where(x, y, z), -1), ImageColor.getrgb(color), pixels[inside]
            )
    return Image.fromarray(pixels).reduce(3)
