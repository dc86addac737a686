import ast
import subprocess
import sys
from pathlib import Path

import pytest

import strictlab as sl

PACKAGE = Path(sl.__file__).parent
# A part may import only the parts before it.
LAYERS = (
    "errors limits paths jsondata schema vendors lint codec typescript adapting intake toolsets explaining gates "
    "logs asking decoding versions workshop views workers cli ui"
).split()
MODULES = [path.relative_to(PACKAGE) for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def imports_of(path):
    for node in ast.walk(ast.parse((PACKAGE / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    upward = [
        (str(path), name)
        for path in MODULES
        for name in imports_of(path)
        if name.startswith("strictlab.")
        and LAYERS.index(name.split(".")[1]) > LAYERS.index(path.parts[0].removesuffix(".py"))
    ]
    assert upward == []


def test_only_the_ui_and_the_launcher_import_the_ui_libraries():
    users = {
        path for path in MODULES for name in imports_of(path) if name.split(".")[0] in ("streamlit", "pandas", "altair")
    }
    assert {str(path) for path in users if path.parts[0] != "ui"} == {str(Path("cli/serve.py"))}


def test_the_whole_public_api_loads_none_of_the_ui_libraries():
    code = "import sys; from strictlab import *; print({'streamlit', 'pandas', 'altair'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_loads_and_no_other():
    assert [getattr(sl, name).__name__ for name in sl.__all__] == sl.__all__
    with pytest.raises(AttributeError):
        _ = sl.nothing
