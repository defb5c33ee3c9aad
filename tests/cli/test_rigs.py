"""Parts from other exporters, in every command that wears them."""

import json

import numpy as np
import pytest
from exporting import export_again
from posing import Model, gaps
from rigs import Rig


def worn(sartor, skeleton, part):
    sartor("merge", "--skeleton", skeleton, "--part", part, "-o", "out.glb")
    return Model(sartor.folder / "out.glb")


def furthest(a, b, times=(None, 0.5)):
    return max(np.abs(a.points(time) - b.points(time)).max() for time in times)


@pytest.fixture
def kit(tmp_path):
    """A wardrobe whose coat comes from another exporter, and coat.gltf as it was."""
    (tmp_path / "kit" / "coat").mkdir(parents=True)
    body, coat = Rig(), Rig(seed=1)
    body.mesh("Body")
    body.clip("Walk", *body.joints.values())
    body.save(tmp_path / "kit" / "rig.gltf")
    coat.mesh("Coat", morphs={"Fat": 0.5})
    coat.mesh("Badge", coat.joints["Spine"], influences=0)
    coat.save(tmp_path / "coat.gltf")
    export_again(tmp_path / "coat.gltf", tmp_path / "kit" / "coat" / "long.gltf")
    index = {"version": 1, "skeleton": "rig.gltf", "slots": {"coat": {"default": "long"}}}
    (tmp_path / "kit" / "wardrobe.json").write_text(json.dumps(index))


def test_merge_dress_check_and_publish_reconcile_alike(sartor, kit, tmp_path):
    wanted = worn(sartor, "kit/rig.gltf", "coat.gltf")
    assert furthest(worn(sartor, "kit/rig.gltf", "kit/coat/long.gltf"), wanted) < 1e-4
    sartor("publish", "kit", "-o", "site")
    for wardrobe in "kit", "site":
        report = sartor.json("dress", wardrobe, "-o", "look.glb")
        assert "reconciled its rig with the skeleton: the axes of 5 bones" in report["notes"][0]
        assert furthest(Model(tmp_path / "look.glb"), wanted) < 1e-4
    assert sartor.json("check", "kit")["errors"] == []


def test_all_refuse_a_rig_that_cannot_be_reconciled(sartor, kit, tmp_path):
    coat = tmp_path / "kit" / "coat" / "long.gltf"
    model = json.loads(coat.read_text())
    head = next(node for node in model["nodes"] if node["name"] == "Head")
    head["translation"] = [5 * x for x in head["translation"]]
    coat.write_text(json.dumps(model))
    for command in (["merge", "--skeleton", "kit/rig.gltf", "--part", coat, "-o", "out.glb"],
                    ["dress", "kit", "-o", "out.glb"],
                    ["split", "kit/rig.gltf", coat, "-o", "other"]):
        assert '"Head" from "Spine"' in sartor.error(*command)
    result = sartor("check", "kit", code=1)
    assert '"Head" from "Spine"' in result.stdout + result.stderr


@pytest.mark.parametrize("body, shirt, like", [
    ("body", "shirt_zup", "shirt"),
    ("body", "shirt_cm", "shirt"),
    ("body", "shirt_apose", "shirt"),
    ("body", "shirt_upper", "shirt"),
    ("body_axes", "shirt_apose_axes", "shirt"),
])
def test_a_shirt_from_any_exporter_is_worn_alike(sartor, shared, body, shirt, like):
    rigs = shared / "data" / "faults" / "rigs"
    wanted = worn(sartor, rigs / "body.glb", rigs / f"{like}.glb")
    assert furthest(worn(sartor, rigs / f"{body}.glb", rigs / f"{shirt}.glb"), wanted) < 1e-4


def test_the_top_of_a_shirt_follows_a_spine_bone_that_it_lacks(sartor, shared):
    rigs = shared / "data" / "faults" / "rigs"
    wanted, got = (worn(sartor, rigs / "body_upper.glb", rigs / f"{name}.glb")
                   for name in ("shirt_upper", "shirt"))
    top = wanted.points()[:, 1] > 1.32
    assert top.sum() > 100 and furthest(got, wanted, [None]) < 1e-5
    assert np.abs(got.points(0.5) - wanted.points(0.5))[top].max() < 1e-5


def test_a_suit_that_has_been_through_blender_is_worn_as_before(sartor, shared):
    folder = shared / "data" / "fitting"
    wanted, got = (worn(sartor, folder / "body.glb", folder / name)
                   for name in ("plain/male_casualsuit02.glb", "plain-via-blender.glb"))
    assert all(gaps(got.points(time), wanted.points(time)).max() < 1e-4 for time in (None, 1))
    assert len(got.json["skins"][0]["joints"]) == 53


@pytest.mark.parametrize("name", ["ISBIT_MaleTshirt.FBX", "ISBIT_MaleSweatpants.FBX"])
def test_clothes_from_3ds_max_dress_a_body_that_faces_the_other_way(sartor, shared, name):
    folder = shared / "data" / "fbx" / "uma"
    modelled = worn(sartor, folder / name, folder / name).points()
    got = worn(sartor, folder / "UMA_Male_Mixamo_Rig.fbx", folder / name).points()
    assert np.abs(got - modelled * [-1, 1, -1]).max() < 1e-3


def test_a_spine_that_starts_elsewhere_does_not_tilt_the_pelvis(sartor, tmp_path):
    def rig(name, spine, limb):
        places = {"Hips": (None, [0, 1, 0]), "Spine": ("Hips", spine),
                  "Chest": ("Spine", [0, limb / 2, 0]), "Head": ("Chest", [0, limb, 0])}
        for side, x in ("L", 0.1), ("R", -0.1):
            places[f"Thigh.{side}"] = "Hips", [x, 0, 0]
            places[f"Shin.{side}"] = f"Thigh.{side}", [0, -limb, 0]
            places[f"Foot.{side}"] = f"Shin.{side}", [0, -limb, 0]
        made = Rig({bone: parent for bone, (parent, _) in places.items()})
        for bone, (_, place) in places.items():
            made.json["nodes"][made.joints[bone]].update(translation=place, rotation=[0, 0, 0, 1])
        made.mesh("Body")
        made.mesh("Belt", made.joints["Hips"], influences=0)
        return made.save(tmp_path / name)

    body = rig("body.gltf", [0, 0.12, 0.04], limb=0.45)
    belt = rig("belt.gltf", [0, 0.09, -0.03], limb=0.4)
    wanted = worn(sartor, belt, f"{belt}#Belt")
    assert furthest(worn(sartor, body, f"{belt}#Belt"), wanted, [None]) < 1e-4


@pytest.mark.parametrize("body, suit",
                         [("body.glb", "other-body"), ("other-body/body.glb", "plain")])
def test_another_build_on_the_same_axes_is_left_as_it_is(sartor, shared, body, suit):
    folder = shared / "data" / "fitting"
    report = sartor.json("merge", "--skeleton", folder / body, "-o", "out.glb",
                         "--part", folder / suit / "male_casualsuit02.glb")
    assert report["notes"] == []
