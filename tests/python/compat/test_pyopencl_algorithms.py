"""The PyOpenCL replacement: lists, templates, special functions and the generators' headers."""

import numpy as np
import pytest
from compat_support import same, sample
from pyopencl_support import cl, cla, differs, load, tools
from pyopencl_support import queue as queue

algorithm, clmath, elementwise, reduction, scan = map(
    load, ["algorithm", "clmath", "elementwise", "reduction", "scan"]
)

GENERATE = """void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
  for (int k = 0; k < counts[i]; k++) {
    APPEND_owner(i); APPEND_half_of(k * scale); APPEND_other(k);
  }
}"""


def test_lists_of_lists(queue):
    builder = algorithm.ListOfListsBuilder(
        queue.context,
        [("owner", np.int32), ("half_of", np.float32), ("other", np.int8)],
        GENERATE,
        [tools.VectorArg(np.int32, "counts", with_offset=True), tools.ScalarArg("f4", "scale")],
        count_sharing={"half_of": "owner"},
        eliminate_empty_output_lists=["other"],
    )
    counts = np.int32(np.arange(700) % 4)
    built, event = builder(
        queue, 700, cla.to_device(queue, np.int32([9, *counts]))[1:], np.float32(0.5)
    )
    event.wait()
    starts, places = np.int32([0, *counts.cumsum()]), [k for n in counts for k in range(n)]
    assert built["owner"].count == len(places)
    same(built["owner"].starts, starts)
    same(built["owner"].lists, np.int32(np.repeat(range(700), counts)))
    same(built["half_of"].lists, np.float32(places) / 2)
    other = built["other"]
    assert other.num_nonempty_lists == 525
    same(other.lists, np.int8(places))
    same(other.starts, np.unique(starts))
    same(other.nonempty_indices, np.int32(counts.nonzero()[0]))
    same(other.compressed_indices, np.int32([0, *(counts > 0).cumsum()]))


def test_sorting_by_keys_and_in_place(queue):
    keys, values = (
        cla.to_device(queue, np.int32([3, 0, 3, 1])),
        cla.to_device(queue, np.float32([1, 2, 3, 4])),
    )
    starts, lists, _ = algorithm.KeyValueSorter(queue.context)(queue, keys, values, 5, np.int32)
    same(starts, np.int32([0, 1, 2, 2, 4, 4]))
    same(lists, np.float32([2, 4, 1, 3]))
    host = np.random.default_rng(0).permutation(64).astype("f4")
    x, order = cla.to_device(queue, host), cla.arange(queue, 64, dtype=np.int32)
    load("bitonic_sort").BitonicSort(queue.context)(x, order)[1].wait()
    same(x, np.sort(host))
    same(order, np.int32(host.argsort()))


def test_templates(queue):
    context, host = queue.context, sample(100)
    x, types = cla.to_device(queue, host), (("item_t", np.float32),)
    template = elementwise.ElementwiseTemplate(
        "item_t *x", "item_t y = x[i]; x[i] = y * %(factor)s + by", template_processor="printf"
    )
    template.build(context, types, (("factor", 2),), more_arguments="item_t by")(x, 1)
    host = 2 * host + 1
    same(x, host)
    template = reduction.ReductionTemplate("item_t *x", "0", "a + b", "x[i]")
    same(template.build(context, (*types, ("reduction_t", np.float32)))(x), host.sum())
    template = scan.ScanTemplate("item_t *x", "x[i]", "a + b", "0", "x[i] = item")
    template.build(context, (*types, ("scan_t", np.float32)))(x)
    same(x, host.cumsum())


def test_a_scans_expression_decides_what_a_segment_means(queue):
    host = np.int32([1, 2, -3, 4, -5, 6])
    x = cla.to_device(queue, host)
    arguments = "int *x", "x[i]", "a + b", "0", "x[i] = 100 * item + prev_item", "x[i] < 0"
    scan.GenericScanKernel(queue.context, np.int32, *arguments)(x)
    same(x, np.int32([100, 301, 0, 400, -100, 499]))


def test_bessel_functions(queue):
    special = pytest.importorskip("scipy.special")
    if not load("characterize").has_double_support(queue.device):
        pytest.skip("the device lacks float64")
    real = np.geomspace(1e-3, 300, 60)
    z = real * np.exp(1j * np.linspace(-3.1, 3.1, 7))[:, None] * 0.3
    for n in (0, 1, 5, 40):
        same(clmath.bessel_jn(n, cla.to_device(queue, real)), special.jv(n, real), 1e-9)
        same(clmath.bessel_yn(n, cla.to_device(queue, real)), special.yv(n, real), 1e-9)
    same(clmath.bessel_jn(3, cla.to_device(queue, z)), special.jv(3, z), 1e-9)
    upper = np.ascontiguousarray(z[3:])
    for n, found in enumerate(clmath.hankel_01(cla.to_device(queue, upper))):
        same(found, special.hankel1(n, upper), 1e-9)


@differs("is less exact here, or has no answer")
def test_bessel_functions_at_their_edges(queue):
    special = pytest.importorskip("scipy.special")
    if not load("characterize").has_double_support(queue.device):
        pytest.skip("the device lacks float64")
    real = np.array(
        [0, 1e-200, 1e-99, 1e-9, 0.999, 1, 24.99, 25, 199, 201, 1e4, 1e7, -3, -40, np.nan]
    )
    z = np.outer(real[1:10], np.exp(1j * np.linspace(-3.14, 3.14, 9)))
    for n in (0, 1, -3, 200):
        found = clmath.bessel_jn(n, cla.to_device(queue, real)).get()
        np.testing.assert_allclose(found, special.jv(n, real), 1e-9, 1e-290)
        found = clmath.bessel_jn(n, cla.to_device(queue, z)).get()
        np.testing.assert_allclose(found, special.jv(n, z), 1e-10, 1e-290)
        same(clmath.bessel_yn(n, cla.to_device(queue, real)), special.yn(n, real), 1e-8)
    for n, found in enumerate(clmath.hankel_01(cla.to_device(queue, z))):
        same(found, special.hankel1(n, z), 1e-11)


# The first word for a counter and a key of zeros.
KNOWN = {
    "philox2x32": 0xFF1DAE59,
    "philox4x32": 0x6627E8D5,
    "threefry2x32": 0x6B200159,
    "threefry4x32": 0x9C6CA96A,
}
KNOWN_WIDE = {
    "philox2x64": 0xCA00A0459843D731,
    "philox4x64": 0x16554D9ECA36314C,
    "threefry2x64": 0xC2B6E3A8C2C69865,
    "threefry4x64": 0x09218EBDE6C85537,
}


@pytest.mark.parametrize("known", [KNOWN, pytest.param(KNOWN_WIDE, marks=differs("lacks these"))])
def test_the_counter_based_generators(queue, known):
    draws = "".join(
        f"{{ {name}_ctr_t c = {{{{0}}}}; {name}_key_t k = {{{{0}}}}; *out++ = {name}(c, k).v[0]; }}"
        for name in known
    )
    headers = "".join(f"#include <pyopencl-random123/{n}.cl>\n" for n in ("philox", "threefry"))
    source = f"{headers}kernel void k(global ulong *out) {{ {draws} }}"
    out = cla.zeros(queue, 4, np.uint64)
    cl.Program(queue.context, source).build().k(queue, (1,), None, out.data)
    assert out.get().tolist() == list(known.values())
