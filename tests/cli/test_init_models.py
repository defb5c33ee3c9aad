"""`sartor init` on folders of models as kits are sold: whole characters, props and flat files."""

import json
import shutil
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "samples/adventurer"


def as_foreign(path):
    """Makes a file of Sartor's look as if another program had saved it."""
    path.write_bytes(path.read_bytes().replace(b'"generator":"Sartor', b'"generator":"Tailor', 1))


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def slots_of(kit):
    return json.loads((kit / "wardrobe.json").read_text())["slots"]


def add_character(sartor, kit, name, top):
    sartor("dress", SAMPLE, "--wear", f"top={top}", "-o", kit / name)
    as_foreign(kit / name)


@pytest.fixture
def heroes(sartor, tmp_path):
    kit = tmp_path / "kit"
    add_character(sartor, kit, "Squire.glb", "tunic")
    add_character(sartor, kit, "Old_Mage.glb", "robe")
    for folder in ("props", "props-glb"):
        shutil.copytree(SAMPLE / "weapon", kit / folder)
    return kit


def test_whole_characters_are_split_and_props_get_a_hand(sartor, heroes):
    before = files_of(heroes)
    report = sartor.json("init", "kit")
    assert report["split"] == ["Old_Mage.glb", "Squire.glb"] and not report["warnings"]
    assert before.items() <= files_of(heroes).items()
    slots = slots_of(heroes)
    assert slots["props"]["mount"] == "hand.R" and slots["props"]["optional"]
    assert not {"Squire", "Old", "props-glb"} & set(slots)
    look = sartor.json("dress", "kit", "--wear", "props=sword", "-o", "a.glb")["looks"][0]
    assert set(look["wear"].values()) <= {"Old_Mage", "sword", None}


def test_a_second_run_changes_nothing_and_a_new_character_is_added(sartor, heroes):
    sartor("init", "kit")
    assert "folders" not in [breach["rule"] for breach in sartor.json("check", "kit")["breaches"]]
    made = files_of(heroes)
    assert sartor.json("init", "kit")["split"] == []
    assert files_of(heroes) == made
    add_character(sartor, heroes, "Page.glb", "tunic")
    assert sartor.json("init", "kit")["split"] == ["Page.glb"]
    assert any("Page" in slot["items"] for slot in slots_of(heroes).values())


def test_exports_are_left_out(sartor, heroes):
    exports = ["Squire-painted.glb", "character-1.glb", "out/hero.glb"]
    shutil.copy(heroes / "Squire.glb", heroes / exports[0])
    for name in exports[1:]:
        sartor("dress", SAMPLE, "-o", heroes / name)
    report = sartor.json("init", "kit")
    assert (report["exports"], report["split"]) == (exports, ["Old_Mage.glb", "Squire.glb"])
    assert "out" not in slots_of(heroes)


def test_a_mistake_writes_no_part(sartor, heroes):
    before = files_of(heroes)
    assert "hand.R" in sartor.error("init", "kit", "--mount", "props=hand.r1")
    assert files_of(heroes) == before


def test_a_base_body_among_its_parts_stays_whole(sartor, tmp_path):
    kit = tmp_path / "kit"
    kit.mkdir()
    for name, sample in {"Human": "body/body", "top_robe": "top/robe"}.items():
        shutil.copy(SAMPLE / f"{sample}.glb", kit / f"{name}.glb")
        as_foreign(kit / f"{name}.glb")
    assert sartor.json("init", "kit")["order"] == ["Human", "top"]


@pytest.mark.parametrize(
    "first, new, slot, item",
    [
        ("top_robe", "top_short tunic", "top", "short tunic"),
        ("Orc_Top", "Old_Elf_Top", "Top", "Old_Elf"),
        ("Top1", "Top2", "Top", "Top2"),
    ],
)
def test_a_new_file_of_a_flat_wardrobe_is_in_its_slot(sartor, tmp_path, first, new, slot, item):
    kit = tmp_path / "kit"
    kit.mkdir()
    shutil.copy(SAMPLE / "skeleton.glb", kit)
    shutil.copy(SAMPLE / "top/robe.glb", kit / f"{first}.glb")
    sartor("init", "kit")
    for name in (new, f"{first}-painted", "hero"):
        shutil.copy(SAMPLE / "top/tunic.glb", kit / f"{name}.glb")
    sartor("dress", "kit", "--wear", f"{slot}={item}", "-o", "a.glb")
    assert sartor.json("check", "kit")["items"] == 2
    sartor("init", "kit")
    assert slots_of(kit)[slot]["items"][item] == {"file": f"{new}.glb"}


@pytest.mark.external
def test_a_real_kit_of_characters_and_props(sartor, shared, tmp_path):
    source = shared / "data/characters/kaykit-adventurers"
    shutil.copytree(source, tmp_path / "kit", copy_function=shutil.copyfile)
    for folder in (tmp_path / "kit").glob("**/"):
        folder.chmod(0o755)
    assert not sartor.json("init", "kit")["warnings"]
    assert slots_of(tmp_path / "kit")["props"]["mount"] == "handslot.r"
    assert not sartor.json("check", "kit")["breaches"]
    look = sartor.json("dress", "kit", "--wear", "props=staff", "-o", "a.glb")["looks"][0]
    assert set(look["wear"].values()) == {"Barbarian", "staff", None}


@pytest.mark.external
def test_costumes_from_neck_to_toe_are_no_characters(sartor, shared, tmp_path):
    kit = shared / "data/characters/quaternius-fantasy"
    parts = [f"--part={path}" for path in kit.glob("Male_Peasant_*.gltf")]
    sartor("merge", "--skeleton", kit / "Male_Peasant_Body.gltf", *parts, "-o", "kit/suit_a.glb")
    as_foreign(tmp_path / "kit/suit_a.glb")
    shutil.copy(tmp_path / "kit/suit_a.glb", tmp_path / "kit/suit_b.glb")
    assert sartor.json("init", "kit")["order"] == ["suit"]
