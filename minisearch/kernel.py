"""How loops over bytes, tokens and postings are compiled.

Kernels never allocate: the caller passes every array, so numba can drop reference counting from the
inner loops. They do not check bounds either, unless NUMBA_BOUNDSCHECK=1 is set.
"""

import functools
import hashlib
import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy.typing as npt
import platformdirs
from numba.core import event
from numba.core.runtime import rtsys

Array = npt.NDArray[Any]
Record = Any  # one row of a structured array; numba reads its fields as attributes
Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_FOLDER = platformdirs.user_cache_path("minisearch")

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_OWN_IMPORT = re.compile(r"^from (minisearch\.[\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    configured = numba.config.CACHE_DIR
    # numba notices edits to a kernel's own file, but not to the helpers and constants that it imports.
    version = f"{source_digest(function.__module__)}-{numba.config.BOUNDSCHECK or 0}"
    numba.config.CACHE_DIR = str(Path(configured or CACHE_FOLDER / "kernels", version))
    try:
        compiled.enable_caching()
        _load_without_compiler(compiled._cache)
    except RuntimeError:
        logging.getLogger("minisearch").debug("No folder is writable, so kernels are not cached.")
    finally:
        numba.config.CACHE_DIR = configured
    return cast(Function, _widening(compiled))


def _load_without_compiler(cache: Any) -> None:
    """Before loading cached code numba imports all of its compiler, and scipy.linalg: a third of a search."""

    def load(signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # the one part of that which compiled code may link against
        return cache._load_overload(signature, context)

    if hasattr(cache, "_load_overload"):
        cache.load_overload = load


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, to be inlined into them."""
    compiled = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return cast(Function, _widening(compiled))


def _widening(compiled: Any) -> Any:
    """Left alone, numba compiles a function again for each integer width and constant it is passed."""
    specialise = compiled.get_call_template
    compiled.get_call_template = lambda types, named: specialise(tuple(map(_widened, types)), named)
    return compiled


def _widened(argument_type: Any) -> Any:
    return (
        numba.int64
        if isinstance(argument_type, numba.types.Integer)
        else numba.types.unliteral(argument_type)
    )


def without_type_checks(compiled: Function, *example: object) -> Function:
    """The kernel for exactly the example's types. Checking dozens of arrays would take microseconds."""
    return cast(Function, cast(Any, compiled).compile(tuple(map(numba.typeof, example))))


@functools.cache
def source_digest(module: str) -> str:
    """Of a module and all of this package that it imports."""
    path = Path(__file__).parent.parent.joinpath(*module.split(".")).with_suffix(".py")
    source = path.read_text(encoding="utf-8") if path.is_file() else ""
    imported = "".join(map(source_digest, _OWN_IMPORT.findall(source)))
    return hashlib.sha256((source + imported).encode()).hexdigest()[:16]


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the pause on the first run."""

    given = False

    def on_start(self, compiling: Any) -> None:
        if not self.given and compiling.data["dispatcher"].py_func.__module__.startswith("minisearch."):
            self.given = True
            logging.getLogger("minisearch").info("Compiling kernels for this machine. This happens once.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
