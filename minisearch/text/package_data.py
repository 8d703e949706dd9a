"""Word lists that other packages ship."""

import importlib.util
from pathlib import Path


def package_text(package: str, name: str) -> str:
    """Read without importing the package, which can take a second."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return (Path(spec.origin).parent / name).read_text(encoding="utf-8-sig")
