"""What one part brings stays with that part: its visibility, its extensions and its masks."""

import io
import json

import numpy as np
import pytest
from atlas_helpers import load
from posing import Model
from rigs import Rig

HIDDEN = {"KHR_node_visibility": {"visible": False}}
UVS = ["NORMAL", "TEXCOORD_0"]


@pytest.fixture
def merge(sartor, tmp_path):
    """Gives the outfit of a body and some parts, and what was said."""
    body = Rig()
    body.mesh("Body", has=UVS)
    body.save(tmp_path / "body.gltf")

    def merge(*parts, options=()):
        words = [word for part in ["body.gltf", *parts] for word in ["--part", part]]
        done = sartor("merge", "--skeleton", "body.gltf", *words, *options, "-o", "out.glb")
        return Model(tmp_path / "out.glb"), done.stderr

    return merge


def primitives(model):
    return [primitive for mesh in model.json["meshes"] for primitive in mesh["primitives"]]


def triangles(model):
    return sum(len(model.array(primitive["indices"])) for primitive in primitives(model)) // 3


def test_a_hidden_mesh_is_worn_only_if_it_is_meant_and_hides_nothing(merge, tmp_path):
    kit = Rig(seed=1)
    kit.mesh("Tunic", extensions=HIDDEN)
    kit.save(tmp_path / "alone.gltf")
    kit.mesh("Cape", kit.node("Spares", extensions=HIDDEN))
    kit.mesh("Belt", extensions={"KHR_node_visibility": {"visible": True}})
    kit.save(tmp_path / "kit.gltf")
    for part, count, words in [
        ("alone.gltf", 16, '"Tunic" is hidden in its file, but is shown'),
        ("kit.gltf", 16, '"Cape" is hidden in its file, and so is left out'),
        ("kit.gltf#Tunic,Belt", 24, '"Tunic" is hidden in its file, but is shown'),
    ]:
        model, said = merge(part)
        assert (triangles(model), words in said) == (count, True), part
        assert "KHR_node_visibility" not in json.dumps(model.json)


def spares(folder):
    kit = Rig(seed=1)
    kit.mesh("Belt")
    kit.mesh("Tunic", extensions=HIDDEN)
    kit.mesh("Cape", kit.node("Spares", extensions=HIDDEN))
    kit.save(folder / "spares.gltf")


def test_a_split_character_does_not_wear_its_hidden_meshes_by_default(sartor, tmp_path):
    spares(tmp_path)
    sartor("split", "spares.gltf", "-o", "kit")
    for wear, count in [([], 8), (["--wear", "Cape=spares"], 16)]:
        sartor("dress", "kit", *wear, "-o", "out.glb")
        assert triangles(Model(tmp_path / "out.glb")) == count


@pytest.mark.parametrize(("names", "count"), [("", 8), ("#Tunic", 8), ("#Belt,Tunic,Cape", 24)])
def test_a_catalog_shows_the_hidden_meshes_that_its_wardrobe_does(sartor, tmp_path, names, count):
    (tmp_path / "kit").mkdir()
    spares(tmp_path / "kit")
    slot = {"default": "all", "items": {"all": {"file": f"spares.gltf{names}"}}}
    index = {"version": 1, "skeleton": "spares.gltf", "slots": {"top": slot}}
    (tmp_path / "kit" / "wardrobe.json").write_text(json.dumps(index))
    sartor("publish", "kit", "-o", "site")
    for source in "kit", "site":
        sartor("dress", source, "-o", "out.glb")
        assert triangles(Model(tmp_path / "out.glb")) == count, source


@pytest.mark.parametrize("options", [[], ["--atlas"]])
@pytest.mark.parametrize("level", ["nodes", "meshes", "primitives"])
def test_extensions_stay_only_if_every_source_has_them(merge, tmp_path, level, options):
    def extend(rig, name):
        rig.mesh(name, has=UVS)
        owners = rig.json["meshes"][-1][level] if level == "primitives" else rig.json[level]
        owners[-1]["extensions"] = {"ACME_ghost": {"solid": False}}
        return rig.save(tmp_path / f"{name}.gltf")

    shirt = Rig(seed=1)
    extend(shirt, "shirt")
    if options:
        shirt.json["meshes"][0]["primitives"][0]["material"] = shirt.add("materials", {})
        shirt.json["materials"][0]["emissiveFactor"] = [1, 0, 0]
    model, said = merge(shirt.save(tmp_path / "shirt.gltf"), options=options)
    assert "ACME_ghost" not in json.dumps(model.json) and "ACME_ghost" in said
    extend(Rig(), "body")
    model, said = merge("shirt.gltf", options=options)
    assert model.json["extensionsUsed"] == ["ACME_ghost"] and "ACME_ghost" not in said


def test_an_extension_about_a_morph_stays(merge, tmp_path):
    speech = {"MOZ_hubs_components": {"morph-audio-feedback": {"name": "Flap", "maxValue": 1}}}
    mouth = Rig(seed=1)
    mouth.mesh("Mouth", morphs={"Flap": 0}, extensions=speech)
    mouth.json["extensions"] = {"MOZ_hubs_components": {"version": 3}}
    model, said = merge(mouth.save(tmp_path / "mouth.gltf"))
    assert (model.json["nodes"][-1]["extensions"], said) == (speech, "")


def test_indices_that_merging_would_spoil_are_not_carried(merge, tmp_path):
    shirt = Rig(seed=1)
    shirt.mesh("Shirt", morphs={"Belly": 0})
    shirt.mesh("Belt")
    shirt.json["meshes"][1]["extras"] = {"targetNames": ["Gone"]}
    shirt.json["extensions"] = {"ACME_cloth": {"weaves": [{}, {}]}}
    shirt.json["meshes"][0]["primitives"][0]["material"] = shirt.add("materials", {"extensions": {
        "ACME_cloth": {"weave": 1},
        "ACME_pins": {"pins": [{"nodes": [3]}]},
        "ACME_dye": {"dips": 2, "mesh": "fine"},
    }})
    model, said = merge(shirt.save(tmp_path / "shirt.gltf"))
    assert model.json["extensionsUsed"] == ["ACME_dye"]
    assert "ACME_cloth" in said and "ACME_pins" in said
    assert (tmp_path / "out.glb").read_bytes().count(b"targetNames") == 1


@pytest.fixture
def paint(sartor, tmp_path):
    """Paints the mask "dirt", and gives its pixels."""

    def paint(model, color, output, *options):
        brush = {"radius": 0.7, "color": color, "backface_mask": False}
        strokes = {"strokes": [{"brush": brush, "dabs": [{"position": [0.5, 0.5, 0.5]}]}]}
        (tmp_path / "s.json").write_text(json.dumps(strokes))
        for path in ["mask.png", output]:
            sartor("paint", model, "--strokes", "s.json", "--mask", "dirt", *options, "-o", path,
                   "--force")
        pixels = load(tmp_path / "mask.png")
        assert pixels[..., :3].any()
        return pixels

    return paint


def masked(model):
    """For each primitive with the mask "dirt": its pixels, and the UVs of each corner."""
    found = []
    for primitive in primitives(model):
        material = model.json["materials"][primitive["material"]] if "material" in primitive else {}
        if masks := material.get("extensions", {}).get("SARTOR_masks"):
            (link,) = masks["masks"]
            use = link["maskTexture"]
            texture = model.json["textures"][use["index"]]
            image = model.json["images"][texture["source"]]
            assert link["name"] == texture["name"] == image["name"] == "dirt"
            uvs = model.array(primitive["attributes"][f"TEXCOORD_{use.get('texCoord', 0)}"])
            corners = uvs[model.array(primitive["indices"]).astype(int).ravel()]
            found.append((load(io.BytesIO(model.view(image).tobytes())), corners))
    return found


def assert_masks(model, *expected):
    found = masked(model)
    assert len(found) == len(expected)
    for got, wanted in zip(found, expected):
        assert np.array_equal(got[0], wanted[0]) and np.array_equal(got[1], wanted[1])


def uvs_of(path, mesh=0, uv_set=0):
    model = Model(path)
    return model.array(primitives(model)[mesh]["attributes"][f"TEXCOORD_{uv_set}"])


@pytest.mark.external
@pytest.mark.parametrize("options", [[], ["--atlas"]])
def test_each_mask_keeps_its_pixels_and_uvs(merge, paint, sartor, tmp_path, validate, options):
    expected = []
    for seed, (name, color) in enumerate({"shirt": "#ff0000", "boots": "#00ff00"}.items()):
        part = Rig(seed=seed + 1)
        part.mesh(name, has=UVS)
        pixels = paint(part.save(tmp_path / "part.gltf"), color, f"{name}.glb", "--blank", 16)
        expected.append((pixels, uvs_of(tmp_path / f"{name}.glb")))
    model, said = merge("shirt.glb", "boots.glb", options=options)
    assert_masks(model, *expected)
    assert len(primitives(model)) == 3 and "warning" not in said
    validate(tmp_path / "out.glb")
    words = ["paint", "out.glb", "--strokes", "s.json", "--mask", "dirt", "-o", "p.png"]
    assert "several masks" in sartor.error(*words)
    merge("shirt.glb", options=options)
    further = paint("out.glb", "#0000ff", "out.glb")
    assert further.shape == (16, 16, 4)
    assert_masks(Model(tmp_path / "out.glb"), (further, expected[0][1]))


def test_a_mask_follows_its_material_through_a_wardrobe(paint, sartor, tmp_path):
    hero = Rig()
    for name in ["Body", "Shirt"]:
        hero.mesh(name, has=UVS)
        primitive = hero.json["meshes"][-1]["primitives"][0]
        primitive["material"] = hero.add("materials", {"name": name})
        primitive["attributes"]["TEXCOORD_1"] = hero.accessor(hero.random.random((24, 2)))
    options = ["--material", "Shirt", "--uv", 1, "--blank", 16]
    pixels = paint(hero.save(tmp_path / "hero.gltf"), "#ff0000", "hero.glb", *options)
    assert Model(tmp_path / "hero.glb").json["materials"] == hero.json["materials"]
    expected = pixels, uvs_of(tmp_path / "hero.glb", 1, 1)
    assert sartor.json("split", "hero.glb", "-o", "kit")["warnings"] == []
    assert sum(b"dirt" in path.read_bytes() for path in (tmp_path / "kit").rglob("*.glb")) == 1
    sartor("publish", "kit", "-o", "site")
    for words in [["kit"], ["kit", "--atlas"], ["site"]]:
        sartor("dress", *words, "-o", "out.glb")
        assert_masks(Model(tmp_path / "out.glb"), expected)
    paint("hero.glb", "#00ff00", "hero.glb", "--uv", 1)
    sartor("merge", "--skeleton", "hero.glb", "--part", "hero.glb", "-o", "out.glb")
    ((_, corners),) = masked(Model(tmp_path / "out.glb"))
    assert len(corners) == 2 * 24
