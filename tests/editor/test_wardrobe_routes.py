"""Editing wardrobe.json through the editor's server."""

import json
import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "samples"
TAGS = ["slots", "hat", "items", "crown", "tags"]


@pytest.fixture
def index(server):
    shutil.copytree(SAMPLES / "doll", server.folder / "kit")
    path = server.folder / "kit/wardrobe.json"
    path.write_text(
        '{"studio": {"id": 9007199254740993, "ratio": 0.123456789012}, "order": ["body", "hat"]}'
    )
    return path


def edit(server, path, **values):
    return server.call("wardrobe.edit", wardrobe="kit", changes=[{"path": path, **values}])


def test_an_edit_lists_only_its_item_and_keeps_unknown_fields(server, index):
    before = json.loads(index.read_text())
    edit(server, TAGS, value=["royal"])
    after = json.loads(index.read_text())
    assert after["studio"] == before["studio"]
    crown = {"file": "hat/crown.png", "tags": ["royal"]}
    assert after["slots"] == {"hat": {"items": {"crown": crown}}}


def test_a_change_on_disk_is_never_overwritten(server, index):
    edit(server, TAGS, value=["theirs"])
    written = index.read_bytes()
    assert "another program" in edit(server, TAGS, value=["mine"])["error"]
    assert "another program" in server.call("wardrobe.restore", b"{}", b"", wardrobe="kit")["error"]
    assert index.read_bytes() == written


@pytest.mark.parametrize(
    "path, value",
    [
        (["slots", "hat", "default"], "nothing such"),
        (["slots", "hat", "key"], "red"),
        (["slots", "hat", "items", "crown", "hides"], ["no slot"]),
        (["slots", "hat", "items", "new"], {"file": "../outside.png"}),
        (["slots", "new"], 7),
        ([], 7),
    ],
)
def test_an_invalid_wardrobe_is_never_written(server, index, path, value):
    before = index.read_bytes()
    assert "error" in edit(server, path, value=value)
    assert index.read_bytes() == before


def test_undoing_a_split_spares_a_part_that_was_worked_on(server, sartor):
    kit = server.folder / "kit"
    sartor("dress", SAMPLES / "adventurer", "-o", kit / "Squire.glb")
    sartor("dress", SAMPLES / "adventurer", "--wear", "top=robe", "-o", kit / "Mage.glb")
    planned = server.call("wardrobe.init", wardrobe="kit", rehearse=True)
    assert sorted(path.name for path in kit.iterdir()) == ["Mage.glb", "Squire.glb"]
    made = server.call("wardrobe.init", wardrobe="kit")["made"]
    assert list(made) == list(planned["made"]) and "skeleton.glb" in made
    written, bones = (kit / "wardrobe.json").read_bytes(), (kit / "skeleton.glb").read_bytes()

    def undo():
        return server.call("wardrobe.restore", written, b"", wardrobe="kit", made=made)

    (kit / "skeleton.glb").write_bytes(bones + b"mine")
    assert "has been changed" in undo()["error"]
    assert all((kit / file).exists() for file in [*made, "wardrobe.json"])
    (kit / "skeleton.glb").write_bytes(bones)
    assert "error" not in undo()
    assert sorted(path.name for path in kit.iterdir()) == ["Mage.glb", "Squire.glb"]


def test_a_split_neither_replaces_nor_counts_as_made_a_file_that_was_there(server, sartor):
    kit = server.folder / "kit"
    for name in ["Squire.glb", "Mage.glb"]:
        sartor("dress", SAMPLES / "adventurer", "-o", kit / name)
        (kit / name).write_bytes((kit / name).read_bytes().replace(b':"Sartor', b':"Tailor'))
    parts = server.call("wardrobe.init", wardrobe="kit")["made"]
    (kit / "wardrobe.json").unlink()
    kept = next(part for part in parts if "/" in part)
    for part in set(parts) - {kept}:
        (kit / part).unlink()
    planned = server.call("wardrobe.init", wardrobe="kit", rehearse=True)
    assert set(planned["made"]) == set(parts) - {kept}
    (kit / kept).write_bytes(b"mine")
    assert "is another file" in server.call("wardrobe.init", wardrobe="kit")["error"]
    assert (kit / kept).read_bytes() == b"mine"
