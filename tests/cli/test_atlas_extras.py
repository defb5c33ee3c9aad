"""Animations, Aseprite's tags and other tools' fields last through all that rewrites an atlas."""

import json
import random
import shutil

import jsonschema
import numpy as np
import pytest
from atlas_helpers import blob, frames, read_pages, save, snapshot
from sheets import NAMES, aseprite, make_sheet, played, tag

ATLAS = "hero.json"
ODD = {"text": 'é "😀"\n', "numbers": [0.1, 1 / 3, 1e-300, 2**62, -1.0], "rest": [None, True, {}]}
EDITS = {
    "add": ["atlas", "add", ATLAS, "more"],
    "add in place": ["atlas", "add", ATLAS, "more", "--keep-layout"],
    "replace": ["atlas", "add", ATLAS, f"art/{NAMES[1]}"],
    "remove": ["atlas", "remove", ATLAS, NAMES[-1]],
    "pivot": ["atlas", "set", ATLAS, "*", "--pivot", "0,1"],
    "border": ["atlas", "set", ATLAS, NAMES[0], "--border", "1,1,1,1"],
    "pixel size": ["atlas", "set", ATLAS, "--pixel-size", "2"],
    "pack": ["pack", "art", "more", "-o", ATLAS, "--shape", "tight", "--scale", "0.5"],
}


def read(sartor, name=ATLAS):
    return json.loads((sartor.folder / name).read_text())


def adopt(sartor):
    """Makes the sheet Sartor's own, so that `pack` may replace it."""
    sartor("atlas", "set", ATLAS, "--pixel-size", 1)


@pytest.mark.parametrize("edit", EDITS)
def test_every_edit_keeps_the_fields_of_the_file_its_meta_and_its_frames(sartor, root, edit):
    top = {"animations": {"walk": NAMES[2::-1] + NAMES[:1]}, "custom": ODD}
    meta = {"frameTags": [tag("run", 1, 10, color="#ff0000ff")], "author": ODD, "smartupdate": "$"}
    before = make_sheet(sartor.folder, top, meta, lambda i: {"duration": 10 + i, "hit": ODD})
    save(sartor.folder / "more/a hat.png", blob(40))
    if edit == "pack":
        adopt(sartor)
    sartor(*EDITS[edit])
    after = read(sartor)
    assert {key: after[key] for key in top} == top
    assert after["meta"]["author"] == ODD and "smartupdate" not in after["meta"]
    assert after["meta"]["frameTags"] == meta["frameTags"] and played(after) == played(before)
    for i, name in enumerate(NAMES[:-1]):
        assert (after["frames"][name]["duration"], after["frames"][name]["hit"]) == (10 + i, ODD)
    assert "0.1," in (sartor.folder / ATLAS).read_text()
    jsonschema.validate(after, json.loads((root / "docs/schemas/atlas.schema.json").read_text()))


def test_saving_again_changes_no_byte_but_a_field_changes_the_revision(sartor, tmp_path):
    make_sheet(tmp_path, {"animations": {"a": NAMES}}, {"frameTags": [tag("b", 0, 3)], "x": 1})
    adopt(sartor)
    before, revision = snapshot(tmp_path), read(sartor)["meta"]["sartor"]["revision"]
    adopt(sartor)
    assert snapshot(tmp_path) == before
    (tmp_path / ATLAS).write_text((tmp_path / ATLAS).read_text().replace('"x":1,\n', '"x":2,\n'))
    adopt(sartor)
    assert read(sartor)["meta"]["sartor"]["revision"] != revision


def test_a_removed_sprite_leaves_its_animations(sartor, tmp_path):
    a, b, c = NAMES[:3]
    animations = {"all": [a, b, c, b], "one": [b], "timed": {"frames": [b, c], "fps": 8}}
    make_sheet(tmp_path, {"animations": {**animations, "far": ["of another atlas"], "none": []}})
    notes = sartor.json("atlas", "remove", ATLAS, b)["notes"]
    assert read(sartor)["animations"] == {
        "all": [a, c],
        "timed": {"frames": [c], "fps": 8},
        "far": ["of another atlas"],
        "none": [],
    }
    assert notes[0].endswith('"all", "timed"') and notes[1].endswith('removed: "one"')


def test_slices_and_cels_stay_with_their_frames(sartor, tmp_path):
    keys = [{"frame": i, "was": i} for i in (0, 2, 3, 5, 11)]
    meta = {"slices": [{"name": "hit", "keys": keys}], "layers": [{"name": "a", "cels": keys}]}
    make_sheet(tmp_path, meta=meta)
    sartor("atlas", "remove", ATLAS, *(NAMES[i] for i in (0, 2, 11)))
    meta = read(sartor)["meta"]
    found = meta["slices"][0]["keys"], meta["layers"][0]["cels"]
    slices, cels = ([(key["frame"], key["was"]) for key in keys] for keys in found)
    assert slices == [(0, 0), (1, 3), (3, 5)] and cels == [(1, 3), (3, 5)]


@pytest.mark.parametrize("seed", range(6))
def test_tags_play_the_same_frames_after_any_edits_on_any_pages(sartor, tmp_path, seed):
    rng = random.Random(seed)
    names = rng.sample(NAMES, len(NAMES))
    tags = [tag(f"tag {i}", *sorted(rng.choices(range(12), k=2))) for i in range(6)]
    expected = played(aseprite(tmp_path, tags, names, as_array=seed % 2))
    adopt(sartor)
    for step, size in enumerate([rng.choice([24, 40, 64]) for _ in range(4)] + [512]):
        gone = names.pop(rng.randrange(len(names)))
        (tmp_path / "art" / gone).unlink()
        if rng.random() < 0.5:
            sartor("atlas", "remove", ATLAS, gone, *["--keep-layout"] * rng.randrange(2))
        save(tmp_path / f"art/{rng.choice('ahz')}{step}.png", blob(step, 12, 12))
        sartor("pack", "art", "-o", ATLAS, "--max-size", size)
        expected = {key: [n for n in shown if n != gone] for key, shown in expected.items()}
        expected = {key: shown for key, shown in expected.items() if shown}
        first = read(sartor)
        on_first = {k: shown for k, shown in expected.items() if set(shown) <= set(first["frames"])}
        assert played(first) == on_first
    assert played(first) == expected and list(first["frames"])[: len(names)] == names
    assert "sartorTimeline" not in first["meta"]


def test_frames_that_are_named_by_their_numbers_keep_them(sartor, tmp_path):
    """Phaser looks such a frame up by its index, and passes over one that is missing."""
    tags = [tag("a", 0, 2), tag("b", 3, 3), tag("c", 4, 11)]
    aseprite(tmp_path, tags, [str(i) for i in range(12)])
    sartor("atlas", "remove", ATLAS, "1")
    sartor("atlas", "remove", ATLAS, "3")
    after = read(sartor)
    assert after["meta"]["frameTags"] == [tags[0], tags[2]]
    assert not any("pivot" in frame for frame in after["frames"].values())


def test_a_sheet_that_is_extracted_and_packed_again_keeps_its_tags(sartor, tmp_path):
    names = [f"hero {i}.aseprite" for i in range(12)]
    aseprite(tmp_path, [tag("end", 9, 11)], names)
    adopt(sartor)
    sartor("atlas", "extract", ATLAS, "-o", "again")
    sartor("pack", "again", "-o", ATLAS)
    after = read(sartor)
    assert played(after) == {"end": [f"{name}.png" for name in names[9:]]}
    assert after["frames"]["hero 11.aseprite.png"]["duration"] == 600


def test_each_page_has_the_animations_that_it_can_play_and_the_first_has_all(sartor, tmp_path):
    animations = {"all": NAMES, **{name: [name, name] for name in NAMES}}
    make_sheet(tmp_path, {"animations": animations})
    adopt(sartor)
    for _ in range(2):
        sartor("pack", "art", "-o", ATLAS, "--max-size", 40)
        first, *later = read_pages(tmp_path / ATLAS)
        assert first["animations"] == animations and later
        assert all(list(page["animations"]) == list(page["frames"]) for page in later)


def test_what_another_packer_put_on_later_pages_is_kept(sartor, tmp_path):
    one = {"animations": {"walk": NAMES[:2]}}
    two = {"animations": {"walk": NAMES[2:4], "run": NAMES[4:6]}, "custom": 2}
    make_sheet(tmp_path, one, {"related_multi_packs": ["hero-1.json"]}, names=NAMES[:2])
    meta = {"related_multi_packs": [ATLAS]}
    make_sheet(tmp_path, two, meta, lambda i: {"mass": i}, NAMES[2:6], stem="hero-1")
    sartor("atlas", "remove", ATLAS, NAMES[5])
    after = read(sartor)
    assert after["animations"] == {"walk": NAMES[:4], "run": NAMES[4:5]}
    assert after["custom"] == 2 and after["frames"][NAMES[4]]["mass"] == 2


def test_what_describes_the_old_page_goes(sartor, tmp_path):
    stale = {"smartupdate": "$", "md5": "0", "width": 1, "normalMap": "hero_n.png"}
    make_sheet(tmp_path, meta=stale)
    report = sartor.json("atlas", "remove", ATLAS, NAMES[0])
    assert not set(stale) & set(read(sartor)["meta"]) and "normalMap" in str(report["warnings"])


@pytest.mark.parametrize("value", [None, 3, "x", [1, None, {"from": "a"}], {"a": 1, "b": [2]}])
def test_known_names_with_unknown_shapes_stay_as_they_are(sartor, tmp_path, value):
    meta = dict.fromkeys(["frameTags", "layers", "slices"], value)
    make_sheet(tmp_path, {"animations": value}, meta, lambda i: {"duration": value})
    sartor("atlas", "remove", ATLAS, NAMES[0])
    after = read(sartor)
    assert after["animations"] == value and {key: after["meta"][key] for key in meta} == meta
    for name in ("libgdx", "cocos", "godot"):
        sartor("atlas", "export", ATLAS, "--format", name, "-o", name)


@pytest.mark.external
@pytest.mark.parametrize("name", ["0123456789.json", "multi-pack-0.json", "mc.json"])
def test_real_sheets_lose_only_what_described_their_layout(sartor, shared, tmp_path, name):
    folder = shutil.copytree(shared / "data/animated/tp-pixi", tmp_path / "real")
    for path in [folder, *folder.iterdir()]:
        path.chmod(0o755)
    before, old_frames = read(sartor, folder / name), frames(folder / name)
    save(tmp_path / "!.png", np.full((3, 3, 4), 255, np.uint8))
    sartor("atlas", "add", folder / name, "!.png")
    after, new_frames = read(sartor, folder / name), frames(folder / name)
    assert after.get("animations") == before.get("animations")
    assert set(before["meta"]) - set(after["meta"]) <= {"smartupdate", "related_multi_packs"}
    assert "smartupdate" not in after["meta"]
    assert all(f.get("duration") == new_frames[n].get("duration") for n, f in old_frames.items())
    if "frameTags" in before["meta"]:
        assert list(new_frames) == [*old_frames, "!.png"]
