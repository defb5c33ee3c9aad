"""`sartor split`, and merging what it writes."""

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
    assert [part["file"] for part in report["parts"]] == ["kit/Body.glb", "kit/cat_Body.glb"]
    assert merge_again(sartor, report, "cat.gltf")["animations"] == 2
    assert moves_alike(Model(tmp_path / "again.glb"), Model(tmp_path / "cat.gltf"))


def test_any_mesh_name_gives_a_file_of_its_own_inside_the_folder(sartor, tmp_path):
    hero = Rig()
    for name in ["Skeleton", "../up", "hat", "Hat", "hat", "帽子 #1@home"]:
        hero.mesh(name)
    report = sartor.json("split", hero.save(tmp_path / "hero.gltf"), "-o", "kit")
    stems = ["Hat_2", "Skeleton_2", "_.._up", "hat", "hat_3", "skeleton", "帽子 #1@home"]
    assert sorted(path.stem for path in (tmp_path / "kit").iterdir()) == stems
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
    (tmp_path / "hero.gltf").rename(tmp_path / "hero.glb")
    assert "would be overwritten" in sartor.error("split", "hero.glb", "-o", ".")
    assert not (tmp_path / "skeleton.glb").exists()
