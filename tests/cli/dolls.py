"""Small dolls of noise, and what Pillow makes of them."""

import functools
import json
import zlib
from pathlib import Path

import jsonschema
import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
SIZE = (37, 21)


def draw(folder, *names, size=SIZE):
    """Gives each SLOT/ITEM pixels of its own, with every kind of alpha."""
    for name in names:
        random = np.random.default_rng(zlib.crc32(name.encode()))
        values = random.integers(0, 256, (size[1], size[0], 4), dtype=np.uint8)
        values[random.random(values.shape[:2]) < 0.3, 3] = 0
        values[random.random(values.shape[:2]) < 0.2, 3] = 255
        path = folder / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(values).save(path)
    return folder


def pixels(path):
    return np.array(Image.open(path).convert("RGBA"))


def stack(folder, *names):
    layers = [Image.open(folder / f"{name}.png").convert("RGBA") for name in names]
    blank = Image.new("RGBA", layers[0].size)
    return np.array(functools.reduce(Image.alpha_composite, layers, blank))


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(path, value):
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def assert_follows(value, schema):
    jsonschema.validate(value, read_json(ROOT / "docs" / "schemas" / f"{schema}.schema.json"))
