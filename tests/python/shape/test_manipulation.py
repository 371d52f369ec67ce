"""Views, joins and rearrangements, against NumPy."""

import numpy as np
import pytest
from sampling import FULL, each_of, sample, sample_dtypes, upload

import warpsmith as ws
from support import assert_same, generator, random, run_script

SHAPES = [(), (0,), (7,), (1, 5), (4, 0), (6, 6), (3, 1, 4), (2, 3, 1, 5)]

# Each is a call that NumPy and Warpsmith must answer alike, whether with values or with an error.
VIEWS = [
    "xp.reshape(x, -1)", "xp.ravel(x)", "x.ravel('F')", "x.flatten()", "xp.transpose(x)", "x.mT",
    "xp.matrix_transpose(x)", "xp.permute_dims(x, (-1, 0))", "xp.moveaxis(x, 0, -1)",
    "xp.moveaxis(x, (0, -1), (1, 0))", "xp.moveaxis(x, (0, 1), 0)", "x.swapaxes(0, -1)",
    "xp.expand_dims(x, axis=-1)", "xp.expand_dims(x, (0, 3))", "xp.expand_dims(x, (1, 1))",
    "x.squeeze()", "xp.squeeze(x, axis=-2)", "xp.squeeze(x, (0,))", "xp.flip(x)",
    "xp.flip(x, axis=(0, -1))", "xp.flipud(x)", "xp.fliplr(x)", "xp.rot90(x)", "xp.rot90(x, 2)",
    "xp.rot90(x, -1, (-1, 0))", "x.diagonal()", "xp.diagonal(x, 2, -1, 0)", "x.diagonal(-9)",
    "xp.atleast_1d(x)", "xp.atleast_2d(x, x)", "xp.atleast_3d(x)", "x.real", "x.imag",
    "xp.broadcast_to(x, (2, 6, 6))", "xp.broadcast_arrays(x, xp.ones((6, 1)))",
    "xp.unstack(x, axis=-1)", "xp.array_split(xp.atleast_1d(x), 4, -1)",
    "xp.split(xp.atleast_1d(x), 2)", "xp.hsplit(xp.atleast_1d(x), [1, 3, 2])",
    "xp.vsplit(xp.atleast_2d(x), [-1])", "xp.shape(x), xp.ndim(x), xp.size(x)", "x.tolist()",
    "x.tobytes()", "x.item(-2)", "x.item(0, -1)",
]  # fmt: skip
COPIES = [
    "xp.concat([x, x, x])", "xp.concatenate((x, x[..., 1:]), -1)", "xp.concat((x, x), axis=None)",
    "xp.concat([x, xp.ones(x.shape, 'int8')])", "xp.concat([x, x.T])", "xp.stack([x, x])",
    "xp.stack((x, x), axis=-1, dtype='complex128')", "xp.stack([x, x], 3)", "xp.vstack([x, x])",
    "xp.hstack([x, x])", "xp.dstack([x, x])", "xp.column_stack([x, x])", "xp.append(x, 3)",
    "xp.array([[x, x], [x, x]])", "xp.roll(x, 3)", "xp.roll(x, -8, axis=-1)",
    "xp.roll(x, (1, 2, 4), (0, -1, 0))", "xp.roll(x, 1, (0, 1))", "xp.tile(x, 2)",
    "xp.tile(x, (2, 1, 3))", "xp.tile(x, (0, 2))", "xp.tril(xp.atleast_1d(x))",
    "xp.triu(xp.atleast_2d(x), k=2)", "xp.tril(xp.atleast_2d(x), -99)", "xp.diag(x, -1)",
    "xp.pad(xp.atleast_1d(x), (1, 2), constant_values=(1, 0))",
    "xp.diff(x)", "xp.diff(x, 2, 0)", "xp.diff(x, n=9)", "xp.diff(x, prepend=1, append=x)",
    "xp.meshgrid(x.ravel()[:5], xp.arange(3), xp.ones(2))",
    "xp.meshgrid(x, xp.arange(2), indexing='ij', sparse=True)", "xp.ones_like(x, shape=(2, 1))",
]  # fmt: skip
MODES = ("edge", "wrap", "reflect", "symmetric")
COPIES += [f"xp.pad(xp.atleast_1d(x), (2, 15), '{mode}')" for mode in MODES]


def assert_alike(ours, theirs):
    if isinstance(theirs, tuple | list) and any(
        isinstance(t, np.ndarray | np.generic) for t in theirs
    ):
        assert type(ours) is type(theirs)
        for pair in zip(ours, theirs, strict=True):
            assert_alike(*pair)
    elif isinstance(theirs, np.ndarray | np.generic):
        assert_same(ours, theirs)
    else:
        assert ours == theirs


def compare(call, host, x):
    try:
        expected = eval(call, {"xp": np, "x": host})
    except (ValueError, IndexError, TypeError) as error:
        kinds = tuple(k for k in (ValueError, IndexError, TypeError) if isinstance(error, k))
        with pytest.raises(kinds):
            eval(call, {"xp": ws, "x": x})
    else:
        assert_alike(eval(call, {"xp": ws, "x": x}), expected)


@each_of("call", VIEWS + COPIES, opencl=20)
def test_as_numpy(device, call):
    """A sample shares one dtype and few shapes among the calls, and so their kernels."""
    dtypes = ["bool", "int16", "float32", "complex128"] if FULL else ["float32"]
    for dtype in dtypes:
        for shape in sample(device, SHAPES, call, count=2):
            host = random(generator(call, shape), shape, dtype)
            compare(call, host, upload(host, call, shape) if FULL else ws.asarray(host))


def test_every_dtype(device):
    for dtype in sample_dtypes(device):
        host = random(generator(dtype), (33, 20), dtype)
        for call in ("xp.concat([x, x], 1)", "xp.tile(x, 2)", "xp.triu(x)", "xp.diff(x)"):
            compare(call, host, upload(host, call, dtype))


def test_views_share_memory(device):
    z = ws.zeros((2, 2), ws.complex64)
    z.imag = 1
    ws.flip(z).real[0] = 5
    ws.fill_diagonal(z, 2)
    assert_same(z, np.complex64([[2, 1j], [5 + 1j, 2]]))
    assert ws.shares_memory(z, z.ravel())
    assert not ws.shares_memory(z.real, z.imag)
    assert not ws.shares_memory(z, z.flatten())
    for view in (z.diagonal(), z.real.imag):
        with pytest.raises(ValueError, match="read-only"):
            view.fill(0)


def test_copyto(device):
    x = ws.zeros(3, ws.float32)
    ws.copyto(x, 2)
    ws.copyto(x, ws.arange(3), where=ws.asarray([True, False, False]))
    assert_same(x, np.float32([0, 2, 2]))
    with pytest.raises(TypeError, match="complex64 to float32"):
        ws.copyto(x, 1j)


def test_a_hundred_arrays_join_with_a_handful_of_compiles(device):
    script = """
for shape, axis in ((lambda n: n, 0), (lambda n: (9, n), 1)):
    hosts = [np.full(shape(n), n, "float32") for n in range(1, 101)]
    arrays, before = [ws.asarray(h) for h in hosts], sum(ws.cache_info()[:2])
    assert (ws.concat(arrays, axis).get() == np.concatenate(hosts, axis)).all()
    assert (ws.stack([arrays[-1]] * 100, axis).get() == 100).all()
    print(sum(ws.cache_info()[:2]) - before)"""
    assert max(map(int, run_script(script, WARPSMITH_DEVICE=device).stdout.split())) <= 7


def test_misuse(device):
    x = ws.ones((2, 3))
    with pytest.raises(ValueError, match=r"shape \(2, 3\) and array 1 has shape \(3, 2\)"):
        ws.concat([x, x.T])
    with pytest.raises(ValueError, match="at least one array"):
        ws.stack([])
    with pytest.raises(TypeError, match="asarray"):
        ws.concat([x], out=np.ones((2, 3)))
    with pytest.raises(TypeError, match=r"float\d+ to int64"):
        ws.concat([x], out=ws.empty((2, 3), int))
    with pytest.raises(ValueError, match=r"\(2, 3\) and \(2,\)"):
        ws.broadcast_shapes((2, 3), (2,))
    with pytest.raises(ValueError, match="too big"):
        ws.tile(x, (2**62, 2**62))
    with pytest.raises(ValueError, match="must not be negative"):
        ws.pad(x, -1)
    for other in set(ws.devices()) - {device}:
        with pytest.raises(ValueError, match="to_device"):
            ws.stack([x, x.to_device(other)])
