"""`sartor split`, and merging what it writes."""

import json

import pytest
from posing import Model, gaps
from rigs import BONES, Rig


def merge_again(sartor, report, model=None):
    parts = [f"--part={part['file']}" for part in report["parts"] if model in (None, part["model"])]
    return sartor.json("merge", "--skeleton", report["skeleton"], *parts, "-o", "again.glb")


def moves_alike(a, b):
    return all(gaps(a.points(time), b.points(time)).max() < 1e-5 for time in (None, 0.4, 1))


@pytest.mark.external
def test_a_real_character_comes_back_from_its_parts(sartor, shared, checker, tmp_path):
    knight = shared / "data" / "characters" / "kaykit-adventurers" / "Knight.glb"
    report = sartor.json("split", knight, "-o", "kit")
    assert len(report["parts"]) == 15 and not report["warnings"]
    assert max((tmp_path / part["file"]).stat().st_size for part in report["parts"]) < 100_000
    skeleton = Model(tmp_path / "kit" / "skeleton.glb")
    assert len(skeleton.names("animations")) == 76 and not skeleton.names("meshes")
    again = merge_again(sartor, report)
    assert (again["joints"], again["primitives"], again["notes"]) == (41, 1, [])
    checker("check_outfit.mjs", tmp_path / "again.glb", "--skeleton", knight, "--part", knight)


@pytest.mark.parametrize("rename", [str, lambda name: "Bone", lambda name: None])
def test_a_character_comes_back_whatever_its_bones_are_named(sartor, tmp_path, rename):
    hero = Rig(rename=rename)
    body = hero.mesh("Body", morphs={"Fat": 0.5})
    propeller = hero.mesh("Propeller", hero.joints["Head"], influences=0)
    hero.mesh("Light", propeller, influences=0)
    hero.mesh(None, influences=0)
    hero.clip("Walk", hero.joints["Spine"], hero.joints["Hand.R"], propeller, morphed=body)
    report = sartor.json("split", hero.save(tmp_path / "hero.gltf"), "-o", "kit")
    assert len(report["warnings"]) == (rename is not str)
    names = Model(tmp_path / "kit" / "skeleton.glb").names("nodes")
    assert all(names) and len(set(names)) == len(names) == 7
    assert merge_again(sartor, report)["animations"] == 1
    assert moves_alike(Model(tmp_path / "again.glb"), Model(tmp_path / "hero.gltf"))


def test_several_characters_share_a_skeleton_with_all_their_bones_and_clips(sartor, tmp_path):
    man, cat = Rig(), Rig({**BONES, "Tail": "Hips"}, seed=1)
    for rig in man, cat:
        rig.mesh("Body")
        rig.clip("Walk", *rig.joints.values())
    cat.clip("Purr", cat.joints["Head"])
    files = man.save(tmp_path / "man.gltf"), cat.save(tmp_path / "cat.gltf")
    report = sartor.json("split", *files, "-o", "kit")
    assert [part["file"] for part in report["parts"]] == [
        "kit/Body/Body.glb",
        "kit/Body/cat_Body.glb",
    ]
    assert merge_again(sartor, report, "cat.gltf")["animations"] == 2
    assert moves_alike(Model(tmp_path / "again.glb"), Model(tmp_path / "cat.gltf"))


def test_any_mesh_name_gives_a_file_of_its_own_inside_the_folder(sartor, tmp_path):
    hero = Rig()
    for name in ["Skeleton", "../up", "hat", "Hat", "hat", "帽子 #1@home"]:
        hero.mesh(name)
    report = sartor.json("split", hero.save(tmp_path / "hero.gltf"), "-o", "kit")
    files = {str(path).lower() for path in (tmp_path / "kit").rglob("*.glb")}
    assert len(files) == 7 and len({part["slot"] for part in report["parts"]}) == 6
    assert sartor.json("check", "kit")["breaches"] == []
    assert sartor.json("dress", "kit", "-o", "look.glb")["triangles"] == 48
    assert merge_again(sartor, report)["triangles"] == 48
    assert moves_alike(Model(tmp_path / "again.glb"), Model(tmp_path / "hero.gltf"))


def test_a_failed_split_writes_nothing(sartor, tmp_path):
    hero, fish, rock = Rig(), Rig({"Fin": None}), Rig({})
    hero.mesh("hero")
    fish.mesh("Fish", influences=1)
    rock.mesh("Rock", influences=0)
    files = hero.save(tmp_path / "hero.gltf"), fish.save(tmp_path / "fish.gltf")
    assert "fish.gltf: it shares no bone" in sartor.error("split", *files, "-o", "kit")
    assert "no bones" in sartor.error("split", rock.save(tmp_path / "rock.gltf"), "-o", "kit")
    assert not (tmp_path / "kit").exists()
    (tmp_path / "hero.gltf").rename(tmp_path / "skeleton.glb")
    assert "would be overwritten" in sartor.error("split", "skeleton.glb", "-o", ".")
    assert not (tmp_path / "wardrobe.json").exists()


def slots_of(folder):
    return json.loads((folder / "wardrobe.json").read_text())["slots"]


def test_characters_fill_the_same_slots_and_rigid_meshes_keep_their_places(sartor, tmp_path):
    orc, elf = Rig(), Rig(seed=1)
    for name in ["SK_Grunt_Head", "SK_Grunt_Body"]:
        orc.mesh(name)
    orc.mesh("Helmet", orc.joints["Head"], influences=0, scale=[1, 2, 3])
    orc.clip("Walk", *orc.joints.values())
    for name in ["Head_elf", "elf", "Ears"]:
        elf.mesh(name)
    sartor("split", orc.save(tmp_path / "orc.gltf"), elf.save(tmp_path / "elf.gltf"), "-o", "kit")
    slots = slots_of(tmp_path / "kit")
    assert {name: list(slot["items"]) for name, slot in slots.items()} == {
        "Head": ["orc", "elf"],
        "Body": ["orc", "elf"],
        "Ears": ["elf"],
        "Head_mount": ["Helmet"],
    }
    assert slots["Head_mount"]["mount"] == "Head" and slots["Ears"]["optional"]
    sartor("dress", "kit", "--wear", "Head_mount=Helmet", "-o", "look.glb")
    assert moves_alike(Model(tmp_path / "look.glb"), Model(tmp_path / "orc.gltf"))


def test_a_character_of_rigid_pieces_wears_them_all(sartor, tmp_path):
    robot = Rig()
    for name, bone in [("Skull", "Head"), ("Visor", "Head"), ("Claw", "Hand.L")]:
        robot.mesh(name, robot.joints[bone], influences=0)
    robot.clip("Walk", *robot.joints.values())
    sartor("split", robot.save(tmp_path / "robot.gltf"), "-o", "kit")
    sartor("dress", "kit", "-o", "look.glb")
    assert moves_alike(Model(tmp_path / "look.glb"), Model(tmp_path / "robot.gltf"))


def test_splitting_again_keeps_the_rules(sartor, tmp_path):
    for name in "man", "cat":
        rig = Rig()
        rig.mesh("Body")
        rig.save(tmp_path / f"{name}.gltf")
    sartor("split", "man.gltf", "-o", "kit")
    index = tmp_path / "kit" / "wardrobe.json"
    index.write_text(index.read_text().replace('"file"', '"tags": ["mine"], "file"'))
    sartor("split", "man.gltf", "cat.gltf", "-o", "kit")
    items = slots_of(tmp_path / "kit")["Body"]["items"]
    assert items["man"]["tags"] == ["mine"] and "cat" in items
    assert json.loads(index.read_text())["order"] == ["Body"]
