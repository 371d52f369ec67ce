"""Record and vector dtypes, against NumPy's structured arrays."""

import re
import sys

import numpy as np
import pytest
from sampling import FULL

import warpsmith as ws
from support import BUILD, LAYOUTS, REQUIRED, ROOT, generator, make_kernel, random, run_python

MIXED = [("rgb", "u1", 3), ("mass", "f8"), ("cell", "i2", 2)]
ALIGNED, PACKED = np.dtype(MIXED, align=True), np.dtype(MIXED)
INNER = [("flag", "?"), ("h", "f2"), ("z", "c8")]
OUTER = [("id", "i8"), ("pair", INNER, 2), ("v", ws.float4), ("m", "f4", (2, 3)), ("t", "u1")]
RECORDS = {
    "aligned": ALIGNED,
    "packed": PACKED,
    "nested": np.dtype(OUTER, align=True),
    "nested packed": np.dtype(OUTER),
    "float4": ws.float4,
    "float3": ws.float3,
    "uchar3": ws.uchar3,
    "eight packed bytes": np.dtype("u1, f4, u1, i2"),
    "double4": ws.double4,
    "offsets": np.dtype(
        {"names": ["b", "a"], "formats": ["i4", "u2"], "offsets": [12, 2], "itemsize": 20}
    ),
}
each_record = pytest.mark.parametrize("dtype", RECORDS.values(), ids=RECORDS)


def some_records(*names):
    chosen = RECORDS if FULL else {name: RECORDS[name] for name in names}
    return pytest.mark.parametrize("dtype", chosen.values(), ids=chosen)


def leaves(x, path=()):
    """The path and view of each field of numbers."""
    if x.dtype.names is None:
        return [(path, x)]
    return [leaf for name in x.dtype.names for leaf in leaves(x[name], (*path, name))]


def records(shape, dtype, seed=0):
    host = np.zeros(shape, dtype)
    for path, field in leaves(host):
        field[...] = random(generator(path, seed), field.shape, field.dtype.name)
    return host


def assert_records(actual, expected):
    host = actual.get()
    assert (host.shape, host.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(host, expected)


@each_record
def test_transfers_keep_the_dtype_and_values(device, dtype):
    host = records((5, 7), dtype)
    x = ws.asarray(host)
    assert (x.dtype, x.itemsize, x.strides) == (dtype, dtype.itemsize, host.strides)
    assert_records(x, host)
    assert_records(ws.asarray(host[::2, ::-1].T), host[::2, ::-1].T)
    assert_records(x.to_device("cpu"), host)
    assert_records(ws.asarray(host[1, 2]), np.asarray(host[1, 2]))
    assert_records(ws.asarray(host[:0]), host[:0])
    assert "Array(" in repr(x)


@some_records("aligned", "packed", "float4")
def test_views_copy_and_take_assignment(device, dtype):
    host = records((40, 70), dtype)
    x = ws.asarray(host)
    assert_records(x.T.copy(), host.T)
    assert_records(x[::-2, 3], host[::-2, 3])
    for a in (x, host):
        a[1:, ::2] = a[:-1, ::2]
        a[:, 1] = a[3, 4]
        a[5:9, 3:6] = records(3, dtype)
    assert_records(x, host)


@some_records("nested packed")
def test_fields_are_views(device, dtype):
    host = records((3, 4), dtype)
    x = ws.asarray(host)
    for (_, field), (_, expected) in zip(leaves(x.T), leaves(host.T), strict=True):
        assert field.strides == expected.strides
        assert_records(field, expected)
    first = dtype.names[0]
    for a in (x, host):
        a[first][1] = 3
        a[0][first] = a[2][first]
    assert_records(x, host)


def test_float16_is_stored_at_odd_addresses(device):
    values, x = random(generator(), 500, "f8"), ws.zeros(500, "u1, f2")
    for source in (values, values.astype("f4")):
        x["f1"] = ws.asarray(source)
        assert_records(x["f1"], source.astype("f2"))


def test_arithmetic_on_packed_fields(device):
    host = records(1000, PACKED)
    x = ws.asarray(host)
    for a in (x, host):
        a["mass"] *= a["cell"][:, 1]
    assert_records(x, host)
    assert x["rgb"].sum().item() == host["rgb"].sum()


@some_records("packed", "float4")
def test_filling(device, dtype):
    assert_records(ws.zeros((3, 5), dtype), np.zeros((3, 5), dtype))
    assert_records(ws.ones(9, dtype), np.ones(9, dtype))
    one = records(1, dtype)[0]
    assert_records(ws.full(4, one, dtype), np.full(4, one, dtype))
    x, host = ws.zeros(9, dtype), np.zeros(9, dtype)
    for a in (x, host):
        a[::2] = one
        a[1] = one.item()
        a[7:] = [one.item(), one.item()]
        a[3:5].fill(2)
    assert_records(x, host)
    assert_records(ws.zeros_like(x), np.zeros(9, dtype))


def test_host_records_come_in_every_usual_form(device):
    x = ws.zeros(2, "i4, f4")
    x.set([(1, 2.5), (3, 4.5)])
    assert_records(x == x.get()[1], np.array([False, True]))
    assert_records(x != (3, 4.5), np.array([True, False]))
    swapped = np.ones(2, [("b", ">f8", 2)])
    assert_records(ws.asarray(swapped), swapped.astype([("b", "f8", 2)]))
    assert_records(ws.asarray(np.rec.array(x.get())), x.get())


def test_an_item_is_a_tuple(device):
    assert ws.asarray([(1, 2.5)], "i4, f4")[0].item() == (1, 2.5)


def test_conversion_goes_by_position(device):
    host = records(50, PACKED)
    assert_records(ws.asarray(host).astype(ALIGNED), host.astype(ALIGNED))
    numbers = np.arange(6, dtype="f4")
    assert_records(ws.asarray(numbers).astype(ws.float2), numbers.astype(ws.float2))
    spread = np.dtype([("a", "f4", (2, 3)), ("b", ws.float2)])
    small = records(4, [("p", "f4", 3), ("q", "f4")])
    assert_records(ws.asarray(small).astype(spread), small.astype(spread))
    with pytest.raises(TypeError, match="numbers differ"):
        ws.asarray(host).astype(ws.float2)
    with pytest.raises(TypeError, match="pick a field"):
        ws.asarray(host).astype("f8")


def test_selecting_fields_spares_the_others(device):
    host = records(20, ws.float4)
    x = ws.asarray(host)
    assert_records(x[["z", "x"]], host[["z", "x"]])
    x[["x", "z"]] = x[["z", "x"]]
    host[["x", "z"]] = host[["z", "x"]].copy()
    for a in (x, host):
        a[:5][["y", "w"]] = (1, 2)
        a[15:][["w"]] = 7
    assert_records(x, host)
    with pytest.raises(ValueError, match="read-only"):
        x[["x", "z"]][...] = 0


def test_vectors_view_as_plain_arrays(device):
    host = random(generator(), (10, 4), "f4")
    plain = ws.asarray(host)
    vectors = plain.view(ws.float4)
    assert_records(vectors, host.view(ws.float4))
    assert_records(vectors.view("f4"), host)
    assert_records(vectors[:, 0].view("f4"), host.ravel())
    assert_records(vectors[::2, 0].view(("f4", 4)), host[::2])
    vectors["w"] = 0
    assert not plain.get()[:, 3].any()
    with pytest.raises(ValueError, match="equal sizes"):
        vectors.view(("f4", 3))


@some_records("nested packed", "float4")
def test_equality_and_choice(device, dtype):
    a = records(300, dtype)
    b = a.copy()
    for i, (_, field) in enumerate(leaves(b)):
        field[i] = field[i] == 0
    x, y = ws.asarray(a), ws.asarray(b)
    assert_records(x == y, a == b)
    assert_records(x != y, a != b)
    mask = np.arange(300) % 2 == 0
    assert_records(ws.where(ws.asarray(mask), x, y), np.where(mask, a, b).astype(dtype))


def test_records_move_by_index(device):
    for dtype in RECORDS.values() if FULL else (PACKED, ws.float4):
        host = records((300, 2), dtype)
        x, rng = ws.asarray(host), generator()
        keys, rows, mask = (
            rng.integers(-9, 9, 300),
            rng.permutation(300)[:99],
            rng.random(300) < 0.3,
        )
        assert_records(ws.sort_by_key(ws.asarray(keys), x)[1], host[keys.argsort(kind="stable")])
        assert_records(x[ws.asarray(rows)], host[rows])
        assert_records(x[ws.asarray(mask), 1], host[mask, 1])
        assert_records(
            ws.concatenate([x, x[::-3]]), np.concatenate([host, host[::-3]]).astype(dtype)
        )
        for a, place in ((x, ws.asarray), (host, np.asarray)):
            a[place(rows)] = place(records((99, 2), dtype, 1))
            a[place(mask)] = records(1, dtype, 2)[0]
            a[place(rows[:5]), 0] = 1
        assert_records(x, host)


STEP = "y = x; y.rgb[2] = x.rgb[0]; y.mass = x.mass * by; y.cell[1] = x.cell[0] / 2"


def stepped(host, by):
    result = host.copy()
    result["rgb"][..., 2] = host["rgb"][..., 0]
    result["mass"] *= by
    result["cell"][..., 1] = np.trunc(host["cell"][..., 0] / 2)
    return result


@pytest.mark.parametrize("dtype", [ALIGNED, PACKED], ids=["aligned", "packed"])
def test_snippets_see_members(device, dtype):
    host = records((40, 70), dtype)
    step = ws.Elementwise("T x, float64 by", "T y", STEP)
    assert_records(step(ws.asarray(host).T, 1.5), stepped(host.T, 1.5))
    shifted = ws.zeros(host.nbytes + 1, "u1")[1:].view(dtype).reshape(host.shape)
    shifted.set(host)
    step(shifted, 2.0, out=shifted)
    assert_records(shifted, stepped(host, 2.0))


@pytest.mark.parametrize("dtype", [RECORDS["nested"], RECORDS["nested packed"]], ids=["a", "p"])
def test_snippets_compute_on_every_kind_of_member(device, dtype):
    host = records(500, dtype)
    body = """p.pair[1].h = p.pair[0].flag ? p.pair[0].h * 2 : 1; p.pair[0].z = conj(p.pair[1].z);
              p.v = make_float4(p.m[1][2], p.m[0][1], 0, p.t); p.id = ~p.id; p.pair[1].flag = 5"""
    x = ws.asarray(host)
    ws.Elementwise("", "thing p", body, types={"thing": dtype})(out=x)
    pair = host["pair"]
    pair["h"][:, 1] = np.where(pair["flag"][:, 0], pair["h"][:, 0] * 2, 1)
    pair["z"][:, 0] = pair["z"][:, 1].conj()
    pair["flag"][:, 1] = True
    for lane, value in zip(
        "xyzw", (host["m"][:, 1, 2], host["m"][:, 0, 1], 0, host["t"]), strict=True
    ):
        host["v"][lane] = value
    host["id"] = ~host["id"]
    assert_records(x, host)
    assert (x.get().view("u1") == host.view("u1")).all() or dtype.isalignedstruct


SAMPLED = ("shifted output", "odd row", "odd transposed")


@pytest.mark.parametrize("layout", SAMPLED)
@some_records("eight packed bytes", "uchar3")
def test_snippets_on_any_layout(device, dtype, layout):
    made = []

    def new_host(*shape):
        made.append(records(shape, dtype, len(made)))
        return made[-1]

    a, b, _ = LAYOUTS[layout](new_host)
    x, y, z = LAYOUTS[layout](lambda *shape: ws.asarray(made.pop(0)))
    name = dtype.names[-1]
    if dtype[name].shape:
        pytest.skip("the snippet assigns a whole member")
    ws.Elementwise("T a, T b", "T c", f"c = a; c.{name} = b.{name}")(x, y, out=z)
    expected = np.broadcast_to(a, z.shape).copy()
    expected[name] = b[name]
    assert_records(z, expected)


def test_snippets_on_wide_records_at_any_address(device):
    dtype = np.dtype([("a", "f4"), ("b", "i2", 22)])
    host = records(700, dtype)
    expected = host.copy()
    expected["b"][:, 21] = host["b"][:, 0]
    copy_one = ws.Elementwise("T x", "T y", "y = x; y.b[21] = x.b[0]")
    for start in (0, 4):
        x = ws.zeros(host.nbytes + start, "u1")[start:].view(dtype)
        x.set(host)
        assert_records(copy_one(x), expected)


def test_snippets_name_vectors_and_take_single_records(device):
    host = records(100, ws.float4)
    flatten = ws.Elementwise(
        "float4 p, float2 by", "float2 q", "q = make_float2(p.x * by.x, p.w * by.y)"
    )
    q = flatten(ws.asarray(host), np.array((2, 4), ws.float2)[()]).get()
    assert q.dtype == ws.float2
    assert (q["x"] == 2 * host["x"]).all()
    assert (q["y"] == 4 * host["w"]).all()
    with pytest.raises(ws.CompileError, match="is float4, a struct"):
        ws.Elementwise("T p", "T q", "q = p + p")(ws.asarray(host))
    with pytest.raises(TypeError, match="p is float4, but got float32"):
        flatten(ws.zeros((5, 4), "f4"), ws.zeros(5, ws.float2))


def test_awkward_field_names(device):
    host = records(9, [(name, "f4") for name in ("long", "min", "max", "température", "exp")])
    body = "y = max(x.min, x.max) + x.long_ + x.ws_field_3 + x.exp"
    expected = np.maximum(host["min"], host["max"]) + host["long"] + host["température"]
    assert_records(
        ws.Elementwise("T x", "float32 y", body)(ws.asarray(host)), expected + host["exp"]
    )


@some_records("packed", "uchar3")
def test_a_reduction_reads_records(device, dtype):
    host = records((30, 200), dtype)
    name = next(name for name in dtype.names if not dtype[name].shape)
    top = ws.Reduction("T p", "float64 m", f"p.{name}", "max(a, b)", "-INFINITY")
    for axis in (0, 1):
        assert_records(top(ws.asarray(host), axis=axis), host[name].max(axis).astype("f8"))


@pytest.mark.parametrize(
    ("dtype", "offsets", "size"), [(ALIGNED, [0, 8, 16], 24), (PACKED, [0, 3, 11], 15)]
)
def test_a_kernel_agrees_on_the_layout(device, dtype, offsets, size):
    body = f"""thing x = a[i], y; double by = 3; {STEP}; a[i] = y;
        at[0] = (char *)x.rgb - (char *)&x; at[1] = (char *)&x.mass - (char *)&x;
        at[2] = (char *)x.cell - (char *)&x; at[3] = sizeof x"""
    prefix = ws.c_declaration(dtype, "thing")
    host = records(64, dtype)
    x, at = ws.asarray(host), ws.zeros(4, "i4")
    kernel = make_kernel("GLOBAL thing *a, GLOBAL int *at", body, prefix)
    kernel(x, at, grid=2, block=32)
    assert at.get().tolist() == [*offsets, size]
    assert_records(x, stepped(host, 3))
    with pytest.raises(TypeError, match=f"{size} bytes"):
        kernel(ws.zeros(64, ws.float3), at, grid=2, block=32)


@some_records("nested", "nested packed", "offsets")
def test_declarations_place_every_member(device, dtype):
    def places(dtype, path, offset):
        for name in dtype.names:
            own, at = dtype.fields[name][:2]
            last = path + name + "".join(f"[{extent - 1}]" for extent in own.shape)
            at += offset + own.itemsize - own.base.itemsize
            yield from places(own.base, last + ".", at) if own.base.names else [(last, at)]

    members = list(places(dtype, "", 0))
    # OpenCL C has no address of a vector's lane, so those go by the vector's.
    members = [
        (path.removesuffix(".x"), at) for path, at in members if path[:-1] != "v." or path == "v.x"
    ]
    body = "".join(
        f"at[{i}] = (char *)&x.{path} - (char *)&x;" for i, (path, _) in enumerate(members)
    )
    at = ws.zeros(len(members), "i4")
    make_kernel("GLOBAL int *at", "thing x;" + body, ws.c_declaration(dtype, "thing"))(
        at, grid=1, block=1
    )
    assert at.get().tolist() == [offset for _, offset in members]


def test_kernels_take_vectors(device):
    host = records(32, ws.float4)
    x = ws.asarray(host)
    kernel = make_kernel("GLOBAL float4 *v, float4 by", "v[i].y = v[i].w * by.z")
    kernel(x, np.array((0, 0, 2, 0), ws.float4), grid=1, block=32)
    host["y"] = 2 * host["w"]
    assert_records(x, host)
    for wrong in (ws.int4, ws.float3):
        with pytest.raises(TypeError, match="vectors of 4 float32"):
            kernel(ws.zeros(32, wrong), np.zeros(4, "f4"), grid=1, block=32)


@pytest.mark.parametrize(
    ("dtype", "error", "words"),
    [
        ([("name", "U4")], TypeError, "'name'.*not supported"),
        ([("a", [("when", "M8[s]")])], TypeError, "'when'"),
        ([("o", "O")], TypeError, "'o'"),
        ([("a", ">i4")], TypeError, "native"),
        ({"names": ["a", "b"], "formats": ["i4", "f4"], "offsets": [0, 2]}, TypeError, "overlap"),
        ([("a", "f4", 0)], ValueError, "at least one element"),
        ([], ValueError, "1 to 4096 fields"),
        ([("a", "f4", 1 << 20)], ValueError, "at most 1048576 bytes"),
    ],
)
def test_unsupported_records_say_why(dtype, error, words):
    with pytest.raises(error, match=words):
        ws.empty(1, dtype, device="cpu")


NOT_FOR_RECORDS = (
    "abs add all argmax count_nonzero cumulative_sum dot isnan less logical_and "
    "matmul max mean nansum negative nonzero sqrt sum var"
)


@pytest.mark.parametrize("dtype", [ws.float2, RECORDS["nested"]], ids=["small", "large"])
def test_arithmetic_refuses_records(device, dtype):
    x, plain = ws.zeros(4, dtype), ws.zeros(4, "f4")
    for name in NOT_FOR_RECORDS.split():
        refusals = []
        for arguments in ((x,), (x, x), (x, plain)):
            with pytest.raises(TypeError) as caught:
                getattr(ws, name)(*arguments)
            refusals.append(str(caught.value))
        assert any("float2" in words or "record(" in words for words in refusals), name
    for misuse in (
        lambda: x == 1,
        lambda: x == ws.zeros(4, ws.int2),
        lambda: float(x[0]),
        lambda: ws.add(plain, plain, out=x),
        lambda: ws.sum(plain, dtype=dtype),
        lambda: ws.arange(3, dtype=dtype),
        lambda: ws.random.default_rng(0).random(3, dtype=dtype),
        lambda: ws.fuse(lambda a: a + 1)(x),
        lambda: ws.Reduction("T x", "T y", "x", "a", "0")(x),
        lambda: ws.Scan("T x", "T y", "x", "a", "0")(x),
    ):
        with pytest.raises(TypeError):
            misuse()


def test_bad_fields_and_names():
    x = ws.zeros(3, ws.float2, device="cpu")
    with pytest.raises(ValueError, match="no field 'z' in float2"):
        x["z"]
    with pytest.raises(KeyError, match="no field 'z'"):
        x[["x", "z"]]
    with pytest.raises(ValueError, match="two fields"):
        x[["x", "x"]]
    with pytest.raises(IndexError, match="records"):
        x["x"]["x"]
    with pytest.raises(OverflowError):
        ws.zeros(3, ws.uchar2, device="cpu").fill(256)
    for name in ("", "a b", "int", "float4", "ws_x"):
        with pytest.raises(ValueError, match="cannot name a type"):
            ws.c_declaration(PACKED, name)
        with pytest.raises(ValueError, match="cannot name a type"):
            ws.Elementwise("T x", "T y", "y = x", types={name: PACKED})
    with pytest.raises(ValueError, match="limit is 4096"):
        ws.Elementwise("T x", "T y", "y = x")(ws.empty(1, [("a", "f4", 2000)], device="cpu"))


def test_the_largest_record_moves(device):
    host = records(3, [("a", "u4", 1 << 18)])
    assert_records(ws.asarray(host)[::-1].copy(), host[::-1])


def test_the_manual(cuda_device):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/records.md").read_text(), re.DOTALL)
    names = {"np": np, "ws": ws}
    exec("".join(blocks), names)
    last = names["p"].get()[-1]
    assert (last["position"]["x"], last["mass"], last["cell"].tolist()) == (2.5, 4, [2, 0])


def compile_for_cuda():
    for dtype in RECORDS.values():
        x = ws.empty((40, 70), dtype)
        ws.Elementwise("T a, T b", "T c, bool d", "c = b; d = 1")(x.T, x[0, :40])
        ws.Module(ws.c_declaration(dtype, "thing") + "__global__ void k(thing *a) { a[0] = a[1]; }")
    x = ws.zeros(100, RECORDS["nested packed"])
    x.astype(RECORDS["nested"])
    ws.where(x == x[::-1], x, x)
    ws.empty((40, 70), ws.float4).T.copy()
    ws.Reduction("T p", "float64 m", "p.id", "a + b", "0")(x)
    ws.Elementwise("float4 p", "float2 q", "q = make_float2(p.x, p.w)")(x["v"])
    ws.Elementwise("T z", "T y", "y = cadd(sin(z), acosh(z))")(x["pair"]["z"])


@pytest.mark.slow
def test_generated_cuda_compiles():
    fake = {"WARPSMITH_CUDA_DRIVER": BUILD / "libfake_cuda.so", "WARPSMITH_DEVICE": "cuda"}
    if run_python("-c", "import warpsmith as ws; ws.Module('')", check=False, **fake).returncode:
        (pytest.fail if "nvrtc" in REQUIRED else pytest.skip)("NVRTC is not installed")
    assert int(run_python(__file__, **fake).stdout) >= 20


if __name__ == "__main__":
    compile_for_cuda()
    sys.stdout.write(str(sum(ws.cache_info()[:2])))
