"""A look that is saved again keeps what the wardrobe cannot use at the time."""

import itertools

import pytest
from dolls import draw, read_json, write_json
from kits import change_index, make_kit

STROKES = [{"brush": {"radius": 1, "color": "#ff0000"}, "dabs": [{"position": [0.5, 1, 0]}]}]


def save_again(sartor, wardrobe, *options):
    sartor("dress", wardrobe, "--look", "look.json", "--save-look", "look.json", *options)
    return read_json(sartor.folder / "look.json")


@pytest.fixture
def painted(sartor, tmp_path):
    make_kit(tmp_path / "kit")
    write_json(tmp_path / "s.json", {"version": 1, "strokes": STROKES})
    options = ["--wear", "top=long", "--tint", "top=#336699", "--morph", "Belly=0.5"]
    sartor("dress", "kit", *options, "--paint", "top=s.json", "--save-look", "look.json")
    look = read_json(tmp_path / "look.json")
    look["paint"][0]["artist"] = "team 2"
    return read_json(write_json(tmp_path / "look.json", {**look, "game": {"level": 3}}))


@pytest.mark.parametrize("away", ["kit/top/long.gltf", "kit/top", "kit/hands"])
def test_an_item_comes_back_with_its_tint_and_paint(sartor, tmp_path, painted, away):
    sartor("dress", "kit", "--look", "look.json", "-o", "before.glb")
    (tmp_path / away).rename(tmp_path / "away")
    assert save_again(sartor, "kit", "-o", "meanwhile.glb") == painted
    (tmp_path / "away").rename(tmp_path / away)
    sartor("dress", "kit", "--look", "look.json", "-o", "after.glb")
    assert (tmp_path / "after.glb").read_bytes() == (tmp_path / "before.glb").read_bytes()


def test_a_change_is_saved_beside_what_is_kept(sartor, tmp_path, painted):
    (tmp_path / "kit/top/long.gltf").unlink()
    look = save_again(sartor, "kit", "--wear", "hands=dagger", "--random", 1)
    assert look == {**painted, "wear": {**painted["wear"], "hands": "dagger"}}
    sartor("dress", "kit", "--look", "look.json", "--save-look", "copy.json")
    assert read_json(tmp_path / "copy.json") == look
    sartor("dress", "kit", "--look", "look.json", "--random", 1, "--save-look", "new.json")
    assert read_json(tmp_path / "new.json")["wear"]["top"] == "white"
    look = save_again(sartor, "kit", "--wear", "top=white")
    assert look["wear"]["top"] == "white" and look["paint"] == painted["paint"]


def test_washed_paint_stays_off(sartor, painted):
    assert "paint" not in save_again(sartor, "kit", "--paint", "top=")


def test_an_item_that_needs_the_missing_one_is_kept_too(sartor, tmp_path):
    kit = make_kit(tmp_path / "kit")
    rule = {"requires": ["sleeves"]}
    change_index(kit, lambda index: index["slots"]["top"]["items"].update(long={"tags": "sleeves"}))
    change_index(kit, lambda index: index["slots"]["hands"]["items"].update(dagger=rule))
    sartor("dress", "kit", "--wear", "top=long", "hands=dagger", "--save-look", "look.json")
    before = read_json(tmp_path / "look.json")
    (kit / "top/long.gltf").unlink()
    assert save_again(sartor, "kit") == before


def test_no_set_of_missing_files_changes_a_doll(sartor, tmp_path):
    worn = ["hat/cap", "marks/scar", "marks/blush", "body/plain"]
    doll = draw(tmp_path / "doll", *worn, "body/other", "zip/up")
    write_json(doll / "wardrobe.json", {"version": 1, "slots": {"marks": {"multiple": True}}})
    choices = ["hat=cap", "marks=scar,blush", "zip=up", "body=plain"]
    sartor("dress", "doll", "--wear", *choices, "--tint", "hat=#f00", "--save-look", "look.json")
    before = read_json(tmp_path / "look.json")
    for kept in itertools.product([True, False], repeat=len(worn)):
        draw(doll, *worn)
        for name in itertools.compress(worn, kept):
            (doll / f"{name}.png").unlink()
        assert save_again(sartor, "doll") == before, kept
