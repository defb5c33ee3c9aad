"""`sartor merge --atlas`. What the pages hold is tested in tests/core/outfit/bake."""

import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from posing import Model
from rigs import Rig


def add_texture(rig, side, data=None):
    u, v = np.mgrid[:side, :side] * 2 * np.pi / side
    waves = np.dstack([np.sin(u + rig.random.random()), np.cos(v), np.full_like(u, 2)])
    file = io.BytesIO()
    Image.fromarray((128 + 60 * waves).astype("uint8")).save(file, "PNG")
    uri = "data:image/png;base64," + base64.b64encode(data or file.getvalue()).decode()
    return {"index": rig.add("textures", {"source": rig.add("images", {"uri": uri})})}


def wear(rig, name, material):
    rig.mesh(name, has=("NORMAL", "TANGENT", "TEXCOORD_0"), morphs={name: 0.5})
    rig.json["meshes"][-1]["primitives"][0]["material"] = rig.add("materials", material)


@pytest.fixture
def hero():
    rig = Rig()
    wear(rig, "Skin", {
        "pbrMetallicRoughness": {"baseColorTexture": add_texture(rig, 256), "metallicFactor": 0},
        "normalTexture": add_texture(rig, 128),
    })
    wear(rig, "Coat", {
        "pbrMetallicRoughness": {
            "baseColorTexture": add_texture(rig, 128),
            "baseColorFactor": [0.9, 0.2, 0.1, 1],
            "metallicRoughnessTexture": add_texture(rig, 64),
        },
        "emissiveTexture": add_texture(rig, 64),
        "emissiveFactor": [0, 0.2, 0],
    })
    wear(rig, "Belt", {"pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.05, 0, 1]}})
    return rig


def worn(rig, folder):
    name = rig.save(folder / "hero.gltf")
    return ["--skeleton", name, "--part", name]


def page_sizes(path):
    model = Model(path)
    return [Image.open(io.BytesIO(model.view(image))).size for image in model.json["images"]]


def picture_gap(sartor, arguments, *options, cwd=None):
    """The mean difference between pictures of an outfit with and without an atlas."""
    pictures = []
    for name, extra in {"plain": [], "baked": ["--atlas", *options]}.items():
        model, picture = sartor.folder / f"{name}.glb", sartor.folder / f"{name}.png"
        sartor("merge", *arguments, *extra, "-o", model, cwd=cwd or sartor.folder)
        sartor("render", model, "--size", 160, "--views", 2, "--samples", 2, "-o", picture)
        pictures.append(np.asarray(Image.open(picture)).astype(int))
    drawn = pictures[0][..., 3] > 0
    return np.abs(pictures[0] - pictures[1])[drawn].mean()


@pytest.fixture
def outfits(shared):
    folder = shared / "data" / "characters"
    return folder, json.loads((folder / "outfits.json").read_text())


@pytest.mark.external
def test_the_nine_outfits_draw_at_once_from_fewer_texels(sartor, checker, outfits, tmp_path):
    folder, arguments = outfits

    def run(name):
        output = tmp_path / f"{name}.glb"
        report = sartor.json("merge", *arguments[name], "--atlas", "-o", output, cwd=folder)
        if name in ("kaykit-knight", "fantasy-peasant", "hubs-hoodie"):  # The benchmark checks all.
            checker("check_outfit.mjs", output, *arguments[name], "--morphs", "--normals",
                    cwd=folder)
        assert len(Model(output).json["meshes"][0]["primitives"]) == 1 + (name == "hubs-hoodie")
        assert report["warnings"] + report["notes"] == []
        assert report["atlas"]["scale"] == 1
        share = np.prod(page_sizes(output)[0]) / report["atlas"]["before"]["base_color_texels"]
        assert share <= (0.25 if name.startswith("kaykit") else 0.8), name

    with ThreadPoolExecutor(2) as pool:
        assert len(list(pool.map(run, arguments))) == 9


@pytest.mark.external
def test_a_real_outfit_with_normal_and_occlusion_maps_renders_alike(sartor, outfits):
    folder, arguments = outfits
    assert picture_gap(sartor, arguments["hubs-top-hat"], cwd=folder) < 1


@pytest.mark.external
def test_hidden_skin_takes_no_texels(sartor, outfits, tmp_path):
    folder, arguments = outfits
    words = ["merge", *arguments["fantasy-ranger"], "--atlas", "-o", tmp_path / "out.glb"]
    whole, hidden = (sartor.json(*words, *more, cwd=folder) for more in ([], ["--hide-covered"]))
    assert hidden["atlas"]["after"]["texels"] < whole["atlas"]["after"]["texels"] / 2


def test_every_map_renders_alike(sartor, hero, tmp_path):
    assert picture_gap(sartor, worn(hero, tmp_path)) < 0.5
    assert len(page_sizes(tmp_path / "baked.glb")) == 4


def test_the_summary_tells_what_was_saved(sartor, hero, tmp_path):
    arguments = ["merge", *worn(hero, tmp_path), "--atlas", "-o", "out.glb"]
    summary = sartor(*arguments).stdout
    sizes = page_sizes(tmp_path / "out.glb")
    before, after = 256**2 + 2 * 128**2 + 2 * 64**2, sum(x * y for x, y in sizes)
    assert f"3 draw calls to 1; {before} texels in 5 images to {after} in 4" in summary
    assert f"{sizes[0][0]} x {sizes[0][1]} px, at full resolution" in summary
    atlas = sartor.json(*arguments)["atlas"]
    assert atlas["before"] == {
        "draw_calls": 3, "images": 5, "texels": before, "base_color_texels": 256**2 + 128**2
    }
    assert (atlas["width"], atlas["height"], atlas["after"]["texels"]) == (*sizes[0], after)


def test_a_size_forces_the_resolution_down_and_says_so(sartor, hero, tmp_path):
    arguments = ["merge", *worn(hero, tmp_path), "-o", "out.glb", "--atlas-size"]
    assert "scaled down to" in sartor(*arguments, 100).stdout
    assert np.max(page_sizes(tmp_path / "out.glb")) <= 100
    assert "full resolution" in sartor(*arguments, 1024).stdout
    assert "16" in sartor.error(*arguments, 4, code=2)


@pytest.mark.external
def test_extensions_stay_apart_with_a_note(sartor, checker, hero, tmp_path):
    clearcoat = {"clearcoatFactor": 1, "clearcoatTexture": add_texture(hero, 8)}
    wear(hero, "Boots", {"name": "Patent", "extensions": {"KHR_materials_clearcoat": clearcoat}})
    wear(hero, "Gem", {"name": "Ruby", "extensions": {"KHR_materials_ior": {"ior": 1.75}}})
    hero.json["extensionsUsed"] = ["KHR_materials_clearcoat", "KHR_materials_ior"]
    arguments = worn(hero, tmp_path)
    report = sartor.json("merge", *arguments, "--atlas", "-o", "out.glb")
    assert [note.split('"')[1] for note in report["notes"]] == ["Patent", "Ruby"]
    figures = checker("check_outfit.mjs", "out.glb", *arguments, "--morphs", cwd=tmp_path)
    assert figures["primitives"] == 3
    assert Model(tmp_path / "out.glb").names("materials") == ["Atlas", "Ruby", "Patent"]
    assert page_sizes(tmp_path / "out.glb")[-1] == (8, 8)


def test_kept_attachments_share_the_atlas(sartor, hero, tmp_path):
    arguments = [*worn(hero, tmp_path), "--attach", "hero.gltf#Coat@Head", "--keep-attachments"]
    assert picture_gap(sartor, arguments) < 0.5
    baked = Model(tmp_path / "baked.glb").json
    assert (len(baked["meshes"]), len(baked["materials"])) == (2, 1)


def test_an_outfit_of_one_colour_needs_no_page(sartor, tmp_path):
    rig = Rig()
    rig.mesh("Body")
    report = sartor.json("merge", *worn(rig, tmp_path), "--atlas", "-o", "out.glb")
    assert (report["images"], report["primitives"], report["atlas"]["width"]) == (0, 1, 0)


def test_the_bytes_do_not_depend_on_threads(sartor, hero, tmp_path):
    for threads in 1, 5:
        sartor("merge", *worn(hero, tmp_path), "--atlas", "--threads", threads, "-o",
               f"{threads}.glb")
    assert (tmp_path / "1.glb").read_bytes() == (tmp_path / "5.glb").read_bytes()


def test_a_damaged_image_is_named_with_its_file(sartor, hero, tmp_path):
    hollow = b"\x89PNG\r\n\x1a\n\0\0\0\0IEND\xaeB`\x82"
    wear(hero, "Hat", {"occlusionTexture": add_texture(hero, 8, hollow)})
    hero.json["images"][-1]["name"] = "Felt"
    message = sartor.error("merge", *worn(hero, tmp_path), "--atlas", "-o", "out.glb")
    assert 'hero.gltf: image "Felt": damaged PNG' in message
    assert not (tmp_path / "out.glb").exists()
