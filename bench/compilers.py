"""Running one function of arrays in each library, plainly or through its compiler."""

import functools
import importlib.util
from collections.abc import Callable
from typing import Any

import numpy as np

import warpsmith as ws

from .libraries import CuPy, HostJax, Jax, Library, PyTorch, Warpsmith

# It takes a Dialect and some arrays, and returns a tuple of arrays.
Function = Callable[..., tuple[Any, ...]]


class Dialect:
    """A library's namespace, and the few things that they spell differently."""

    def __init__(self, library: Library) -> None:
        self.library, self.xp = library, library.xp
        if not isinstance(library, Jax | PyTorch):
            self.generator = self.xp.random.default_rng(1)

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = getattr(self.xp, name)
        return vars(self)[name]

    def put(self, x: Any, index: Any, values: Any) -> Any:
        if isinstance(self.library, Jax):
            return x.at[index].set(values)
        x[index] = values
        return x

    def normal(self, turn: Any, size: int) -> Any:
        if isinstance(self.library, Jax):
            random = self.library.jax.random
            return random.normal(random.fold_in(random.key(1), turn), (size,))
        if isinstance(self.library, PyTorch):
            return self.xp.randn(size, device="cuda")
        return self.generator.standard_normal(size, dtype=np.float32)


class Eager(Warpsmith):
    name = "eager"


def named(library: Library, name: str) -> Library:
    copy = object.__new__(type(library))
    vars(copy).update(vars(library), name=name)
    return copy


def with_compilers(peers: list[Library], elementwise: bool = False) -> list[Library]:
    """cupy.fuse takes only functions that are elementwise, up to a last reduction."""
    found: list[Library] = [Eager()]
    for peer in peers:
        if isinstance(peer, Jax | PyTorch):
            found.append(named(peer, "jax.jit" if isinstance(peer, Jax) else "torch.compile"))
        elif type(peer) in (CuPy, Library):
            found += [peer, named(peer, "cupy.fuse")][: 1 + (elementwise and type(peer) is CuPy)]
        if type(peer) is Library and importlib.util.find_spec("jax"):
            found.append(named(HostJax(), "jax.jit"))
    return found


def repeat(step: Function, count: int, xp: Dialect, *state: Any) -> tuple[Any, ...]:
    for turn in range(count):
        state = step(xp, turn, *state)
    return state


def prepare(library: Library, step: Function, count: int = 1, unrolls: bool = False) -> Function:
    """Runs `step(xp, turn, *state)` that many times. With `unrolls`, it needs a plain `turn`."""
    xp = Dialect(library)
    plain = functools.partial(repeat, step, count, xp)
    if isinstance(library, Jax):
        loop = functools.partial(library.jax.lax.fori_loop, 0, count, lambda i, s: step(xp, i, *s))
        jitted: Function = library.jax.jit(plain if unrolls or count == 1 else lambda *s: loop(s))
        return jitted
    if isinstance(library, PyTorch):
        library.xp.compiler.reset()  # it stops compiling a function after eight variants
        compiled = library.xp.compile(step, dynamic=unrolls)
        return functools.partial(repeat, lambda x, i, *s: compiled(x, i * unrolls, *s), count, xp)
    if library.name == "cupy.fuse":
        fuse = library.xp.fuse(kernel_name="step")  # a lambda's own name is no kernel's
        fused: Function = fuse(lambda *state: step(library.xp, 0, *state)[0])
        return lambda *state: (fused(*state),)
    if not isinstance(library, Warpsmith):
        return plain

    def eagerly(*state: Any) -> tuple[Any, ...]:
        with ws.eager():
            return plain(*state)

    def issued(*state: Any) -> tuple[Any, ...]:
        results = plain(*state)
        ws.evaluate()  # as using them would
        return results

    return eagerly if isinstance(library, Eager) else issued
