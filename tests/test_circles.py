import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import uniconv_hf


def imports_of(package):
    """Each module's imports from the package, wherever they stand: also in functions and under TYPE_CHECKING."""
    files = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in package.rglob("*.py")
    }
    graph = {module: set() for module in files}
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                folder = path.relative_to(package.parent).parents[node.level - 1].parts if node.level else ()
                source = ".".join(filter(None, [*folder, node.module]))
                graph[module] |= {
                    f"{source}.{alias.name}" if f"{source}.{alias.name}" in files else source for alias in node.names
                }
    return {module: imported & files.keys() for module, imported in graph.items()}


def circle_in(package):
    try:
        TopologicalSorter(imports_of(package)).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_the_package_has_no_import_circle():
    assert " imports ".join(circle_in(Path(uniconv_hf.__file__).parent)) == ""


@pytest.mark.parametrize(
    "back",
    [
        "import shop.till",
        "from shop import till",
        "from . import till",
        "def pay():\n    from shop.till import total",
        "if TYPE_CHECKING:\n    from .till import Total",
    ],
)
def test_a_circle_is_found_however_it_is_written(tmp_path, back):
    package = tmp_path / "shop"
    package.mkdir()
    (package / "till.py").write_text("from shop.basket import items")
    (package / "basket.py").write_text(back)
    assert set(circle_in(package)) == {"shop.till", "shop.basket"}
