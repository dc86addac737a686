"""Run Node with the packages in tests/node."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "node"
STRICTEST = (
    "--strict --noUnusedLocals --noUnusedParameters --noUncheckedIndexedAccess --noPropertyAccessFromIndexSignature"
).split()


def need_node():
    is_ready = shutil.which("node") and (FOLDER / "node_modules").is_dir()
    if not is_ready and not os.environ.get("CI"):
        pytest.skip("Node or its packages are not installed; `make test` installs the packages")
    assert is_ready, "CI must have Node and the packages"


def node(script, *arguments, given=None):
    done = subprocess.run(
        ["node", FOLDER / script, *arguments], input=json.dumps(given), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tsc(*arguments):
    """Fails with the compiler's complaints, if it has any."""
    return node("node_modules/typescript/bin/tsc", "--skipLibCheck", *arguments)
