"""examples/dress_doll.c, which draws a look from a tight atlas."""

import subprocess

import numpy as np
import pytest

from dolls import ROOT, pixels, read_json

DOLL = ROOT / "samples" / "doll"


def item_in_the_middle(wear):
    for slot in reversed(read_json(DOLL / "wardrobe.json")["order"]):
        if wear.get(slot) and pixels(DOLL / slot / f"{wear[slot]}.png")[256, 192, 3]:
            return f"{slot}={wear[slot]}"


@pytest.mark.parametrize("max_size", [4096, 512])
def test_it_draws_what_dress_stacks(sartor, build, tmp_path, max_size):
    atlas, drawn, stacked = (tmp_path / name for name in ["a.json", "drawn.png", "stacked.png"])
    sartor("pack", DOLL, "--shape", "tight", "--effort", "fast", "--max-size", max_size,
           "-o", atlas)
    for seed in ["1", "2"]:
        command = [build / "examples" / "dress_doll", DOLL / "wardrobe.json", atlas, seed, drawn]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        [look] = sartor.json("dress", DOLL, "--random", seed, "-o", stacked)["looks"]
        # The example blends in floating point, as a GPU does.
        assert np.abs(pixels(drawn).astype(int) - pixels(stacked)).max() <= 1
        assert f"in the middle: {item_in_the_middle(look['wear'])}\n" in said
