"""The editor's routes write through the guard, and keep what a look cannot use."""

import json
import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "samples"
KIT = {"wardrobe": "kit", "stamp": "1"}
MODEL = b"the bytes of a model"


def files(server):
    return {path: path.read_bytes() for path in server.folder.rglob("*") if path.is_file()}


def refusal(server, route, *blobs, **fields):
    before = files(server)
    message = server.call(route, *blobs, **fields)["error"]
    assert files(server) == before and "--" not in message
    return message


@pytest.fixture
def kit(server):
    return shutil.copytree(SAMPLES / "adventurer", server.folder / "kit")


@pytest.fixture
def atlas(server, sartor):
    shutil.copytree(SAMPLES / "ui", server.folder / "ui")
    sartor("pack", "ui", "-o", "own/atlas.json", cwd=server.folder)
    return {"draft": {"atlas": "own/atlas.json"}}


@pytest.mark.parametrize("route", ["outfit.export", "outfit.picture"])
def test_an_export_spares_what_the_character_is_made_from(server, kit, route):
    for output in "kit/skeleton.glb", "kit/hat/crown.glb":
        assert "is an input" in refusal(server, route, MODEL, **KIT, output=output)
    model = {"asset": {"version": "2.0"}, "images": [{"uri": "Skin.png"}]}
    (server.folder / "a.gltf").write_text(json.dumps(model))
    (server.folder / "skin.png").write_bytes(b"a texture")
    for output in "a.gltf", "skin.png":
        assert "is an input" in refusal(server, route, MODEL, models=["a.gltf"], output=output)
    if route == "outfit.export":
        rehearsal = server.call(route, MODEL, models=["a.gltf"], output="skin.png", rehearse=True)
        assert any(file["protected"] for file in rehearsal["replaces"])
    assert "is a folder" in refusal(server, route, MODEL, **KIT, output="kit")


def test_an_export_replaces_the_last_one_unless_that_is_read_only(server, kit):
    for data in b"first", MODEL:
        assert "error" not in server.call("outfit.export", data, **KIT, output="kit/hero.glb")
    assert (kit / "hero.glb").read_bytes() == MODEL
    (kit / "hero.glb").chmod(0o444)
    assert "read-only" in refusal(server, "outfit.export", b"third", **KIT, output="kit/hero.glb")
    (kit / "wardrobe.json").chmod(0o444)
    assert "read-only" in refusal(server, "wardrobe.edit", **KIT, changes=[])
    assert "read-only" in refusal(server, "wardrobe.init", **KIT)


def test_a_painting_is_saved_whole_or_not_at_all(server, kit):
    opened = server.call("paint.open", model="kit/top/tunic.glb", blank=8)
    (server.folder / "p.strokes.json").write_text('{"wear": {}}')
    fields = {"painting": opened["painting"], "path": "p.png"}
    assert "is a look" in refusal(server, "paint.save", **fields, others=["p.strokes.json"])
    assert "is an input" in refusal(server, "paint.save", **fields, others=["kit/top/tunic.glb"])


def test_a_rehearsal_lists_what_a_save_replaces_and_consent_allows_it(server, atlas):
    export = {**atlas, "format": "phaser", "output": "game"}
    assert server.call("atlas.export", **export, rehearse=True)["replaces"] == []
    assert not (server.folder / "game").exists()
    (server.folder / "game").mkdir()
    for name in "atlas.png", "atlas.json":
        (server.folder / "game" / name).write_bytes(b"unrelated")
    before = files(server)
    replaces = server.call("atlas.export", **export, rehearse=True)["replaces"]
    consents = [file["path"] for file in replaces if "objection" in file]
    assert sorted(consents) == ["game/atlas.json", "game/atlas.png"] and files(server) == before
    assert consents[1] in refusal(server, "atlas.export", **export, consents=consents[:1])
    assert "error" not in server.call("atlas.export", **export, consents=consents)
    replaces = server.call("atlas.export", **export, rehearse=True)["replaces"]
    assert len(replaces) == 3 and not any("objection" in file for file in replaces)
    assert "another format" in refusal(server, "atlas.export", **{**export, "format": "ngui"})


def test_no_consent_replaces_an_input_or_a_read_only_file(server, kit, atlas):
    export = {**KIT, "output": "kit/hat/crown.glb"}
    replaces = server.call("outfit.export", MODEL, **export, rehearse=True)["replaces"]
    assert any(file["protected"] for file in replaces)
    consents = [export["output"]]
    assert "is an input" in refusal(server, "outfit.export", MODEL, **export, consents=consents)
    (server.folder / "ui/star.png").write_bytes((server.folder / "own/atlas.png").read_bytes())
    (server.folder / "ui/star.png").chmod(0o444)
    extract = {**atlas, "output": "ui", "names": ["star.png"], "consents": ["ui/star.png"]}
    assert "read-only" in refusal(server, "atlas.extract", **extract)


def test_a_look_keeps_an_item_that_is_away_through_changes_and_saves(server, kit):
    stroke = {"brush": {"radius": 1}, "dabs": [{"position": [0, 1, 0]}]}
    look = server.call("wardrobe.change", **KIT, wear={"slot": "top", "item": "robe"})["look"]
    look |= {"paint": [{"slot": "top", "item": "robe", "strokes": [stroke]}], "game": 7}
    (server.folder / "look.json").write_text(json.dumps(look))
    (kit / "top/robe.glb").unlink()
    fields = {**KIT, "stamp": "2"}
    held = server.call("wardrobe.change", **fields, path="look.json")["look"]
    wear = {"slot": "hat", "item": "crown"}
    held = server.call("wardrobe.change", **fields, look=held, wear=wear)["look"]
    assert "error" not in server.call("wardrobe.save_look", **fields, look=held, output="look.json")
    saved = json.loads((server.folder / "look.json").read_text())
    assert saved == {**look, "wear": {**look["wear"], "hat": "crown"}}
    wear = {"slot": "top", "item": "tunic"}
    held = server.call("wardrobe.change", **fields, look=held, wear=wear)["look"]
    assert held["wear"]["top"] == "tunic" and held["paint"] == look["paint"]


def test_a_slot_of_several_items_keeps_the_one_that_is_away(server):
    doll = shutil.copytree(SAMPLES / "doll/hat", server.folder / "kit/hat").parent
    (doll / "wardrobe.json").write_text('{"slots": {"hat": {"multiple": true}}}')
    look = {"version": 1, "wear": {"hat": ["away"]}}
    bow = {"slot": "hat", "item": "bow"}
    for change, worn in [
        ({"wear": bow}, ["away", "bow"]),
        ({"take_off": bow}, ["away"]),
        ({"take_off": {"slot": "hat"}}, None),
    ]:
        look = server.call("wardrobe.change", **KIT, look=look, **change)["look"]
        assert look["wear"]["hat"] == worn
