"""`sartor render`, on a red triangle that slides to the right, and on real models."""

import base64
import json
import struct

import numpy as np
import pytest
from PIL import Image
from rigs import Rig


@pytest.fixture
def slider(tmp_path):
    data = struct.pack("<17f", -1, -1, 0, 0, -1, 0, -1, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0)
    kinds = [
        {"byteOffset": 0, "count": 3, "type": "VEC3"},
        {"byteOffset": 36, "count": 2, "type": "SCALAR"},
        {"byteOffset": 44, "count": 2, "type": "VEC3"},
    ]
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
        "animations": [
            {"name": "Slide", "channels": [channel], "samplers": [{"input": 1, "output": 2}]}
        ],
        "accessors": [{"bufferView": 0, "componentType": 5126, **kind} for kind in kinds],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    (tmp_path / "slider.gltf").write_text(json.dumps(model))
    return "slider.gltf"


def render(sartor, model, *options):
    sartor("render", model, "-o", "out/p.png", *options)
    return np.array(Image.open(sartor.folder / "out/p.png").convert("RGBA"))


def test_a_picture_is_framed_antialiased_and_transparent(sartor, slider):
    alpha = render(sartor, slider)[..., 3]
    rows, columns = np.nonzero(alpha)
    assert alpha.shape == (512, 512)
    assert 10 < rows.min() < 30 and 482 < rows.max() < 502
    assert abs(columns.min() + columns.max() - 511) <= 4
    assert len(np.unique(alpha)) > 8


def test_an_animation_moves_the_model_within_a_fixed_frame(sartor, slider):
    fixed = "--frame 0,0,0,2 --fov 0 --yaw 0 --pitch 0 --size 64 --unlit".split()
    rest = render(sartor, slider, *fixed)
    assert rest[60, 4].tolist() == [255, 0, 0, 255]
    for name in "Slide", "0":
        moved = render(sartor, slider, *fixed, "--animation", name, "--time", 0.5)
        assert np.array_equal(moved, np.roll(rest, 16, axis=1))


def test_the_reported_frame_draws_the_same_picture(sartor, slider):
    frame = sartor.json("render", slider, "-o", "p.png", "--size", 64)["frame"]
    again = render(sartor, slider, "--size", 64, "--frame", ",".join(map(str, frame)))
    assert np.array_equal(again, render(sartor, slider, "--size", 64))


def test_views_stand_in_a_row_on_the_background(sartor, slider):
    picture = render(sartor, slider, *"--views 2 --size 40 --width 30 --background 12AB56".split())
    is_background = (picture == [0x12, 0xAB, 0x56, 255]).all(axis=2)
    assert picture.shape == (40, 60, 4)
    assert not is_background[:, :30].all() and is_background[:, 30:].all()


def test_a_time_past_the_end_gets_a_warning(sartor, slider):
    done = sartor("render", slider, "-o", "p.png", "--animation", "Slide", "--time", 24)
    assert "ends at 1 s" in done.stderr


def test_an_empty_scene_gets_a_warning(sartor, tmp_path):
    (tmp_path / "rig.gltf").write_text('{"asset": {"version": "2.0"}, "nodes": [{}]}')
    assert "no triangles" in sartor("render", "rig.gltf", "-o", "p.png").stderr


@pytest.mark.parametrize(
    "options, code, cause",
    [
        ("-o p.png --animation slid", 1, "Slide"),
        ("-o p.png --views 40", 1, "16384"),
        ("-o slider.gltf", 1, ".png"),
        ("-o p.png --time 1", 2, "--animation"),
        ("-o p.png --frame 0,0,0", 2, "a point and a height"),
        ("-o p.png --background reddish", 2, "colour"),
    ],
)
def test_mistakes_are_named(sartor, slider, tmp_path, options, code, cause):
    assert cause in sartor.error("render", slider, *options.split(), code=code)
    assert not (tmp_path / "p.png").exists()


def test_a_real_character_is_textured_and_the_same_on_any_threads(sartor, shared):
    fox = next((shared / "data/khronos/Fox").glob("*.gl*"))
    options = ["--animation", "Run", "--time", 0.4, "--views", 3, "--size", 96, "--threads"]
    picture = render(sartor, fox, *options, 1)
    assert np.array_equal(picture, render(sartor, fox, *options, 5))
    red, green, blue, _ = np.median(picture[picture[..., 3] == 255], axis=0)
    assert red > green + 30 > blue + 50


def test_hidden_nodes_and_their_children_are_not_drawn(sartor, tmp_path):
    hidden = {"KHR_node_visibility": {"visible": False}}
    rig = Rig()
    rig.mesh("Body")
    rig.save(tmp_path / "plain.gltf")
    rig.mesh("Cape", rig.node("Spares", extensions=hidden))
    rig.json["extensionsUsed"] = rig.json["extensionsRequired"] = list(hidden)
    rig.save(tmp_path / "kit.gltf")
    next(node for node in rig.json["nodes"] if node["name"] == "Body")["extensions"] = hidden
    rig.save(tmp_path / "none.gltf")
    said = {name: sartor("render", f"{name}.gltf", "--size", 32, "-o", f"{name}.png").stderr
            for name in ("plain", "kit", "none")}
    assert (tmp_path / "kit.png").read_bytes() == (tmp_path / "plain.png").read_bytes()
    assert said["kit"] == "" and "hides all its meshes" in said["none"]
    assert not np.array(Image.open(tmp_path / "none.png")).any()
