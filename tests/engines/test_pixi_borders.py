"""PixiJS takes a sprite's borders in UI units."""

import pytest
import wares
from atlas_helpers import frames
from PIL import Image
from runners import in_browser, picture_at
from test_engines import BACKGROUND, STRETCHED, difference, stretch
from wares import BORDERS, PANEL


@pytest.mark.external
def test_pixi_slices_a_coarse_sprite_at_its_borders(sartor, tmp_path):
    panel = wares.make_art(tmp_path / "art")[PANEL]
    wares.pack(sartor, "--pixel-size", 2)
    wares.export(sartor, "pixi")
    doubled = stretch(panel, STRETCHED).repeat(2, 0).repeat(2, 1)
    expected = Image.new("RGBA", doubled.shape[1::-1], BACKGROUND)
    expected.alpha_composite(Image.fromarray(doubled))
    item = {"name": PANEL, "x": 0, "y": 0, "size": expected.size}
    scene = {"atlas": "/out/atlas.json", "background": BACKGROUND, "items": [item]}
    scene.update(width=expected.width, height=expected.height)
    (url,) = in_browser("pixi", [scene], tmp_path)
    assert difference(picture_at(url), expected) <= 2


def test_sartor_reads_such_borders_back_in_texels(sartor, tmp_path):
    wares.make_art(tmp_path / "art")
    wares.pack(sartor, "--pixel-size", 0.5)
    wares.export(sartor, "pixi")
    assert frames(tmp_path / "out/atlas.json")[PANEL]["borders"]["left"] == 1.5
    (sprite,) = sartor.json("atlas", "list", "out/atlas.json", PANEL)["sprites"]
    assert sprite["borders"] == list(BORDERS.values())


def test_packing_for_pixi_gives_the_borders_of_an_export_and_edits_keep_them(sartor, tmp_path):
    wares.make_art(tmp_path / "art")
    wares.pack(sartor, "--pixel-size", 2)
    wares.export(sartor, "pixi")
    wares.pack(sartor, "--pixel-size", 2, "--format", "pixi", output="packed/atlas.json")
    doubled = {side: 2 * texels for side, texels in BORDERS.items()}
    for folder in "out", "packed":
        assert frames(tmp_path / folder / "atlas.json")[PANEL]["borders"] == doubled
    sartor("pack", "art", "--pixel-size", 2, "--format", "pixi", "-o", "packed/atlas.json")
    assert frames(tmp_path / "packed/atlas.json")[PANEL]["borders"] == doubled
    assert frames(tmp_path / "own/atlas.json")[PANEL]["borders"] == BORDERS
