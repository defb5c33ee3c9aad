"""Sources that show any slip in a format: noise, lopsided on its canvas, under awkward names."""

import atlas_helpers
import numpy as np
from PIL import Image

PANEL = "ui/panel.png"
BORDERS = {"left": 3, "top": 4, "right": 6, "bottom": 9}
PIVOTED = "set 0/piece0.png"
PIVOT = (0.25, 0.75)
AWKWARD = ["a \"b\" & <c>'.png", "#1;2 %3B.png", "帽子/ü é.png"]


def ell(seed, width, height, canvas):
    pixels = np.zeros((canvas[1], canvas[0], 4), np.uint8)
    noise = np.random.default_rng(seed).integers(40, 256, (height, width, 4), dtype=np.uint8)
    noise[: height // 2, width // 2 :] = 0
    pixels[2 : 2 + height, 5 : 5 + width] = noise
    return pixels


def save(folder, art):
    for name, pixels in art.items():
        atlas_helpers.save(folder / name, pixels)


def make_art(folder):
    names = [f"set {i % 2}/piece{i}.png" for i in range(9)] + AWKWARD
    sizes = [(41, 8 + i) if i % 3 else (9 + i, 38) for i in range(len(names))]
    art = {name: ell(i, *sizes[i], (52, 44)) for i, name in enumerate(names)}
    art.update({f"twin{i}.png": art[name] for i, name in enumerate(names[:2])})
    art["blank.png"] = np.zeros((6, 8, 4), np.uint8)
    art[PANEL] = np.random.default_rng(99).integers(40, 256, (20, 16, 4), dtype=np.uint8)
    art[PANEL][4:11] = art[PANEL][4:5]  # What stretches is even, so any filter gives one result.
    art[PANEL][:, 3:10] = art[PANEL][:, 3:4]
    save(folder, art)
    return art


def pack(sartor, *options, output="own/atlas.json"):
    """Packs the folder `art` onto several pages, with rotation, borders and a pivot."""
    sartor("pack", "art", "-o", output, "--max-size", 66, "--rotate", *options)
    sartor("atlas", "set", output, PANEL, "--border", ",".join(map(str, BORDERS.values())))
    sartor("atlas", "set", output, PIVOTED, "--pivot", ",".join(map(str, PIVOT)))
    return output


def export(sartor, name, *options, output="out", **run):
    return sartor.json(
        "atlas", "export", "own/atlas.json", "--format", name, "-o", output, *options, **run
    )


def read_image(path):
    return np.array(Image.open(path).convert("RGBA"))


def assert_same_art(found, art):
    assert sorted(found) == sorted(art)
    for name, pixels in art.items():
        assert np.array_equal(found[name] * (found[name][..., 3:] > 0), pixels), name


def rasterise(page, size, points, uvs, triangles):
    """Draws a mesh on a clear canvas. Points and UVs are in pixels, with y down."""
    canvas = np.zeros((size[1], size[0], 4), np.uint8)
    y, x = np.mgrid[: size[1], : size[0]]
    centres = np.stack([x + 0.5, y + 0.5, np.ones_like(x)], -1)
    points, uvs = np.reshape(points, (-1, 2)), np.reshape(uvs, (-1, 2))
    for triangle in np.reshape(triangles, (-1, 3)):
        corners = np.c_[points[triangle], np.ones(3)]
        if abs(np.linalg.det(corners)) > 1e-6:
            weights = centres @ np.linalg.inv(corners)
            inside = (weights > -1e-9).all(-1)
            u, v = (weights[inside] @ uvs[triangle]).astype(int).T
            canvas[inside] = page[v, u]
    return canvas


def paste(page, size, corner, box, clockwise=False):
    """Draws the page's `box`, whose size is the upright one, on a clear canvas."""
    x, y, width, height = map(int, box)
    if clockwise:
        part = np.rot90(page[y : y + width, x : x + height])
    else:
        part = page[y : y + height, x : x + width]
    canvas = np.zeros((int(size[1]), int(size[0]), 4), np.uint8)
    left, top = map(int, corner)
    canvas[top : top + height, left : left + width] = part
    return canvas
