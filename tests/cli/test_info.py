"""sartor info."""

import json
import struct

import pytest
from PIL import Image


def flag():
    """A triangle on a bone, with a morph, a texture and an animation, in three files."""
    floats = {"componentType": 5126, "bufferView": 0}
    primitive = {"attributes": {"POSITION": 0}, "material": 0, "targets": [{"POSITION": 0}]}
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "flag%20data.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [
            {**floats, "type": "VEC3", "count": 3},
            {**floats, "type": "SCALAR", "count": 2, "byteOffset": 8},
        ],
        "images": [{"name": "Cloth", "uri": "art\\布.png"}],
        "textures": [{"source": 0}],
        "materials": [{"name": "Silk", "emissiveTexture": {"index": 0}}],
        "meshes": [
            {"primitives": [primitive], "weights": [0.5], "extras": {"targetNames": ["Billow"]}}
        ],
        "nodes": [
            {"name": "Hand", "children": [2]},
            {"name": "Arm", "children": [0]},
            {"name": "Flag\x1b[2J", "mesh": 0},
        ],
        "animations": [
            {
                "name": "Wave",
                "samplers": [{"input": 1, "output": 1}],
                "channels": [{"sampler": 0, "target": {"node": 2, "path": "weights"}}],
            }
        ],
    }


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "kit" / "art").mkdir(parents=True)
    Image.new("RGB", (4, 2), "red").save(tmp_path / "kit" / "art" / "布.png")
    (tmp_path / "kit" / "flag data.bin").write_bytes(struct.pack("<9f", 0, 0, 0, 2, 0, 0, 0, 4, 0))
    (tmp_path / "kit" / "flag.gltf").write_text(json.dumps(flag()))
    return tmp_path / "kit"


def test_a_model_is_listed_for_people(sartor, folder):
    text = sartor("info", "kit/flag.gltf").stdout
    assert "1 triangle, 3 vertices, 1 draw call, 3 x 6 x 0 m at rest" in text
    assert "Flag [2J: 1 triangle, rigid on Hand; material Silk\n    morph Billow = 0.5" in text
    assert "Bones (2)\n  Arm\n    Hand\n" in text
    assert "Silk: opaque, emissive Cloth" in text
    assert "Cloth: 4 x 2" in text
    assert "Wave: 2.00 s, 1 channel\n" in text


def test_a_model_is_listed_for_scripts(sartor, folder):
    report = sartor.json("info", "kit/flag.gltf")
    assert (report["type"], report["triangles"], report["warnings"]) == ("model", 1, [])
    assert report["bounds"] == {"min": [0, 0, 0], "max": [3, 6, 0]}
    assert report["meshes"][0]["morphs"] == [{"name": "Billow", "weight": 0.5}]
    assert report["bones"][1] == {"name": "Hand", "parent": "Arm", "depth": 1, "joint": False}
    assert report["animations"] == [{"name": "Wave", "seconds": 2, "channels": 1}]


def test_a_file_saved_on_windows_reads_the_same(sartor, folder):
    text = json.dumps(flag(), indent="\t", sort_keys=True, ensure_ascii=False)
    (folder / "FLAG.GLTF").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert sartor.json("info", "kit/FLAG.GLTF") == sartor.json("info", "kit/flag.gltf")


def test_a_missing_image_is_a_warning_and_missing_data_an_error(sartor, folder):
    (folder / "art" / "布.png").unlink()
    done = sartor("info", "kit/flag.gltf")
    assert "kit/flag.gltf: image 0 is missing" in done.stderr and "Cloth: missing" in done.stdout
    (folder / "flag data.bin").write_bytes(bytes(20))
    assert "cut short" in sartor.error("info", "kit/flag.gltf")
    (folder / "flag data.bin").rename(folder / "flag_data.bin")
    assert "flag_data.bin" in sartor.error("info", "kit/flag.gltf")


def test_other_files_are_described_or_refused(sartor, folder):
    assert sartor.json("info", "kit/art/布.png")["width"] == 4
    sartor("pack", "kit/art", "-o", "atlas.json")
    assert sartor.json("info", "atlas.json")["type"] == "atlas"
    assert "布" in sartor("info", "atlas.json").stdout
    assert "3D models" in sartor.error("info", "kit/flag data.bin")
    assert "flag.gltf" in sartor.error("info", "kit/flog.gltf")
