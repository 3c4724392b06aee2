import ast
from pathlib import Path

import lexshift

BASE = ["errors", "settings", "output", "jit", "ranks"]
LAYERS = [*BASE, "corpus", "vectors", "jobs", "methods", "explain", "run", "report", "top", "cli"]


def layer(name):
    return LAYERS.index(name if name in LAYERS else "top")


def test_imports_run_one_way():
    package = Path(lexshift.__file__).parent
    upward = [
        (path.name, node.module)
        for path in package.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("lexshift.")
        if layer(node.module.split(".")[1])
        > layer(path.relative_to(package).parts[0].removesuffix(".py"))
    ]
    assert upward == [("__main__.py", "lexshift.cli.main")]
