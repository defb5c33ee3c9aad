"""A name that is typed in one Unicode form finds what was saved in the other."""

import json
import shutil
from functools import partial
from unicodedata import normalize

import numpy as np
import pytest
from atlas_helpers import frames
from dolls import ROOT, draw, pixels, read_json, stack, write_json
from rigs import Rig

NFC, NFD = partial(normalize, "NFC"), partial(normalize, "NFD")
both_ways = pytest.mark.parametrize("saved, typed", [(NFD, NFC), (NFC, NFD)], ids=["NFD", "NFC"])

BODY, HAIR, HAT = "corps/élancé", "머리/がっこう", "tête/béret"
WARDROBE = {
    "order": ["corps", "머리", "tête"],
    "colors": {"blé": {"palette": ["#ffffff"]}},
    "slots": {
        "corps": {"default": "élancé", "items": {"élancé": {"file": f"{BODY}.png"}}},
        "머리": {"default": "がっこう"},
        "tête": {"optional": True, "color": "blé", "items": {"béret": {"hides": "머리"}}},
    },
}


def write_typed(path, value, typed):
    path.write_text(typed(json.dumps(value, ensure_ascii=False)), encoding="utf-8")


@pytest.fixture
def doll(tmp_path, saved, typed):
    folder = draw(tmp_path / "doll", *map(saved, (BODY, HAIR, HAT)))
    write_typed(folder / "wardrobe.json", WARDROBE, typed)
    return folder


def assert_shows(sartor, doll, names, *words):
    assert sartor("dress", *words, "-o", "look.png").stderr == ""
    assert np.array_equal(pixels(sartor.folder / "look.png"), stack(doll, *names))


@both_ways
def test_a_wardrobe_finds_its_folders_and_files(sartor, doll, saved, typed):
    assert_shows(sartor, doll, map(saved, [BODY, HAIR]), doll)
    report = sartor.json("check", doll)
    assert report["ok"] and not report["warnings"]
    assert sartor.json("publish", doll, "-o", "site")["items"] == 3
    for wardrobe in doll, "site":
        for wear in saved("tête=béret"), typed("tête=béret"), typed("tête=béret.png"):
            assert_shows(sartor, doll, map(saved, [BODY, HAT]), wardrobe, "--wear", wear)


@both_ways
def test_init_adds_no_second_spelling(sartor, doll, saved, typed):
    sartor("init", doll)
    index = read_json(doll / "wardrobe.json")
    assert index["order"] == [typed(name) for name in WARDROBE["order"]]
    assert [len(slot["items"]) for slot in index["slots"].values()] == [1, 1, 1]
    assert_shows(sartor, doll, map(saved, [BODY, HAIR]), doll)
    assert sartor("init", doll, "--order", saved("tête,머리,corps")).stderr == ""
    assert_shows(sartor, doll, map(saved, [HAIR, BODY]), doll)


@both_ways
def test_a_look_finds_items_and_colours(sartor, tmp_path, doll, saved):
    look = {"wear": {"tête": "béret", "corps": None}, "tints": {"blé": "#ff0000"}}
    write_typed(tmp_path / "look.json", look, saved)
    assert sartor("dress", doll, "--look", "look.json", "-o", "a.png").stderr == ""
    flags = saved("--wear tête=béret corps= --tint blé=#ff0000").split()
    sartor("dress", doll, *flags, "-o", "b.png")
    picture = pixels(tmp_path / "a.png")
    assert np.array_equal(picture, pixels(tmp_path / "b.png"))
    assert picture[..., 0].any() and not picture[..., 1:3].any()


@both_ways
def test_rules_hold_across_forms(sartor, tmp_path, saved, typed):
    doll = draw(tmp_path / "doll", saved("épée/é"), "hat/a", "hat/b")
    hats = {"a": {"excludes": typed("armé")}, "b": {"requires": typed("armé")}}
    hats["b"]["depth"] = typed("arrière")
    sword = {"default": typed("é"), "items": {saved("é"): {"tags": saved("armé")}}}
    slots = {saved("épée"): sword, "hat": {"items": hats}}
    order = [saved("arrière"), typed("épée"), "hat"]
    write_json(doll / "wardrobe.json", {"order": order, "slots": slots})
    for seed in range(4):
        assert_shows(sartor, doll, ["hat/b", saved("épée/é")], doll, "--random", seed)


def test_names_that_differ_only_in_form_stay_apart(sartor, tmp_path):
    names = [f"{slot('é')}/{item('ü')}" for slot in (NFC, NFD) for item in (NFC, NFD)]
    doll = draw(tmp_path / "doll", *names)
    write_json(doll / "wardrobe.json", {"slots": {NFC("é"): {"items": {NFC("ü"): {}}}}})
    for name in names:
        assert_shows(sartor, doll, [name], doll, "--wear", name.replace("/", "="))
    assert "its Unicode form" in sartor("check", doll, code=1).stdout
    sartor("pack", doll, "-o", "atlas.json")
    sartor("pack", doll, "-o", "atlas.json")
    sartor("atlas", "remove", "atlas.json", f"{names[1]}.png")
    assert set(frames(tmp_path / "atlas.json")) == {f"{n}.png" for n in names if n != names[1]}


@both_ways
def test_a_sprite_is_found_and_keeps_its_spelling(sartor, tmp_path, saved, typed):
    atlas, name = tmp_path / "atlas.json", saved(f"{HAT}.png")
    sartor("pack", draw(tmp_path / "art", saved(HAT), saved(HAIR)), "-o", atlas)
    sartor("atlas", "set", atlas, typed(name), "--pivot", "0,1")
    sartor("pack", draw(tmp_path / "synced", typed(HAT), typed(HAIR)), "-o", atlas)
    assert frames(atlas)[name]["pivot"] == {"x": 0, "y": 1}
    assert sartor.json("atlas", "add", atlas, "synced")["replaced"] == 2
    sartor("atlas", "remove", atlas, typed("머리/?っ*"))
    assert set(frames(atlas)) == {name}


@both_ways
def test_paths_on_the_command_line_and_in_an_atlas_are_found(sartor, tmp_path, saved, typed):
    draw(tmp_path / saved("été"), "a", "b")
    sartor("pack", typed("été"), "-o", typed("où/é.json"), "--max-size", 48)
    sartor("atlas", "set", typed("où/é.json"), "a.png", "--pivot", "0,1")
    for path in [*(tmp_path / typed("où")).iterdir(), tmp_path / typed("où")]:
        path.rename(path.with_name(saved(path.name)))
    before = sorted(tmp_path.rglob("*"))
    sartor("atlas", "set", typed("où/é.json"), "--pixel-size", 2)
    sartor("pack", typed("été"), "-o", typed("où/é.json"), "--max-size", 48, "--padding", 3)
    assert sorted(tmp_path.rglob("*")) == before
    assert frames(tmp_path / saved("où/é.json"))["a.png"]["pivot"] == {"x": 0, "y": 1}


@both_ways
def test_a_model_finds_its_files(sartor, root, tmp_path, saved, typed):
    kit = tmp_path / "kit"
    draw(kit, saved("prop/Étoffe"))
    shutil.copy(root / "samples/adventurer/skeleton.glb", kit / saved("poupée.glb"))
    (kit / saved("prop/épée.mtl")).write_text(typed("newmtl m\nmap_Kd étoffe.PNG\n"), "utf-8")
    obj = "mtllib épée.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    (kit / saved("prop/épée.obj")).write_text(typed(obj), "utf-8")
    prop = {"mount": "chest", "default": "a", "items": {"a": {"file": "prop/épée.obj"}}}
    write_typed(kit / "wardrobe.json", {"skeleton": "poupée.glb", "slots": {"prop": prop}}, typed)
    assert sartor("dress", kit, "-o", "outfit.gltf").stderr == ""
    assert len(read_json(tmp_path / "outfit.gltf")["images"]) == 1
    parts = ["--skeleton", typed("kit/poupée.glb"), "--attach", typed("kit/prop/épée.obj@chest")]
    assert sartor("merge", *parts, "-o", "merged.glb").stderr == ""


@pytest.fixture
def kit(tmp_path, saved):
    """A wardrobe whose models have an accent in every kind of name."""
    (tmp_path / "kit/top").mkdir(parents=True)
    rig = Rig({"Hips": None, "Tête": "Hips"}, saved)
    rig.clip(saved("Entrée"), rig.joints["Tête"])
    rig.save(tmp_path / "kit/skeleton.gltf")
    part = Rig({"Hips": None, "Crâne": "Hips", "Épi": "Crâne"}, saved)
    part.mesh(saved("Gilet doré"), has=["TEXCOORD_0"], morphs={saved("Épais"): 0})
    cloth = part.add("materials", {"name": saved("Étoffe")})
    part.json["meshes"][0]["primitives"][0]["material"] = cloth
    part.save(tmp_path / "kit/top/vest.gltf")
    write_json(tmp_path / "kit/wardrobe.json",
               {"skeleton": "skeleton.gltf", "slots": {"top": {"default": "vest"}}})


STYLE = ["--bone", "Crâne=Tête", "--tint", "Étoffe=#ff0000", "--morph", "Épais=1"]
MERGE = ["merge", "--skeleton", "kit/skeleton.gltf", "--part", "kit/top/vest.gltf#Gilet doré"]


@both_ways
@pytest.mark.parametrize("words", [
    [*MERGE, *STYLE, "--attach", "kit/top/vest.gltf@Tête", "-o", "out.glb"],
    [*MERGE, "--attach", "kit/top/vest.gltf#Gilet doré@Épi", "-o", "out.glb"],
    ["dress", "kit", *STYLE, "-o", "out.glb"],
    ["dress", "kit", "--animation", "Entrée", "--time", "0.5", "--size", "32", "-o", "out.png"],
    ["paint", "kit/top/vest.gltf", "--material", "Étoffe", "--blank", "8", "--strokes",
     str(ROOT / "samples/heart.strokes.json"), "-o", "out.glb"],
], ids=["merge", "graft", "dress", "clip", "paint"])
def test_names_inside_models_are_found(sartor, kit, tmp_path, saved, typed, words):
    results = [(sartor(*map(form, words)).stderr, (tmp_path / words[-1]).read_bytes())
               for form in (saved, typed)]
    assert results[0] == results[1]


@both_ways
def test_a_mount_is_stored_as_the_skeleton_spells_it(sartor, kit, tmp_path, saved, typed):
    sartor("init", "kit", "--mount", typed("top=Tête"))
    assert read_json(tmp_path / "kit/wardrobe.json")["slots"]["top"]["mount"] == saved("Tête")
