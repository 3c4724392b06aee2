"""Compiling kernels with Numba, and keeping them compiled between runs."""

import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import platformdirs


def kernel(*depends: ModuleType, fastmath: bool = False) -> Callable[[Callable], Any]:
    """Compile a function that releases the GIL, and cache its machine code.

    Numba notices edits to the function's own file only, so the cache folder is named after the
    source of the modules it `depends` on too.
    """

    def compile_cached(function: Callable) -> Any:
        modules = (sys.modules[function.__module__], *depends)
        source = b"".join(Path(str(module.__file__)).read_bytes() for module in modules)
        compiled = numba.njit(function, nogil=True, error_model="numpy", fastmath=fastmath)
        chosen = numba.config.CACHE_DIR
        root = chosen or platformdirs.user_cache_dir("lexshift") + os.sep + "kernels"
        numba.config.CACHE_DIR = str(Path(root, hashlib.sha256(source).hexdigest()[:16]))
        try:
            compiled.enable_caching()
        except RuntimeError:
            pass  # No folder is writable: compile in every process instead.
        finally:
            numba.config.CACHE_DIR = chosen
        return compiled

    return compile_cached
