"""Memory follows what is distinct and what is worn, and not how often a file is named or how large
the wardrobe is. Sanitisers would distort the peaks."""

import os
import subprocess

import numpy as np
import pytest
from dolls import pixels
from kits import Cards, png
from PIL import Image

pytestmark = pytest.mark.external

MIB = 1 << 20


@pytest.fixture
def peak(sartor, tmp_path):
    """The most mebibytes that a command holds."""

    def run(*words):
        # A child's peak counts the memory of whoever forked it, so a small program does that.
        timer = ["/usr/bin/time", "--format=%M", "--output=peak"]
        words = [*timer, sartor.path, *map(str, words), "--threads", "2"]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return int((tmp_path / "peak").read_text()) / 1024

    return run


def colour_of(item):
    return (5 * item, 250 - 5 * item, 7 * item % 256)


def put_texture(path, colour, side, size=0):
    """Zeros after the file's end make it large, and take no room on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png(colour, side))
    os.truncate(path, max(size, path.stat().st_size))


def put_shirts(folder, count, side, size=0):
    Cards().put(folder / "skeleton.glb")
    for item in range(count):
        put_texture(folder / "top" / f"{item}.png", colour_of(item), side, size)
        shirt = Cards().card("Shirt", material=f"Cloth{item}", texture=f"{item}.png")
        shirt.put(folder / "top" / f"{item}.gltf")


@pytest.mark.parametrize(
    "command, most",
    [
        ("init kit", 60),
        ("check kit", 60),
        ("dress kit --random 1 -o a.png", 100),
        ("dress kit --random 1 --atlas -o a.glb", 100),
        ("merge --skeleton kit/skeleton.glb --atlas -o a.glb", 100),
        ("publish kit -o site --thumbnail-size 16", 100),
    ],
)
def test_parts_that_name_one_texture_hold_one_copy(peak, tmp_path, command, most):
    Cards().put(tmp_path / "kit/skeleton.glb")
    put_texture(tmp_path / "kit/cloth.png", "red", 64, 2 * MIB)
    parts = [f"kit/slot{slot}/card.gltf" for slot in range(100)]
    for part in parts:
        Cards().card("Card", texture="../cloth.png").put(tmp_path / part)
    words = [f"--part={part}" for part in parts if command.startswith("merge")]
    assert peak(*command.split(), *words) < most


@pytest.mark.parametrize("side, size", [(2048, 0), (8, 6 * MIB)], ids=["pixels", "files"])
def test_a_sheet_of_models_keeps_only_some_textures(sartor, peak, tmp_path, side, size):
    put_shirts(tmp_path / "large", 50, side, size)
    put_shirts(tmp_path / "small", 50, 8)
    crowd = ["--random", 1, "--count", 70, "--size", 16]
    # All that the crowd wears would take 580 MiB decoded, or 220 MiB as files.
    assert peak("dress", "large", *crowd, "--sheet", "-o", "large.png") < (400 if side > 8 else 200)
    sartor("dress", "small", *crowd, "--sheet", "-o", "small.png")
    assert (pixels(tmp_path / "large.png") == pixels(tmp_path / "small.png")).all()


def test_a_name_is_found_in_a_model_that_was_dropped(sartor, tmp_path):
    put_shirts(tmp_path / "kit", 100, 8, 6 * MIB)
    crowd = ["dress", "kit", "--random", 1, "--size", 8, "--sheet", "-o", "a.png"]
    first = sartor.json(*crowd)["looks"][0]
    material = f"Cloth{first['wear']['top']}"
    sartor(*crowd, "--count", 200, "--tint", f"{material}=#ff0000")
    assert f'"{material}"' in sartor.error(*crowd, "--count", 200, "--tint", f"{material}x=#ff0000")


def test_a_sheet_of_dolls_keeps_only_some_layers(sartor, peak, tmp_path):
    for folder, side in ("large", 1024), ("small", 8):
        for item in range(200):
            put_texture(tmp_path / folder / "top" / f"{item}.png", colour_of(item % 50), side)
    crowd = ["--random", 1, "--count", 400]
    # All that the crowd wears would take 690 MiB.
    assert peak("dress", "large", *crowd, "--sheet", "-o", "large.png") < 500
    sartor("dress", "small", *crowd, "--sheet", "-o", "small.png")
    large, small = (Image.open(tmp_path / f"{name}.png") for name in ("large", "small"))
    assert np.array_equal(*(sheet.resize((20, 20), Image.NEAREST) for sheet in (large, small)))
