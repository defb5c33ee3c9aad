"""The skeleton, its clips, and how points follow it. No bone is turned at rest."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from .surface import Floats


@dataclass(frozen=True)
class Bone:
    parent: str | None
    at: tuple[float, float, float]


@dataclass(frozen=True)
class Clip:
    """One loop. Each value is a key's degrees about x, y and z, or its offset in metres."""

    seconds: float
    turns: dict[str, Floats]
    moves: dict[str, Floats] = field(default_factory=dict)


Rig = dict[str, Bone]
Skin = Callable[[Floats], dict[str, Floats]]
PHASE = np.linspace(0, 2 * np.pi, 17)


def other_side(name: str) -> str:
    return name.replace(".L", ".R")


def on_both_sides(left: Rig) -> Rig:
    right = {
        other_side(name): Bone(other_side(bone.parent or ""), (-bone.at[0], *bone.at[1:]))
        for name, bone in left.items()
    }
    return left | right


BONES: Rig = {
    "root": Bone(None, (0, 0, 0)),
    "hips": Bone("root", (0, 0.44, 0)),
    "spine": Bone("hips", (0, 0.54, 0)),
    "chest": Bone("spine", (0, 0.65, 0)),
    "head": Bone("chest", (0, 0.8, 0)),
} | on_both_sides(
    {
        "arm.L": Bone("chest", (0.125, 0.725, 0)),
        "forearm.L": Bone("arm.L", (0.21, 0.62, 0)),
        "hand.L": Bone("forearm.L", (0.295, 0.515, 0)),
        "thigh.L": Bone("hips", (0.068, 0.44, 0)),
        "shin.L": Bone("thigh.L", (0.075, 0.255, 0)),
        "foot.L": Bone("shin.L", (0.082, 0.07, 0)),
    }
)


def chain(*names: str) -> Skin:
    """Follows bones that lie in a line, blending near each joint."""

    def weights(points: Floats) -> dict[str, Floats]:
        joints = np.array([BONES[name].at for name in names])
        axis = joints[-1] - joints[0]
        past = [
            np.clip((points - at) @ axis / np.linalg.norm(axis) / 0.09 + 0.5, 0, 1)
            for at in joints[1:]
        ]
        shares = -np.diff([np.ones(len(points)), *past, np.zeros(len(points))], axis=0)
        return dict(zip(names, shares))

    return weights


def keys(x: Floats | float = 0, y: Floats | float = 0, z: Floats | float = 0) -> Floats:
    return np.stack(np.broadcast_arrays(x, y, z, PHASE)[:3], axis=-1)


def walk() -> Clip:
    turns = {"hips": keys(y=6 * np.sin(PHASE)), "chest": keys(3, -10 * np.sin(PHASE))}
    for side, sign in ((".L", 1), (".R", -1)):
        swing, lift = sign * np.sin(PHASE), np.maximum(-sign * np.cos(PHASE), 0)
        turns["thigh" + side] = keys(27 * swing - 14 * lift)
        turns["shin" + side] = keys(6 + 48 * lift)
        turns["foot" + side] = keys(-8 * swing - 10 * lift)
        turns["arm" + side] = keys(-24 * swing, 0, -9 * sign)
        turns["forearm" + side] = keys(-22 - 8 * swing)
    return Clip(1, turns, {"hips": keys(y=-0.03 * np.sin(PHASE) ** 2)})


def idle() -> Clip:
    breath = np.sin(PHASE)
    turns = {"chest": keys(1.5 * breath), "head": keys(-2 * breath, 0, 3 * np.cos(PHASE))}
    for side, sign in ((".L", 1), (".R", -1)):
        turns["arm" + side] = keys(z=sign * (2 * breath - 8))
        turns["forearm" + side] = keys(-20 + 3 * breath)
    return Clip(3, turns)


CLIPS = {"Idle": idle(), "Walk": walk()}
