"""How every numba kernel is compiled."""

import gc
from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from inspect import getfile
from pathlib import Path
from typing import Any

from llvmlite import binding
from numba import njit
from numba.core import event, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from pima_models.core.clock import CLOCK

_SHARED = Path(__file__).parents[1] / "learning" / "kernels"


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """As numba's, which also builds an optimiser for every function that is only declared."""
        module.data_layout = self.codegen._data_layout
        for function in _defined(module):
            passes, builder = self.codegen._function_pass_manager()
            passes.run(function, builder)


class _InnerLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """Leave optimising and machine code to the callers, which do both again in any case."""
        self._shared_module = self._final_module.clone()
        for function in _defined(self._shared_module):
            if function.linkage.name == "external":
                function.linkage = "linkonce_odr"
        for function in _defined(self._final_module):
            function.linkage = "available_externally"


class _ShortLoopLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """As numba's full pass, but no loop is unrolled."""
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_interleaving = False
        tuning.loop_vectorization = True
        builder = binding.create_pass_builder(self.codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


def _defined(module: Any) -> list[Any]:
    return [function for function in module.functions if not function.is_declaration]


class _Compiler(Compiler):
    library: Any = _Library

    def define_pipelines(self) -> Any:
        state = self.state
        # Sums that may be reordered are optimised apart, so that their callers cannot sway them.
        inner = state.flags.no_cpython_wrapper and not state.flags.fastmath
        library = _InnerLibrary if inner else self.library
        state.library = library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class _ShortLoopCompiler(_Compiler):
    library = _ShortLoopLibrary


_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": _Compiler,
}


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`njit` that is cached on disk and releases the GIL, so one job does not stall other users.

    Kernels stay serial: `parallel=True` can abort the process when two threads call it.
    """
    if function is None:
        return partial(kernel, **options)
    options = _OPTIONS | options
    if options.get("no_cpython_wrapper"):  # it is cached as a part of its callers
        return _without_literals(njit(**options)(function))
    try:
        compiled: Any = njit(cache=True, **options)(function)
    except RuntimeError:  # no writable folder for the cache
        return njit(**options)(function)
    # numba watches only the kernel's own file, but builds in the kernels and constants of others.
    source = Path(getfile(function))
    home = source.with_suffix("") if source.stem == "kernels" else source.parent
    compiled._cache._cache_file._source_stamp = source_digest(home)
    return compiled


def _without_literals(compiled: Any) -> Any:
    """numba would compile it anew for every constant that it is called with."""
    template = compiled.get_call_template
    compiled.get_call_template = lambda given, named: template(
        [types.unliteral(argument) for argument in given], named
    )
    return compiled


# For loops that allocate nothing: without reference counts, handing them tuples costs nothing.
loop_kernel = kernel(_nrt=False)
# For those whose loops turn only a few times, which unrolling makes slower to run and to compile.
short_loop_kernel = loop_kernel(pipeline_class=_ShortLoopCompiler)
# For what only kernels call: it compiles sooner without an entry from Python.
inner_kernel = loop_kernel(forceinline=True, no_cpython_wrapper=True)


@cache
def source_digest(kernels: Path) -> str:
    """Changes with any source of a family's `kernels`, be that a module or a package."""
    sources = [Path(__file__), kernels.with_suffix(".py"), *kernels.glob("*.py")]
    found = sorted(source for source in (*sources, *_SHARED.glob("*.py")) if source.exists())
    return sha256(b"".join(source.read_bytes() for source in found)).hexdigest()


class _Compiling(event.Listener):
    """Compiling or loading a kernel, or waiting while another thread does, is not training."""

    def on_start(self, _: event.Event) -> None:
        CLOCK.pause()

    def on_end(self, _: event.Event) -> None:
        CLOCK.resume()


class _Uncollected(event.Listener):
    """The compiler makes so many objects that collecting them would take a tenth of its time."""

    def __init__(self) -> None:
        self.collecting: list[bool] = []  # before each nested compilation, which holds numba's lock

    def on_start(self, _: event.Event) -> None:
        self.collecting.append(gc.isenabled())
        gc.disable()

    def on_end(self, _: event.Event) -> None:
        if self.collecting.pop():
            gc.enable()


event.register("numba:compiler_lock", _Compiling())
event.register("numba:compile", _Uncollected())
