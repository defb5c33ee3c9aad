"""Android's NAME.9.png, and the images that only have such a name."""

import numpy as np
import pytest
from atlas_helpers import assert_extracts_to, blob, frames, save

BLACK = (0, 0, 0, 255)


def patch(top=(3, 15), left=(2, 8), bottom=(0, 0), right=(0, 0), size=(20, 12)):
    """Each pair is the first marked pixel of the inner image, and the one after the last."""
    pixels = np.pad(blob(1, *size), ((1, 1), (1, 1), (0, 0)))
    sides = pixels[0], pixels[:, 0], pixels[-1], pixels[:, -1]
    for side, (start, end) in zip(sides, (top, left, bottom, right)):
        side[start + 1 : end + 1] = BLACK
    return pixels


def listed(sartor, name):
    return sartor.json("atlas", "list", "atlas.json", name)["sprites"][0]


def outlined():
    """A figure whose soft, black outline touches the top and the left."""
    pixels = patch((8, 12), (4, 8))
    pixels[0, [8, 13]] = pixels[[4, 9], 0] = (0, 0, 0, 90)
    return pixels


@pytest.mark.parametrize(
    "pixels",
    [
        blob(1),
        np.full((8, 8, 4), (200, 90, 20, 255), np.uint8),
        np.full((8, 8, 4), BLACK, np.uint8),
        np.full((8, 8, 4), 255, np.uint8),
        np.full((2, 1, 4), BLACK, np.uint8),
        patch((0, 0), (0, 0), (2, 9), (2, 9)),
        outlined(),
    ],
    ids=["clear rim", "opaque", "black", "white", "tiny", "standing", "outlined"],
)
def test_the_ninth_frame_of_a_walk_is_a_plain_image(sartor, tmp_path, pixels):
    art = {f"walk.{n}.png": save(tmp_path / f"art/walk.{n}.png", pixels) for n in (8, 9, 10)}
    sartor("pack", "art", "-o", "atlas.json")
    packed = frames(tmp_path / "atlas.json")
    assert packed["walk.9.png"] == packed["walk.8.png"]
    assert_extracts_to(sartor, "atlas.json", art)
    sartor("atlas", "export", "atlas.json", "--format", "pixi", "--no-extensions", "-o", "out")
    assert sorted(frames(tmp_path / "out/atlas.json")) == ["walk.10", "walk.8", "walk.9"]


def test_marks_that_are_not_quite_black_are_pointed_out(sartor, tmp_path):
    pixels = patch()
    pixels[(pixels == BLACK).all(-1)] = (2, 2, 2, 255)
    save(tmp_path / "art/panel.9.png", pixels)
    assert "pure black" in sartor.json("pack", "art", "-o", "atlas.json")["warnings"][0]


@pytest.mark.parametrize(
    "pixels, content",
    [
        (patch(bottom=(5, 19), right=(1, 9)), [5, 1, 1, 3]),
        (patch(bottom=(0, 20), right=(0, 12)), [0, 0, 0, 0]),
        (patch(bottom=(5, 19)), [5, 2, 1, 4]),
        (patch(), [3, 2, 5, 4]),
        (patch((0, 20), (0, 12), (5, 19), (1, 9)), [5, 1, 1, 3]),
        (patch((0, 20), (0, 12)), [0, 0, 0, 0]),
    ],
    ids=["both", "whole", "across", "none", "all stretches", "all stretches, none"],
)
def test_content_marks_last_through_edits_and_come_back(sartor, tmp_path, pixels, content):
    save(tmp_path / "art/panel.9.png", pixels)
    save(tmp_path / "other.png", blob(2))
    sartor("pack", "art", "-o", "atlas.json", "--shape", "tight")
    sartor("atlas", "add", "atlas.json", "other.png")
    sartor("atlas", "set", "atlas.json", "panel.9.png", "--pivot", "0,0")
    sartor("atlas", "remove", "atlas.json", "other.png")
    sprite = listed(sartor, "panel.9.png")
    assert sprite["content_borders"] == content
    assert sprite["trim"] == [0, 0, 20, 12] and not sprite["tight"]
    assert_extracts_to(sartor, "atlas.json", {"panel.9.png": pixels})


@pytest.mark.parametrize("scale, content", [(0.5, [2, 1, 3, 2]), (2, [8, 4, 12, 8])])
def test_content_marks_are_scaled(sartor, tmp_path, scale, content):
    save(tmp_path / "art/panel.9.png", patch(bottom=(4, 14), right=(2, 8)))
    sartor("pack", "art", "-o", "atlas.json", "--scale", scale)
    assert listed(sartor, "panel.9.png")["content_borders"] == content


def test_scaling_leaves_something_to_stretch(sartor, tmp_path):
    save(tmp_path / "art/dot.9.png", patch(*[(3, 4)] * 4, size=(7, 7)))
    sartor("pack", "art", "-o", "atlas.json", "--scale", 0.5)
    frame = frames(tmp_path / "atlas.json")["dot.9.png"]
    assert all(frame[box][side] == 1 for box in ("scale9Borders", "contentMarks") for side in "wh")


def test_new_marks_replace_all_the_old_ones(sartor, tmp_path):
    save(tmp_path / "art/panel.9.png", patch(bottom=(5, 19), right=(1, 9)))
    sartor("pack", "art", "-o", "atlas.json")
    save(tmp_path / "art/panel.9.png", patch((0, 20), (0, 12)))
    sartor("pack", "art", "-o", "atlas.json")
    sprite = listed(sartor, "panel.9.png")
    assert sprite["borders"] == sprite["content_borders"] == [0, 0, 0, 0]
