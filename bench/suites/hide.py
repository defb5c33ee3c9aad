"""What `--hide-covered` removes, and its time against glTF-Transform merging with no hiding."""

import json
from operator import itemgetter
from pathlib import Path

from bench.measure import SARTOR, measure, report, shared
from bench.suites.merge import outfit_arguments

OUTFITS = ["fantasy-ranger", "fantasy-peasant", "hubs-hoodie"]


def run(scratch: Path) -> None:
    peer = shared("peers/gltf_transform_outfit.mjs")
    for name in OUTFITS:
        arguments = outfit_arguments(name)
        output = ["--json", "-o", scratch / "ours.glb"]
        ours = measure([SARTOR, "merge", *arguments, "--hide-covered", *output], runs=3)
        theirs = measure(["node", peer, scratch / "theirs.glb", *arguments], runs=3)
        report(
            f"{name}: hiding / glTF-Transform's plain merge",
            ours.seconds / theirs.seconds,
            f"{ours.seconds * 1e3:.0f} ms, {theirs.seconds * 1e3:.0f} ms",
        )
        skin = max(json.loads(ours.output)["hidden"], key=itemgetter("triangles_before"))
        report(
            f"{name}: share removed of its largest covered mesh",
            1 - skin["triangles"] / skin["triangles_before"],
            f"{skin['mesh']}: {skin['triangles_before']} triangles to {skin['triangles']}",
            at_least=0.65 if name == "fantasy-ranger" else None,
        )
