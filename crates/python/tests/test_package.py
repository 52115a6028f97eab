"""The wheel as a whole: its command, its stubs and its examples."""

import ast
import doctest
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from helpers import command

import parsimon

ROOT = Path(__file__).parents[3]
MODULES = [module.name for module in pkgutil.iter_modules(parsimon.__path__, "parsimon.")]


def test_the_command_is_installed_and_reports_failure() -> None:
    assert command("--version") == f"parsimon {parsimon.__version__}\n"
    with pytest.raises(subprocess.CalledProcessError) as failure:
        command("echo", "missing.wav", "absent.wav", "out.wav")
    assert failure.value.returncode == 1
    assert "missing.wav" in failure.value.stderr or "absent.wav" in failure.value.stderr


def test_the_shipped_stubs_match_the_native_module() -> None:
    folder = Path(parsimon.__file__).parent
    assert (folder / "py.typed").exists()

    def compare(stubs: list[ast.stmt], native: Any) -> None:
        named = {s.name: s for s in stubs if isinstance(s, ast.FunctionDef | ast.ClassDef)}
        found = {name for name in vars(native) if name[0] != "_" and not name.isupper()}
        assert found == {name for name in named if name[0] != "_"}
        named.pop("__add__", None)
        for name, stub in named.items():
            member = native if name == "__new__" else getattr(native, name)
            if isinstance(stub, ast.ClassDef):
                compare(stub.body, member)
            else:
                arguments = [argument.arg for argument in stub.args.args if argument.arg != "cls"]
                assert arguments == list(inspect.signature(member).parameters), name

    compare(ast.parse((folder / "_native.pyi").read_text()).body, parsimon._native)


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples_give_their_output(name: str) -> None:
    assert doctest.testmod(importlib.import_module(name)).failed == 0


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page: str, tmp_path: Path) -> None:
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    subprocess.run([sys.executable, "-c", "\n".join(examples)], cwd=tmp_path, check=True)
