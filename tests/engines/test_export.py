"""`atlas export` and `pack --format`. The readers here follow each engine's own importer."""

import json
import plistlib
import re
import shutil
from urllib.parse import unquote

import jsonschema
import numpy as np
import pytest
from PIL import Image
import wares
from atlas_helpers import snapshot
from wares import BORDERS, PANEL, PIVOT, PIVOTED

FORMATS = ["sartor", "pixi", "phaser", "libgdx", "cocos", "unity", "ngui", "godot"]
RECEIPT = ".atlas.sartor-export"
EXPORT = ["atlas", "export", "own/atlas.json", "--format"]


@pytest.fixture
def art(tmp_path):
    return wares.make_art(tmp_path / "art")


def numbers(text):
    return [float(word) for word in re.findall(r"-?[\d.]+", text)]


def read_cocos(folder):
    found, frames = {}, {}
    for path in folder.glob("*.plist"):
        sheet = plistlib.loads(path.read_bytes())
        page = wares.read_image(folder / sheet["metadata"]["textureFileName"])
        assert sheet["metadata"]["format"] == 3
        assert numbers(sheet["metadata"]["size"]) == list(page.shape[1::-1])
        frames.update(sheet["frames"])
        for name, frame in sheet["frames"].items():
            size = np.array(numbers(frame["spriteSourceSize"]), int)
            if "vertices" in frame:
                keys = ["vertices", "verticesUV", "triangles"]
                mesh = [[int(word) for word in frame[key].split(" ")] for key in keys]
                found[name] = wares.rasterise(page, size, *mesh)
            else:
                offset = np.multiply(numbers(frame["spriteOffset"]), (1, -1))
                corner = (size - numbers(frame["spriteSize"])) / 2 + offset
                box = numbers(frame["textureRect"])
                found[name] = wares.paste(page, size, corner, box, frame["textureRotated"])
    return found, frames


def read_unity(folder, art):
    """Only the pivot tells where a sprite lay on its canvas."""
    found, borders = {}, {}
    for path in folder.glob("*.tpsheet"):
        lines = path.read_text().splitlines()
        settings = dict(line[1:].split("=") for line in lines if line.startswith(":"))
        page = wares.read_image(folder / settings["texture"])
        assert settings["size"] == f"{page.shape[1]}x{page.shape[0]}"
        for line in (line for line in lines if line and line[0] not in "#:"):
            name, *fields = line.split(";")
            name, fields = unquote(name), np.array(fields, float)
            corner, box, pivot, borders[name], (count,), rest = np.split(fields, [2, 4, 6, 10, 11])
            vertices = rest[: 2 * int(count)].reshape(-1, 2)
            triangle_count, triangles = rest[vertices.size], rest[vertices.size + 1 :]
            assert len(triangles) == 3 * triangle_count
            size = art[name].shape[1::-1]
            origin = np.multiply(PIVOT if name == PIVOTED else 0.5, size)
            points = np.round((vertices - pivot * box) * (1, -1) + origin, 3)
            uvs = (corner + vertices) * (1, -1) + (0, page.shape[0])
            found[name] = wares.rasterise(page, size, points, uvs, triangles.astype(int))
    return found, borders


def read_ngui(folder):
    """NGUI knows neither rotation nor meshes."""
    found = {}
    for path in folder.glob("*.json"):
        sheet = json.loads(path.read_text())
        page = wares.read_image(folder / sheet["meta"]["image"])
        for name, frame in sheet["frames"].items():
            keys = ["sourceSize", "spriteSourceSize", "frame"]
            size, trim, box = (list(frame[key].values()) for key in keys)
            found[name] = wares.paste(page, size, trim[:2], box)
    return found


@pytest.mark.parametrize("shape", ["rect", "tight"])
def test_cocos_keeps_the_layout_and_the_pivot(sartor, art, tmp_path, shape):
    art["two\r\nlines:\t.png"] = art[PIVOTED]
    wares.save(tmp_path / "art", art)
    wares.pack(sartor, "--shape", shape)
    report = wares.export(sartor, "cocos")
    found, frames = read_cocos(tmp_path / "out")
    wares.assert_same_art(found, art)
    assert not report["repacked"] and "reads no borders" in report["warnings"][0]
    assert any(frame["textureRotated"] for frame in frames.values())
    assert ("vertices" in frames[PIVOTED]) == (shape == "tight")
    assert frames[PIVOTED]["anchor"] == "{0.25,0.25}"


@pytest.mark.parametrize("shape", ["rect", "tight"])
def test_unity_gets_upright_sprites_that_line_up_by_their_pivots(sartor, art, tmp_path, shape):
    art[":colon.png"] = art[PIVOTED]
    wares.save(tmp_path / "art", art)
    wares.pack(sartor, "--shape", shape)
    report = wares.export(sartor, "unity")
    found, borders = read_unity(tmp_path / "out", art)
    wares.assert_same_art(found, art)
    assert list(borders[PANEL]) == [BORDERS[s] for s in ("left", "right", "top", "bottom")]
    assert report["repacked"] and "cannot hold rotation" in report["notes"][0]
    assert report["shape"] == shape and "loses the source canvas" in report["warnings"][0]
    assert all(side % 4 == 0 and side <= 66 for size in report["page_sizes"] for side in size)


def test_ngui_gets_upright_rectangles(sartor, art, tmp_path):
    wares.pack(sartor, "--shape", "tight")
    report = wares.export(sartor, "ngui")
    wares.assert_same_art(read_ngui(tmp_path / "out"), art)
    assert "tight shapes or rotation" in report["notes"][0]
    assert all(text in str(report["warnings"]) for text in ["one page", "no pivots", "no borders"])


def test_pages_grow_to_a_multiple_of_4_without_moving_a_sprite(sartor, art, tmp_path):
    packed = sartor.json("pack", "art", "-o", "own/atlas.json", "--no-rotate", "--multiple", 7)
    report = wares.export(sartor, "ngui")
    assert not report["repacked"] and report["page_sizes"] != packed["page_sizes"]
    assert all(side % 28 == 0 for side in report["page_sizes"][0])
    own, out = (json.loads((tmp_path / f / "atlas.json").read_text()) for f in ("own", "out"))
    assert all(own["frames"][name]["frame"] == f["frame"] for name, f in out["frames"].items())
    wares.assert_same_art(read_ngui(tmp_path / "out"), art)


def test_libgdx_turns_the_extruded_rim_with_its_sprite(sartor, art, tmp_path):
    wares.pack(sartor, "--extrude", 2)
    assert not wares.export(sartor, "libgdx")["repacked"]
    turned = 0
    for text in (tmp_path / "out" / "atlas.atlas").read_text().split("\n\n"):
        page = wares.read_image(tmp_path / "out" / text.splitlines()[0])[..., 3]
        for place in re.findall(r"rotate: true\n  xy: (.*\n.*)", text):
            x, y, height, width = map(int, numbers(place))
            inner = page[y : y + height, x : x + width]
            outer = page[y - 2 : y + height + 2, x - 2 : x + width + 2]
            assert np.array_equal(outer, np.pad(inner, 2, "edge"))
            turned += 1
    assert turned > 0


@pytest.mark.parametrize(
    "name, file, said, told",
    [
        ("libgdx", "atlas.atlas", "pma: true\nscale: 0.5\n", ""),
        ("cocos", "atlas.plist", "premultiplyAlpha</key><true/>", "at 2 times"),
        ("unity", "atlas.tpsheet", ":alphahandling=PremultiplyAlpha", "at 2 times"),
        ("phaser", "atlas.json", '"scale": 0.5', "straight alpha"),
        ("ngui", "atlas.json", '"scale": "0.5"', "premultiplied shader"),
        ("godot", "atlas.sprites/blank.tres", '"pixel_size": 2', "Premult Alpha"),
    ],
)
def test_scale_and_premultiplication_are_carried_or_told(sartor, art, name, file, said, told):
    sartor("pack", "art", "-o", "own/atlas.json", "--scale", 0.5, "--premultiply")
    report = wares.export(sartor, name)
    assert said in (sartor.folder / "out" / file).read_text()
    assert told in str(report["notes"] + report["warnings"])


@pytest.mark.parametrize("name", FORMATS[2:])
def test_pack_gives_what_exporting_its_layout_gives(sartor, art, tmp_path, name):
    report = sartor.json("pack", "art", "-o", "packed/atlas.json", "--format", name, "--rotate")
    upright = name in ("phaser", "unity", "ngui", "godot")
    assert ("cannot hold rotation" in str(report["notes"])) == upright
    options = ["--rotate"] * (not upright) + ["--multiple", 4] * (name in ("unity", "ngui"))
    sartor("pack", "art", "-o", "own/atlas.json", *options)
    assert not wares.export(sartor, name)["repacked"]
    packed, exported = ({**snapshot(tmp_path / f), RECEIPT: None} for f in ("packed", "out"))
    assert packed == exported
    assert (tmp_path / report["atlas"]).is_file()


def test_pack_takes_the_formats_extension_and_passes_over_its_own_pages(sartor, art, tmp_path):
    words = ["pack", "art", "--format", "libgdx", "--shape", "tight", "--depfile", "d", "-o"]
    for _ in range(2):
        report = sartor.json(*words, "art/ui.atlas", "--preview", "preview.png")
        assert report["sprites"] == len(art) and "tight shapes" in report["notes"][0]
    assert (tmp_path / "d").read_text().startswith("art/ui.atlas: ")
    assert "out/atlas.atlas" in sartor.error(*words, "ui.plist", code=2)
    assert "is an input" in sartor.error(*words, "art/blank.atlas")
    assert "libgdx" in sartor.error("pack", "art", "-o", "a.json", "--format", "libgx", code=2)
    assert "--format" in sartor.error("pack", "art", "-o", "a.json", "--no-extensions", code=2)


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_removes_only_what_the_last_one_left(sartor, art, tmp_path, name):
    sartor("pack", "art", "-o", "own/atlas.json", "--max-size", 52)
    assert wares.export(sartor, name)["pages"] > 2
    mine = {"atlas-2.png": b"painted over", "atlas-90.png": b"never exported"}
    for file, data in mine.items():
        (tmp_path / "out" / file).write_bytes(data)
    (tmp_path / "art" / "blank.png").unlink()
    sartor("pack", "art", "-o", "own/atlas.json")
    wares.export(sartor, name)
    wares.export(sartor, name, output="fresh")
    assert snapshot(tmp_path / "out") == {**snapshot(tmp_path / "fresh"), **mine}


@pytest.mark.parametrize("name", FORMATS)
def test_no_sartor_atlas_is_ever_overwritten(sartor, art, tmp_path, name):
    sartor("pack", "art", "-o", "own/atlas.json")
    shutil.copytree(tmp_path / "own", tmp_path / "renamed")
    (tmp_path / "renamed" / "atlas.json").rename(tmp_path / "renamed" / "ui.json")
    wares.export(sartor, "sartor", output="edited")
    sartor("atlas", "set", "edited/atlas.json", PIVOTED, "--pivot", "0,0")
    before = snapshot(tmp_path)
    assert "is an input" in sartor.error(*EXPORT, name, "-o", "own")
    for folder in ("renamed", "edited"):
        assert "is a Sartor atlas" in sartor.error(*EXPORT, name, "-o", folder)
    if name not in ("sartor", "pixi"):
        words = ["pack", "art", "-o", "own/atlas.json", "--format", name]
        assert "is a Sartor atlas" in sartor.error(*words)
    assert snapshot(tmp_path) == before


def pack_named(sartor, *names):
    """Makes an atlas with names that no file needs to have had."""
    wares.save(sartor.folder / "art", {"a.png": wares.ell(0, 4, 4, (12, 8))})
    sartor("pack", "art", "-o", "own/atlas.json", "--trim-margin", 0)
    path = sartor.folder / "own" / "atlas.json"
    atlas = json.loads(path.read_text())
    path.write_text(json.dumps({**atlas, "frames": {n: atlas["frames"]["a.png"] for n in names}}))


@pytest.mark.parametrize(
    "name, sprites, cause",
    [
        ("libgdx", ["a:b"], "a colon"),
        ("libgdx", ["a\nb"], "a line break"),
        ("libgdx", [" a"], "a space at either end"),
        ("unity", ["a\rb"], "a line break"),
        ("unity", ["a/b", "a-b"], 'both be "a-b"'),
        ("ngui", ["a.png", "a.tga"], 'both be "a"'),
        ("cocos", ["a\x01"], "a control character"),
        ("godot", ["a.png", "a.jpg"], "both become atlas.sprites/a.tres"),
    ],
)
def test_a_name_that_a_format_cannot_hold_is_refused(sartor, tmp_path, name, sprites, cause):
    pack_named(sartor, *sprites)
    assert cause in sartor.error(*EXPORT, name, "-o", "out")
    assert not (tmp_path / "out").exists()


def test_no_name_leads_godots_files_out_of_their_folder(sartor, tmp_path):
    names = ["../../up.png", "/root.png", "a//b.png", "a/./b.png", "C:\\d.png", "..\\e", "a/b.png"]
    pack_named(sartor, *names)
    wares.export(sartor, "godot")
    resources = list(tmp_path.rglob("*.tres"))
    assert len(resources) == len(names)
    assert all(path.is_relative_to(tmp_path / "out" / "atlas.sprites") for path in resources)


@pytest.mark.parametrize("flaw", ["trimmed borders", "fractional mesh"])
def test_another_packers_layout_is_repacked_where_no_engine_takes_it(sartor, tmp_path, flaw):
    pack_named(sartor, "a.png")
    path = tmp_path / "own" / "atlas.json"
    atlas = json.loads(path.read_text())
    del atlas["meta"]["sartor"]
    if flaw == "trimmed borders":
        atlas["frames"]["a.png"]["borders"] = dict.fromkeys(BORDERS, 1)
    else:
        uvs = np.array([[0.25, 0.25], [4, 0], [4, 4], [0, 4]])
        mesh = {"vertices": (uvs + (5, 2)).tolist(), "verticesUV": uvs.tolist()}
        atlas["frames"]["a.png"].update(mesh, triangles=[[0, 1, 2], [0, 2, 3]])
    path.write_text(json.dumps(atlas))
    assert wares.export(sartor, "cocos")["repacked"]
    found, _ = read_cocos(tmp_path / "out")
    wares.assert_same_art(found, {"a.png": wares.read_image(tmp_path / "art" / "a.png")})


def test_extensions_can_be_dropped(sartor, tmp_path):
    pack_named(sartor, "a.b/hat.PNG", "walk.9.png", "v1.2")
    wares.export(sartor, "libgdx", "--no-extensions")
    lines = (tmp_path / "out" / "atlas.atlas").read_text().splitlines()
    assert [line for line in lines[1:] if ":" not in line] == ["a.b/hat", "v1.2", "walk.9"]
    pack_named(sartor, "a.png", "a.jpg")
    assert "extensions are dropped" in sartor.error(*EXPORT, "cocos", "-o", "o", "--no-extensions")


def test_the_replacement_is_exported_unless_the_atlas_itself_is_asked_for(sartor, art, tmp_path):
    sartor("pack", "art/ui", "-o", "own/atlas.json")
    sartor("pack", "art", "-o", "own/other.json")
    path = tmp_path / "own" / "atlas.json"
    path.write_text(path.read_text().replace('"page":', '"replacement": "other.json", "page":'))
    assert wares.export(sartor, "phaser")["sprites"] == len(art)
    assert wares.export(sartor, "pixi", "--own", "--force")["sprites"] == 1
    assert "replacement" not in (tmp_path / "out" / "atlas.json").read_text()


def test_the_frozen_receipt_is_read_and_a_newer_one_refused(sartor, root, tmp_path):
    schema = json.loads((root / "docs/schemas/export-receipt.schema.json").read_text())
    pack_named(sartor, "a.png")
    out = tmp_path / "out"
    out.mkdir()
    shutil.copy(root / "tests/fixtures/export-receipt-v1.json", out / RECEIPT)
    jsonschema.validate(json.loads((out / RECEIPT).read_text()), schema)
    (out / "atlas.atlas").write_text(
        "atlas.png\nsize: 1, 1\nformat: RGBA8888\nfilter: Linear, Linear\nrepeat: none\n"
    )
    wares.export(sartor, "cocos", "--force")
    assert sorted(snapshot(out)) == [RECEIPT, "atlas.plist", "atlas.png"]
    jsonschema.validate(json.loads((out / RECEIPT).read_text()), schema)
    (out / RECEIPT).write_text('{"version": 3}')
    assert "may be deleted" in sartor.error(*EXPORT, "cocos", "-o", "out")


@pytest.mark.parametrize("name", ["phaser", "libgdx", "ngui", "godot"])
def test_a_receipt_that_names_no_atlas_still_tells_another_by_its_sprites(sartor, tmp_path, name):
    for folder, sprite in ("ui", "panels/dial"), ("foes", "orc"), ("more", "panels/dial"):
        (tmp_path / folder / "panels").mkdir(parents=True)
        Image.new("RGBA", (len(folder), 4), "red").save(tmp_path / folder / f"{sprite}.png")
        sartor("pack", folder, "-o", f"packed/{folder}/atlas.json")

    def export(folder, code=0):
        atlas = f"packed/{folder}/atlas.json"
        return sartor("atlas", "export", atlas, "--format", name, "-o", "out", code=code)

    export("ui")
    receipt = tmp_path / "out" / RECEIPT
    files = json.loads(receipt.read_text())["files"]
    receipt.write_text(json.dumps({"version": 1, "files": files}))
    before = snapshot(tmp_path / "out")
    assert "an atlas with other sprites" in export("foes", code=1).stderr
    assert snapshot(tmp_path / "out") == before
    export("more")
