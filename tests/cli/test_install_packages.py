"""scripts/install-packages, with stand-ins for apt."""

import os
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"


def install(folder, group, apt_status):
    programs = {"dpkg-query": "exit 1", "sudo": 'exec "$@"',
                "apt-get": f'echo "$@" >>"{folder}/calls"; exit {apt_status}'}
    for name, body in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    env = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}
    return subprocess.run([SCRIPTS / "install-packages", group], env=env, capture_output=True,
                          text=True)


@pytest.mark.parametrize("apt_status, status", [(0, 0), (100, 1)])
def test_it_fails_when_apt_does(tmp_path, apt_status, status):
    done = install(tmp_path, "build", apt_status)
    assert done.returncode == status
    assert ("Error: " in done.stderr) == bool(status)
    assert "libjpeg-dev" in (tmp_path / "calls").read_text().split()


def test_an_unknown_group_is_an_error(tmp_path):
    assert install(tmp_path, "biuld", 0).returncode == 2
