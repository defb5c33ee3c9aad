"""The Paint tab's routes. The page is tested in paint.test.js."""

import io
import json
import random
import shutil
import struct

import numpy as np
import pytest
from PIL import Image

MODEL = "adventurer/top/tunic.glb"
RED = {"radius": 0.04, "color": "#ff0000", "spacing": 0.2}


def ray(x, y, pressure=1):
    """From in front of the sample character."""
    return struct.pack("<10f", x, y, 1, 0, 0, 0, 0, 0, -1, pressure)


class Page:
    """Keeps a copy of the image from the tiles that it is sent, as the page does."""

    def __init__(self, server, **subject):
        self.server = server
        self.opened = server.call("paint.open", **{"model": MODEL, **subject})
        assert "error" not in self.opened
        self.texels = np.zeros((self.opened["height"], self.opened["width"], 4), np.uint8)
        self.take(self.opened)

    def take(self, answer):
        pixels = io.BytesIO(answer["blobs"][1])
        for x, y, width, height in struct.iter_unpack("<4i", answer["blobs"][0]):
            tile = np.frombuffer(pixels.read(4 * width * height), np.uint8)
            self.texels[y:, x:][:height, :width] = tile.reshape(height, width, 4)

    def call(self, route, *blobs, **fields):
        fields = {"painting": self.opened["painting"], **fields}
        answer = self.server.call(f"paint.{route}", *blobs, **fields)
        if len(answer["blobs"]) >= 2:
            self.take(answer)
        return answer

    def begin(self, brush, **pose):
        stroke = {"brush": brush, "dabs": [], **pose}
        return self.call("begin", json.dumps({"strokes": [stroke]}).encode())

    def stroke(self, brush, *rays, **pose):
        assert "error" not in self.begin(brush, **pose)
        for dab in rays:
            assert "error" not in self.call("dab", dab)
        return self.call("end")


@pytest.fixture
def folder(server, root):
    shutil.copytree(root / "samples/adventurer", server.folder / "adventurer")
    shutil.copy(root / "samples/doll/hat/bow.png", server.folder)
    return server.folder


def pixels_of(file):
    return np.array(Image.open(file).convert("RGBA"))


@pytest.mark.parametrize(
    "subject, pad",
    [({"blank": 512}, False), ({"mask": "ground", "blank": 256, "uv": 0}, True)],
)
def test_the_command_makes_the_saved_files_from_the_saved_strokes(
    server, folder, sartor, subject, pad
):
    page = Page(server, **subject)
    page.stroke({**RED, "mirror": "x"}, ray(0.02, 0.62, 0.3), ray(0.06, 0.66), ray(0.1, 0.7, 0.8))
    page.stroke({**RED, "color": "#0000ff"}, ray(0, 0.6))
    page.call("seek", done=1)
    page.stroke({"radius": 0.08, "decal": "bow.png"}, ray(0, 0.65))
    (folder / "bow.png").unlink()
    page.stroke({**RED, "color": "#00ff0080", "channels": "ga"}, ray(-0.05, 0.6))
    assert page.stroke({**RED, "erase": True}, ray(0.06, 0.66))["done"] == 4
    for name in ["a.png", "a.glb", "out/a.json"]:
        assert "error" not in page.call("save", path=name, pad=pad)
    options = [f"--{key}={value}" for key, value in subject.items()] + ["--pad"] * pad
    for kind in ["png", "glb"]:
        sartor("paint", MODEL, "--strokes", "out/a.json", *options, "-o", f"b.{kind}", cwd=folder)
        assert (folder / f"a.{kind}").read_bytes() == (folder / f"b.{kind}").read_bytes()
    assert page.texels[..., :3].any()
    assert pad or np.array_equal(page.texels, pixels_of(folder / "a.png"))


def test_only_changed_tiles_travel_and_history_is_exact_and_kept(server, folder):
    page = Page(server, blank=1024)
    states = [page.texels.copy()]
    page.begin({**RED, "radius": 0.01})
    boxes, pixels, hit = page.call("dab", ray(0, 0.65))["blobs"]
    assert 0 < len(pixels) < page.texels.size / 100
    assert struct.unpack("<12f", hit)[8:] == (255, 0, 0, 255)
    assert page.call("dab", ray(0, 0.65))["blobs"][1] == b""
    page.call("end")
    for x in [0.05, -0.05]:
        states.append(page.texels.copy())
        page.stroke(RED, ray(x, 0.6))
    states.append(page.texels.copy())
    missed = page.stroke(RED, ray(5, 5))
    assert missed["idle"] and missed["done"] == 3
    for done in [0, 3, 1, 2]:
        page.call("seek", done=done)
        assert np.array_equal(page.texels, states[done])

    page.begin(RED)
    page.call("dab", ray(0, 0.7))
    again = Page(server, blank=1024)
    assert (again.opened["done"], again.opened["count"]) == (2, 3)
    assert np.array_equal(again.texels, states[2])
    again.call("seek", done=3)
    assert np.array_equal(again.texels, states[3])
    assert "not open" in page.call("seek")["error"]

    (second,) = folder.glob(".sartor/paint/*/00000002.json")
    second.write_text("{")
    mended = Page(server, blank=1024)
    assert mended.opened["done"] == 2 and "left out" in mended.opened["warnings"][0]
    assert second.with_suffix(".json.damaged").read_text() == "{"


def test_a_stroke_that_the_model_no_longer_allows_is_undone_and_kept(server, folder):
    page = Page(server, blank=64)
    page.stroke(RED, ray(0, 0.65))
    page.stroke(RED, ray(0, 0.6))
    (last,) = folder.glob(".sartor/paint/*/00000002.json")
    last.write_text(last.read_text().replace('"dabs"', '"animation": "Gone", "dabs"'))
    again = Page(server, blank=64)
    assert (again.opened["done"], again.opened["count"]) == (1, 2)
    assert "Gone" in again.opened["warnings"][0]


def test_bad_requests_are_refused_and_painting_goes_on(server, folder):
    assert "not open" in server.call("paint.dab", ray(0, 0))["error"]
    (folder / "bad.glb").write_bytes(b"glTF")
    for fields, cause in [
        ({"model": "bad.glb"}, "bad.glb"),
        ({"model": "../a.glb"}, "inside the open folder"),
        ({"model": MODEL, "texture": "../a.png"}, "inside the open folder"),
        ({"model": MODEL, "blank": 1 << 20}, "blank"),
        ({"model": MODEL, "material": "Velvet"}, "Velvet"),
        ({"model": MODEL, "blank": 8, "uv": 5}, "TEXCOORD_5"),
        ({"model": MODEL, "item": {}}, "wardrobe"),
    ]:
        assert cause in server.call("paint.open", **fields)["error"]
    page = Page(server, blank=64)
    before = page.texels.copy()
    assert "no stroke" in page.call("dab", ray(0, 0.65))["error"]
    assert "no stroke" in page.call("end")["error"]
    assert "error" in page.call("begin")
    assert "radius" in page.begin({"radius": -1})["error"]
    assert "gone.png" in page.begin({**RED, "decal": "gone.png"})["error"]
    assert "done" in page.call("seek", done=1)["error"]
    assert page.call("pick", ray(float("nan"), 0))["blobs"] == [b""]
    page.begin(RED)
    assert "dabs" in page.call("dab", b"short")["error"]
    assert "finite" in page.call("dab", ray(0, 0.65) + ray(float("inf"), 0))["error"]
    assert page.call("seek")["done"] == 0 and np.array_equal(page.texels, before)
    assert "is an input" in page.call("save", path=MODEL)["error"]
    assert ".png" in page.call("save", path="a.txt")["error"]
    assert page.stroke(RED, ray(0, 0.65))["done"] == 1


def images_of(glb):
    size = struct.unpack_from("<I", glb, 12)[0]
    document, data = json.loads(glb[20:][:size]), glb[28:][size:]
    views = [document["bufferViews"][image["bufferView"]] for image in document["images"]]
    files = [data[view.get("byteOffset", 0):][:view["byteLength"]] for view in views]
    return [pixels_of(io.BytesIO(file)) for file in files]


def drop_material_names(file):
    glb = file.read_bytes()
    size = struct.unpack_from("<I", glb, 12)[0]
    document = json.loads(glb[20:][:size])
    for material in document["materials"]:
        del material["name"]
    text = json.dumps(document, separators=(",", ":")).encode().ljust(size)
    file.write_bytes(glb[:20] + text + glb[20:][size:])


@pytest.mark.parametrize(
    "slot, item", [("top", "tunic"), ("shield", "star"), ("weapon", "sword")]
)
def test_dress_gives_a_painted_item_the_texels_that_were_shown(server, folder, sartor, slot, item):
    look = {"version": 1, "wear": {slot: item}}
    if item == "sword":
        drop_material_names(folder / "adventurer/weapon/sword.glb")
    request = {"wardrobe": "adventurer", "look": look, "slot": slot, "item": item}
    material = server.call("paint.describe", model=MODEL, item=request)["materials"][0]["key"]
    page = Page(server, item=request, material=material)
    before = page.texels.copy()
    grid = [ray(x / 50, y / 10) for x in range(-30, 31) for y in range(3, 9)]
    page.stroke({"radius": 0.02, "color": "#10e0f0"}, b"".join(grid))
    page.stroke({"radius": 0.02, "decal": "bow.png"}, b"".join(grid))
    assert not np.array_equal(page.texels, before)
    paint = page.call("strokes")["paint"]
    kept = {"slot": slot, "item": item, "material": material, **paint}
    (folder / "look.json").write_text(json.dumps({**look, "paint": [kept]}))
    sartor("dress", "adventurer", "--look", "look.json", "-o", "out.glb", cwd=folder)
    dressed = images_of((folder / "out.glb").read_bytes())
    assert any(np.array_equal(image, page.texels) for image in dressed)
    again = Page(server, item={**request, "paint": paint}, material=material)
    assert np.array_equal(again.texels, page.texels)
    assert not (folder / ".sartor/paint").exists()


def test_two_editors_on_one_folder_keep_each_others_strokes(server, folder, sartor):
    other = type(server)(sartor, folder)
    try:
        for page in [Page(server, blank=64), Page(other, blank=64)]:
            assert page.stroke(RED, ray(0, 0.6))["done"] == 1
    finally:
        other.process.terminate()
        other.process.wait(30)
    assert Page(server, blank=64).opened["done"] == 2


def test_an_item_comes_only_from_a_wardrobe_inside_the_folder(server):
    item = {"wardrobe": "../absent", "slot": "top", "item": "tunic", "look": {}}
    assert "inside the open folder" in server.call("paint.open", model="a", item=item)["error"]


@pytest.fixture
def cards(server, root):
    """Two cards side by side, Skin and Hat, that share a texture. Sartor 0.1.0 painted all of them,
    then Hat, then a mask, and saved a picture of each."""
    shutil.copytree(root / "tests/fixtures/editor-paint-v1", server.folder, dirs_exist_ok=True)
    return server.folder


def progress(page):
    return page.opened["done"], page.opened["count"]


def test_unsaved_paint_of_the_first_release_opens_whole(server, cards):
    for material in ["Hat", None, "Skin"]:
        page = Page(server, model="cards.gltf", material=material)
        assert progress(page) == (5, 6) and page.opened["warnings"] == []
        assert np.array_equal(page.texels[:, :50], pixels_of(cards / "all.png")[:, :50])
        assert np.array_equal(page.texels[:, 50:], pixels_of(cards / "hat.png")[:, 50:])
    page.call("seek", done=6)
    assert (page.texels == (255, 255, 0, 255)).all(axis=2).any()
    mask = Page(server, model="cards.gltf", mask="moss", blank=256)
    assert np.array_equal(mask.texels, pixels_of(cards / "moss.png"))


@pytest.mark.parametrize("start", [{}, {"blank": 64}, {"mask": "moss", "blank": 64}])
def test_any_order_of_materials_reopens_and_replays_exactly(server, cards, sartor, start):
    chance = random.Random(7)
    for _ in range(12):
        subject = {"model": "cards.gltf", "material": chance.choice([None, "Skin", "Hat"]), **start}
        page = Page(server, **subject)
        x = 2.5 if subject["material"] == "Hat" else 0.5
        brush = {"radius": 3, "color": f"#{chance.getrandbits(24):06x}", "intensity": 0.5}
        if chance.random() < 0.5:
            last = page.stroke(brush, ray(x, chance.random()))
        else:
            last = page.call("seek", done=chance.randint(0, page.opened["count"]))
        for name in ["a.png", "a.json"]:
            assert "error" not in page.call("save", path=name)
        given = start if page.opened["allMaterials"] else {**start, "material": subject["material"]}
        options = [f"--{key}={value}" for key, value in given.items()]
        sartor("paint", "cards.gltf", "--strokes", "a.json", *options, "-o", "b.png", cwd=cards)
        assert (cards / "a.png").read_bytes() == (cards / "b.png").read_bytes()
        again = Page(server, **subject)
        assert progress(again) == (last["done"], last["count"])
        assert np.array_equal(again.texels, page.texels)


def test_strokes_are_never_moved_over_others(server, cards):
    def place(mask):
        return {"model": "cards.gltf", "mask": mask, "materials": ["", "Skin", "Hat"]}

    def move(old, new):
        return server.call("paint.move", **{"from": [place(old)], "to": [place(new)]})["moved"]

    assert not move(None, "moss")
    assert move("moss", "dirt")
    counts = [server.call("paint.count", **place(m))["counts"] for m in [None, "moss", "dirt"]]
    assert counts == [[3, 0, 2], [0, 0, 0], [1, 0, 0]]
