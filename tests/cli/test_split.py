"""`sartor split`, and merging what it writes."""

import json
from pathlib import Path

import pytest
from exporting import export_again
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


def characters(folder, **clips):
    """A file for each name, with a body, a knife and those clips, which turn those bones."""
    for seed, (name, moves) in enumerate(clips.items()):
        rig = Rig({**BONES, "Tail": "Hips"} if name == "cat" else BONES, seed=seed)
        rig.mesh("Body")
        rig.mesh("Knife", rig.joints["Hand.R"], influences=0)
        for clip, bone in moves.items():
            rig.clip(clip, rig.joints[bone])
        rig.save(folder / f"{name}.gltf")


def moved_bones(folder):
    skeleton = Model(folder / "skeleton.glb")
    return {
        clip["name"]: skeleton.names("nodes")[clip["channels"][0]["target"]["node"]]
        for clip in skeleton.json["animations"]
    }


def files_of(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_second_split_adds_to_the_skeleton_and_replaces_no_part(sartor, tmp_path):
    characters(tmp_path, man={"Walk": "Spine", "Nod": "Head"}, cat={"Walk": "Hips", "Wag": "Tail"})
    sartor("split", "man.gltf", "-o", "kit")
    sartor("dress", "kit", "-o", "before.glb")
    before = files_of(tmp_path / "kit")
    report = sartor.json("split", "cat.gltf", "-o", "kit")
    assert "Walk.cat" in report["notes"][0]
    skeleton = Model(tmp_path / "kit" / "skeleton.glb")
    assert skeleton.names("animations") == ["Walk", "Nod", "Walk.cat", "Wag"]
    assert "Tail" in skeleton.names("nodes")
    after = files_of(tmp_path / "kit")
    assert all(after[path] == data for path, data in before.items() if len(path.parts) > 1)
    assert {name: list(slot["items"]) for name, slot in slots_of(tmp_path / "kit").items()} == {
        "Body": ["man", "cat"],
        "Hand.R": ["Knife", "cat_Knife"],
    }
    sartor("dress", "kit", "-o", "after.glb")
    worn = [Model(tmp_path / f"{name}.glb").points() for name in ("before", "after")]
    assert gaps(*worn).max() < 1e-6
    for name in "cat", "man", "cat":
        sartor("split", f"{name}.gltf", "-o", "kit")
        assert files_of(tmp_path / "kit") == after


def test_characters_with_one_file_name_all_keep_their_clips(sartor, tmp_path):
    models = []
    for bone in "Spine", "Hips", "Head":
        (tmp_path / bone).mkdir()
        characters(tmp_path / bone, scene={"Take": bone})
        models.append(f"{bone}/scene.gltf")
    sartor("split", *models, "-o", "kit")
    clips = {"Take": "Spine", "Take.scene_2": "Hips", "Take.scene_3": "Head"}
    assert moved_bones(tmp_path / "kit") == clips
    assert list(slots_of(tmp_path / "kit")["Body"]["items"]) == ["scene", "scene_2", "scene_3"]
    before = files_of(tmp_path / "kit")
    sartor("split", *models, "-o", "kit")
    assert files_of(tmp_path / "kit") == before


def test_splitting_a_changed_character_again_updates_its_clips(sartor, tmp_path):
    characters(tmp_path, man={"Walk": "Spine"}, cat={"Wag": "Tail"})
    sartor("split", "man.gltf", "cat.gltf", "-o", "kit")
    characters(tmp_path, man={"Walk": "Hips"})
    sartor("split", "man.gltf", "-o", "kit")
    assert moved_bones(tmp_path / "kit") == {"Walk": "Hips", "Wag": "Tail"}


def test_a_split_takes_over_the_skeleton_that_the_wardrobe_names(sartor, tmp_path):
    (tmp_path / "kit").mkdir()
    characters(tmp_path / "kit", man={"Nod": "Head"})
    characters(tmp_path, cat={"Wag": "Tail"})
    (tmp_path / "kit" / "wardrobe.json").write_text('{"version": 1, "skeleton": "man.gltf"}')
    sartor("split", "cat.gltf", "-o", "kit")
    assert Model(tmp_path / "kit" / "skeleton.glb").names("animations") == ["Nod", "Wag"]


def test_a_skeleton_file_with_meshes_is_not_stripped_of_them(sartor, tmp_path):
    characters(tmp_path, man={}, cat={})
    sartor("merge", "--skeleton", "man.gltf", "--part", "man.gltf", "-o", "kit/skeleton.glb")
    before = files_of(tmp_path / "kit")
    assert "skeleton.glb" in sartor.error("split", "cat.gltf", "-o", "kit")
    assert files_of(tmp_path / "kit") == before


@pytest.mark.parametrize("at_once", [True, False])
def test_a_character_from_another_exporter_joins_the_skeleton(sartor, tmp_path, at_once):
    characters(tmp_path, man={}, cat={"Wag": "Tail", "Wave": "Hand.R", "Sit": "Hips"})
    export_again(tmp_path / "cat.gltf", tmp_path / "other.gltf", prefix="mixamorig:")
    for models in [["man.gltf", "other.gltf"]] if at_once else [["man.gltf"], ["other.gltf"]]:
        report = sartor.json("split", *models, "-o", "kit")
    assert any("reconciled its rig" in note for note in report["notes"])
    assert not any("mixamorig:H" in name
                   for name in Model(tmp_path / "kit" / "skeleton.glb").names("nodes"))
    sartor("dress", "kit", "--wear", "Body=other", "--wear", "Hand.R=other_Knife", "-o", "look.glb")
    assert moves_alike(Model(tmp_path / "look.glb"), Model(tmp_path / "cat.gltf"))


def test_a_real_wardrobe_keeps_its_76_clips(sartor, shared, tmp_path):
    for name in "Knight", "Mage":
        model = shared / "data" / "characters" / "kaykit-adventurers" / f"{name}.glb"
        assert sartor.json("split", model, "-o", "kit")["notes"] == []
        assert len(Model(tmp_path / "kit" / "skeleton.glb").names("animations")) == 76
    assert list(slots_of(tmp_path / "kit")["Head"]["items"]) == ["Knight", "Mage"]
