"""Pickling modules, kernels, snippets and fused functions."""

import pickle

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, kernel_source, run_python

# Written by the first release. Never change it: every release must go on reading it.
FROZEN = bytes.fromhex(
    "8004955f01000000000000288c095f6f70657261746f72948c076765746974656d9493948c0977617270736d6974"
    "68948c0f756e7069636b6c655f6d6f64756c65949394284b018c395f5f676c6f62616c5f5f20766f6964206b2869"
    "6e74202a7829207b20785b7468726561644964782e785d203d2041202b2042202b20433b207d9443052d44413d31"
    "9485948c04423d3230948c09433d33202a203130309486948c046b2e6375948c0363707594749452948c016b9486"
    "94529468038c0b456c656d656e74776973659493948c03542078948c03542079948c0979203d2078202b20319487"
    "947d948c046e616d65948c046e6578749473929468038c09526564756374696f6e9493942868158c03542073948c"
    "0178948c0561202b2062948c01309474947d94929468038c045363616e949394286815681f68206821682274947d"
    "94929468038c04667573659493948c086275696c74696e73948c036162739493948594529474942e"
)


@ws.fuse
def triple(x):
    return 3 * x


def plain(x):
    return x + 1


def again(thing, protocol=None):
    return pickle.loads(pickle.dumps(thing, protocol))


def test_stored_pickles_still_open():
    kernel, following, total, running, magnitude = pickle.loads(FROZEN)
    x = ws.zeros(2, ws.int32, device="cpu")
    kernel(x, size=2)
    assert_same(x, np.int32([321, 321]))
    assert_same(following(x), np.int32([322, 322]))
    assert_same(total(x), np.int32(642))
    assert_same(running(x), np.int32([321, 642]))
    assert_same(magnitude(-x), np.int32([321, 321]))


def test_kernels_keep_their_options_and_device(device):
    options, defines = ["-DA=1"], {"B": 20, "FLAG": None}
    source = kernel_source(device, "GLOBAL int *x", "x[i] = A + B * FLAG")
    module = ws.Module(source, options=options, defines=defines)
    options.clear(), defines.clear()
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with ws.Device("cpu"):
            loaded, kernel = again((module, module["k"]), protocol)
        x = ws.zeros(3, ws.int32)
        kernel(x, size=3)
        assert_same(x, np.int32([21, 21, 21]))
        assert (loaded.device, loaded.kernel_names) == (device, ["k"])


def test_kernels_of_one_module_still_share_its_variables(cuda_device):
    module = ws.Module(
        "__device__ int total; __global__ void add(int by) { total += by; }\n"
        "template <class T> __global__ void read(T *x) { *x = total; }"
    )
    module["add"](100, size=1)
    add, read = again((module["add"], module["read<float>"]))
    x = ws.zeros(1, ws.float32)
    add(7, size=1)
    read(x, size=1)
    assert x.item() == 7


def test_a_module_without_its_device_or_from_the_future():
    source = "__global__ void k() {}"
    with ws.Device("cpu"), pytest.warns(RuntimeWarning, match="module was pickled on cuda:99"):
        assert ws.unpickle_module(1, source, (), (), None, "cuda:99").device is ws.Device("cpu")
    with pytest.raises(ValueError, match="format 2"):
        ws.unpickle_module(2)


def test_a_snippet_keeps_its_types():
    pair = np.dtype([("a", "f4"), ("b", "i2")])
    types = {"pair": pair}
    add = ws.Elementwise(
        "pair p", "float32 y", "y = f(p.a) + p.b", types=types, preamble="#define f -"
    )
    types.clear()
    x = ws.asarray(np.array([(1.5, 2)], pair), device="cpu")
    for protocol in (0, 5):
        assert_same(again(add, protocol)(x), np.float32([0.5]))


def test_fused_functions(tmp_path):
    assert again(triple) is triple
    assert_same(again(ws.fuse(plain))(ws.arange(2)), [1, 2])
    with pytest.raises((pickle.PicklingError, AttributeError), match="lambda"):
        pickle.dumps(ws.fuse(lambda x: x))
    (tmp_path / "main.py").write_text(
        "import multiprocessing, pickle, warpsmith as ws\n"
        "@ws.fuse\n"
        "def shift(x, *, by=2): return x + by\n"
        "if __name__ == '__main__':\n"
        "    twice = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(shift))))\n"
        "    with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "        print(*[pool.apply(f, [ws.arange(2)]) for f in (shift, twice)])\n"
    )
    assert run_python(tmp_path / "main.py").stdout == "[2 3] [2 3]\n"
