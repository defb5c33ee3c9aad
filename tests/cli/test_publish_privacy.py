"""`sartor publish` ships the whole wardrobe, and nothing else of the artist's."""

import base64
import io
import re
import shutil

import numpy as np
import pytest
from catalogs import glb_json, index_of, items_of
from dolls import ROOT, draw, pixels, read_json, write_json
from PIL import Image, ImageCms, PngImagePlugin

SECRET = b"48.8584 N 2.2945 E"
OBJ = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def gltf(image):
    corners = np.array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1], "<f4").tobytes()
    attributes = {"POSITION": 0, "TEXCOORD_0": 1}
    floats = {"bufferView": 0, "componentType": 5126, "count": 3}
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "tile", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": image}],
        "accessors": [{**floats, "type": "VEC3"}, {**floats, "type": "VEC2", "byteOffset": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": len(corners)}],
        "buffers": [{"uri": data_uri(corners), "byteLength": len(corners)}],
    }


@pytest.fixture
def kit(root, tmp_path):
    draw(tmp_path, "kit-private/secret", "kit/textures/cloth")
    (tmp_path / "kit/prop").mkdir()
    shutil.copy(root / "samples/adventurer/skeleton.glb", tmp_path / "kit")
    write_json(tmp_path / "kit/wardrobe.json", {"slots": {"prop": {"mount": "chest"}}})
    return tmp_path / "kit"


def write_model(kit, kind, texture):
    if kind == "gltf":
        write_json(kit / "prop/a.gltf", gltf(texture))
    elif kind == "fbx":
        text = (ROOT / "tests/cli/models/door.fbx").read_text()
        text = re.sub(r'Content:[^"]*"[^"]*"', "", text)
        (kit / "prop/a.fbx").write_text(re.sub(r'"[^"]*paint\.png"', f'"{texture}"', text))
    else:
        (kit / "prop/a.obj").write_text(OBJ)
        (kit / "prop/a.mtl").write_text(f"newmtl m\nmap_Kd {texture}\n")


def refusal(sartor, wardrobe):
    message = sartor.error("publish", wardrobe, "-o", "site")
    assert not [path for path in (sartor.folder / "site").rglob("*") if path.is_file()]
    return message.split("sartor: error:")[1]


def shipped(sartor):
    return b"".join(path.read_bytes() for path in (sartor.folder / "site").rglob("*.*"))


@pytest.mark.parametrize("item", [{}, {"layers": [{"file": "hat/a.png"}, {"file": "hat/b.png"}]}])
def test_a_missing_item_stops_it(sartor, tmp_path, item):
    doll = draw(tmp_path / "doll", "hat/a")
    write_json(doll / "wardrobe.json", {"slots": {"hat": {"items": {"b": item}}}})
    assert 'item "hat/b": ' in refusal(sartor, doll)


@pytest.mark.parametrize("link, target", [("hat/b.png", "private/b.png"), ("hair", "private")])
def test_a_link_that_leads_out_stops_it(sartor, tmp_path, link, target):
    draw(tmp_path, "doll/hat/a", "private/b")
    (tmp_path / "doll" / link).symlink_to(tmp_path / target)
    assert "leads outside the wardrobe" in refusal(sartor, "doll")


def test_links_to_the_wardrobe_and_within_it_are_followed(sartor, tmp_path):
    doll = draw(tmp_path / "doll", "hat/a")
    (doll / "hat/b.png").symlink_to("a.png")
    (tmp_path / "link").symlink_to(doll)
    assert sartor.json("publish", "link", "-o", "site")["items"] == 2


@pytest.mark.parametrize("kind", ["gltf", "obj", "fbx"])
@pytest.mark.parametrize("way", ["../../kit-private/secret.png", "ABSOLUTE", "link/secret.png"])
def test_a_texture_outside_stops_it(sartor, tmp_path, kit, kind, way):
    (kit / "prop/link").symlink_to(tmp_path / "kit-private")
    write_model(kit, kind, way.replace("ABSOLUTE", str(tmp_path / "kit-private/secret.png")))
    message = refusal(sartor, kit)
    assert "leads outside the wardrobe" in message and "kit-private/secret.png" in message
    write_model(kit, kind, "../Textures/cloth.png")
    assert "texture" not in sartor("publish", kit, "-o", "site").stderr.replace(str(kit), "")
    assert any("needs" in facts for facts in index_of(tmp_path / "site")["files"].values())


def test_a_buffer_outside_stops_it(sartor, tmp_path, kit):
    model = gltf("../textures/cloth.png")
    (tmp_path / "notes.txt").write_bytes(bytes(60))
    model["buffers"][0]["uri"] = "%2e%2e/../notes.txt"
    write_json(kit / "prop/a.gltf", model)
    assert "notes.txt" in refusal(sartor, kit)


@pytest.mark.parametrize("kind", ["gltf", "obj", "fbx"])
@pytest.mark.parametrize("content", [None, "version 1 of a pointer to a large file"])
def test_a_texture_that_is_missing_or_no_image_stops_it(sartor, kit, kind, content):
    write_model(kit, kind, "wool.png")
    if content:
        (kit / "prop/wool.png").write_text(content)
    assert "wool.png" in refusal(sartor, kit)
    assert "warning" in sartor("dress", kit, "--wear", "prop=a", "-o", "a.glb").stderr


def test_missing_materials_stop_it(sartor, kit):
    (kit / "prop/b.obj").write_text(OBJ)
    assert "a.mtl" in refusal(sartor, kit)


def tagged(kind, **options):
    """A picture with every kind of metadata, and a colour profile."""
    values = np.random.default_rng(1).integers(0, 256, (40, 24, 3), dtype=np.uint8)
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x010E], exif[0x0112] = SECRET.decode(), 1
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", SECRET.decode())
    text.add_text("Comment", SECRET.decode(), zip=True)
    text.add_itxt("XML:com.adobe.xmp", SECRET.decode())
    text.add(b"prVt", SECRET, after_idat=True)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    image = Image.fromarray(values).convert(options.pop("mode", "RGB"))
    image.save(file, kind, exif=exif, pnginfo=text, icc_profile=profile, **options)
    data = file.getvalue()
    if kind == "JPEG":
        size = (len(SECRET) + 2).to_bytes(2, "big")
        notes = b"".join(bytes([255, code]) + size + SECRET for code in (0xE1, 0xE2, 0xED, 0xFE))
        last_scan = data.rindex(b"\xff\xda")
        data = data[:last_scan] + notes + data[last_scan:]
    return data + SECRET


@pytest.mark.parametrize("embedded", [False, True])
@pytest.mark.parametrize(
    "kind, options",
    [
        ("JPEG", {}),
        ("JPEG", {"progressive": True}),
        ("JPEG", {"mode": "L"}),
        ("PNG", {}),
        ("PNG", {"mode": "P", "transparency": 0}),
    ],
)
def test_a_texture_loses_its_metadata_and_looks_the_same(
    sartor, tmp_path, kit, kind, options, embedded
):
    source = kit / f"prop/photo.{kind.lower()}"
    source.write_bytes(tagged(kind, **options))
    write_model(kit, "gltf", data_uri(source.read_bytes()) if embedded else source.name)
    sartor("publish", kit, "-o", "site")
    index = index_of(tmp_path / "site")
    (path,) = index["files"][items_of(index)["prop/a"]["file"]]["needs"]
    assert SECRET not in shipped(sartor) and b"zTXt" not in shipped(sartor)
    assert np.array_equal(pixels(tmp_path / "site" / path), pixels(source))
    image = Image.open(tmp_path / "site" / path)
    assert not image.getexif() and image.info["icc_profile"]


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_layer_loses_its_metadata(sartor, tmp_path, kind):
    (tmp_path / "doll/hat").mkdir(parents=True)
    (tmp_path / f"doll/hat/a.{kind.lower()}").write_bytes(tagged(kind))
    sartor("publish", "doll", "-o", "site")
    assert SECRET not in shipped(sartor)


def test_local_paths_leave_a_model_and_the_games_own_data_stays(sartor, tmp_path, kit):
    model = gltf("../textures/cloth.png")
    own = {"prefab": "/Game/Hats/Cap", "url": "https://localhost/home/a.png", "scale": 0.1}
    local = {
        "C:\\Users\\artist\\My Hats\\cap.blend": "cap.blend",
        "Made from /home/artist/cap.fbx, twice": "Made from cap.fbx, twice",
        "\\\\studio\\artist\\cap.psd": "cap.psd",
        "file:///Users/artist/cap.png": "cap.png",
        "/projects/artist/cap.ma": "cap.ma",
        "D:/artist": "",
    }
    model["nodes"][0]["extras"] = {**own, "sources": list(local)}
    model["images"][0]["name"] = "C:\\artist\\cloth.png"
    model["materials"][0]["extras"] = {"map": {"from": "/Volumes/artist/cloth.spp"}}
    write_json(kit / "prop/a.gltf", model)
    assert "local paths" in sartor("publish", kit, "-o", "site").stderr
    assert b"artist" not in shipped(sartor)
    part = glb_json(tmp_path / "site" / items_of(index_of(tmp_path / "site"))["prop/a"]["file"])
    assert part["nodes"][0]["extras"] == {**own, "sources": list(local.values())}
    sartor("dress", "site", "--wear", "prop=a", "-o", "a.gltf")
    assert len(read_json(tmp_path / "a.gltf")["images"]) == 1
