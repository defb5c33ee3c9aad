"""`sartor merge --atlas` against glTF-Transform, which makes no atlas, as whole processes. Each
result must also pass the independent checker."""

import json
from pathlib import Path

from bench.measure import SARTOR, measure, report, run_once, shared
from bench.suites.merge import outfit_arguments


def run(scratch: Path) -> None:
    peer = shared("peers/gltf_transform_outfit.mjs")
    checker = shared("checks/check_outfit.mjs")
    baked = scratch / "baked.glb"
    for name in json.loads(shared("data/characters/outfits.json").read_text()):
        arguments = outfit_arguments(name)
        ours = measure([SARTOR, "merge", *arguments, "--atlas", "--json", "-o", baked], runs=3)
        theirs = measure(["node", peer, scratch / "theirs.glb", *arguments], runs=3)
        run_once(["node", checker, baked, *arguments, "--morphs", "--normals"])
        report(
            f"{name}: time with an atlas / glTF-Transform's",
            ours.seconds / theirs.seconds,
            f"{ours.seconds:.2f} s, {theirs.seconds:.2f} s",
            at_most=3,
        )
        atlas = json.loads(ours.output)["atlas"]
        before, after = atlas["before"], atlas["after"]
        report(
            f"{name}: base-colour texels / the sources'",
            after["base_color_texels"] / before["base_color_texels"],
            f"draw calls: {before['draw_calls']} to {after['draw_calls']}",
            at_most=0.25 if name.startswith("kaykit") else 0.8,
        )
