"""A hash of what code does, which comments, docstrings and formatting do not change.

The syntax tree is written out here, because `ast.dump` differs between versions of Python, and the graphs that ship in
the package must be found under all of them.
"""

import ast
import hashlib
from collections.abc import Iterable


def fingerprint(sources: Iterable[str]) -> str:
    return hashlib.sha256(_written([ast.parse(source) for source in sources]).encode()).hexdigest()


def _written(node: object) -> str:
    if isinstance(node, list):
        return f"[{','.join(_written(item) for item in node if not _is_docstring(item))}]"
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        # Newer versions add fields, which stay empty in code that the older ones can parse.
        fields = (f"{name}={_written(value)}" for name, value in sorted(ast.iter_fields(node)) if value)
        return f"{type(node).__name__}({','.join(fields)})"
    return ascii(node)


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
