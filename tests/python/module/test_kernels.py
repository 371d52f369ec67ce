"""ws.Module, and checked launches."""

import platform

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, kernel_source, make_kernel, run_script

ONE = {"grid": 1, "block": 1}


def test_numbers_convert_to_the_declared_types(device):
    parameters = "GLOBAL double *out, float a, int b, unsigned char c, double d, long e, short f"
    kernel = make_kernel(
        parameters, "; ".join(f"out[{i}] = {name}" for i, name in enumerate("abcdef"))
    )
    out = ws.empty(6)
    kernel(out, 1.5, -7, 255, 0.1, 2**40, True, **ONE)
    assert_same(out, [1.5, -7, 255, 0.1, 2**40, 1])
    kernel(out, np.int32(3), np.int64(4), np.int8(5), np.float32(0.5), np.array(6), -2, **ONE)
    assert_same(out, [3, 4, 5, 0.5, 6, -2])


def test_three_dimensions(device):
    if device.kind == "opencl":
        x, y, z = (f"get_global_id({axis})" for axis in range(3))
    else:
        x, y, z = (f"(blockIdx.{a} * blockDim.{a} + threadIdx.{a})" for a in "xyz")
    kernel = make_kernel("GLOBAL int *out", f"int at = ({z} * 6 + {y}) * 20 + {x}; out[at] += at")
    out = ws.zeros((8, 6, 20), ws.int32)
    kernel(out, grid=(5, 2, 4), block=(4, 3, 2))
    kernel(out, grid=(5, 0), block=4)
    assert_same(out, np.arange(960, dtype=np.int32).reshape(8, 6, 20))


@pytest.mark.parametrize("none", ["", "void"])
def test_a_kernel_without_parameters_spoils_no_other(device, none):
    head = "kernel void" if device.kind == "opencl" else "__global__ void"
    prefix = f"typedef short own; {head} idle({none}) {{}}"
    module = ws.Module(kernel_source(device, "GLOBAL own *x, own v", "x[i] = v", prefix))
    x = ws.zeros(2, ws.int16)
    module["idle"](grid=1, block=1)
    module["k"](x, 7, size=2)
    assert_same(x, np.int16([7, 7]))
    with pytest.raises(TypeError, match=r"idle\(\)"):
        module["idle"](1, grid=1, block=1)


def test_typedefs_and_macros_are_resolved(device):
    kernel = make_kernel(
        "GLOBAL real *x, real a, COUNT n",
        "x[i] = a * n",
        "typedef REAL real;",
        defines={"REAL": "float", "COUNT": "unsigned short"},
    )
    x = ws.empty(1, ws.float32)
    kernel(x, 1.5, 4, **ONE)
    assert_same(x, np.float32([6]))
    with pytest.raises(TypeError, match="points to float32, but got a float64"):
        kernel(ws.empty(1), 1.5, 4, **ONE)
    with pytest.raises(OverflowError, match="uint16"):
        kernel(x, 1.5, 70000, **ONE)


BAD_ARGUMENTS = [
    (
        lambda x: (x, 1.5),
        TypeError,
        r"kernel k: parameter 2 \(int n\) is int32, but got a float, 1.5",
    ),
    (lambda x: (x, 2**40), OverflowError, r"\(int n\).*1099511627776 is out of bounds for int32"),
    (lambda x: (x, x), TypeError, r"\(int n\) is one int32, but got an array"),
    (lambda x: (x, "1"), TypeError, r"\(int n\)"),
    (lambda x: (x.astype(float), 1), TypeError, r"kernel k.*float \*a.*float32.*float64.*astype"),
    (lambda x: (3, 1), TypeError, r"kernel k.*float \*a\) is a pointer, but got an int.*asarray"),
    (lambda x: (x.get(), 1), TypeError, r"kernel k.*float \*a.*host array.*float32.*asarray"),
    (lambda x: (x, None), TypeError, r"int n.*null pointer"),
    (lambda x: (x,), TypeError, r"k\((global )?float \*a, int n\) takes 2 arguments, but got 1"),
    (lambda x: (x, 1, 1), TypeError, r"int n\) takes 2 arguments, but got 3"),
    (lambda x: (x.T, 1), ValueError, r"float \*a.*ascontiguousarray.*strided"),
    (lambda x: (x[:, ::2], 1), ValueError, r"float \*a.*ascontiguousarray"),
    (lambda x: (ws.broadcast_to(x, (4, 4)), 1), ValueError, "read-only"),
    (lambda x: (x.view("uint8")[0, 1:5].view("float32"), 1), ValueError, "multiple of 4"),
]

BAD_LAUNCHES = [
    ({"grid": 1, "block": 8192}, ValueError, r"8192 threads.*limit.*\d+"),
    (
        {"grid": 1, "block": (128, 64)},
        ValueError,
        r"8192 threads; the limit for this kernel is \d+",
    ),
    ({"grid": 1, "block": (1, 0)}, ValueError, "0 threads"),
    ({"grid": -1, "block": 1}, ValueError, "-1 blocks"),
    ({"grid": 2**31, "block": 1}, ValueError, "2147483647"),
    ({"grid": (1, 1, 1, 1), "block": 1}, ValueError, "1 to 3"),
    ({"grid": 1.5, "block": 1}, TypeError, "integer"),
    ({"grid": 1}, TypeError, "block="),
    ({**ONE, "shared": 1 << 30}, ValueError, r"limit is \d+|LocalMemory"),
    ({**ONE, "blocks": 1}, TypeError, "blocks"),
]


def test_bad_launches_leave_the_device_usable(device):
    kernel = make_kernel("GLOBAL float *a, int n", "a[i] += n")
    x = ws.zeros((4, 4), ws.float32)
    for arguments, error, words in BAD_ARGUMENTS:
        with pytest.raises(error, match=words):
            kernel(*arguments(x), **ONE)
    for launch, error, words in BAD_LAUNCHES:
        with pytest.raises(error, match=words):
            kernel(x, 1, **launch)
    for other in set(ws.devices()) - {device}:
        with pytest.raises(ValueError, match=f"on {other}, but the kernel is on {device}"):
            kernel(x.to_device(other), 1, **ONE)
    kernel(x, 2, grid=2, block=8)
    assert_same(x, np.full((4, 4), 2, np.float32))


def test_views_point_into_their_array(device):
    kernel = make_kernel(
        "GLOBAL int *to, GLOBAL const int *from, int step", "to[i] = from[i * step]"
    )
    x = ws.arange(10, dtype=ws.int32)
    kernel(x[1:], ws.strided(x[::-2]), -2, grid=1, block=3)
    assert_same(x, np.int32([0, 9, 7, 5, 4, 5, 6, 7, 8, 9]))


def test_vectors_and_structs(device):
    prefix = "typedef struct { int count; float scale; } pair;"
    kernel = make_kernel(
        "GLOBAL float4 *v, float2 add, pair p",
        "v[i].w = v[i].x * p.scale + add.y + p.count",
        prefix,
    )
    x, add = ws.ones((3, 4), ws.float32), np.float32([0, 10])
    pair = np.array((100, 2.0), "i4, f4")[()]
    kernel(x, add, pair, grid=1, block=3)
    assert_same(x, np.float32([[1, 1, 1, 112]] * 3))
    with pytest.raises(TypeError, match="last axis has length 4"):
        kernel(x.reshape(4, 3), add, pair, **ONE)
    with pytest.raises(TypeError, match="vector of float32, but got int32"):
        kernel(x, np.int32([0, 10]), pair, **ONE)
    with pytest.raises(TypeError, match="has 8 bytes, but got 3"):
        kernel(x, add, b"abc", **ONE)


def test_a_view_must_be_aligned_for_its_struct(device):
    kernel = make_kernel("GLOBAL S *x", "x[0] = x[1]", "typedef struct { float4 a; } S;")
    x = ws.arange(12, dtype=ws.float32)
    with pytest.raises(ValueError, match="multiple of 16"):
        kernel(x[1:9].reshape(2, 4), **ONE)
    kernel(x[4:].reshape(2, 4), **ONE)
    assert_same(x[4:8], np.float32([8, 9, 10, 11]))


def test_defines_among_the_options_reach_only_the_source(device):
    x = ws.zeros(1, ws.float32)
    make_kernel("GLOBAL T *x", "*x = F", options=["-DT=float", "-D", "F=4"])(x, **ONE)
    assert x.item() == 4


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors do not trap")
def test_dividing_by_zero_on_the_cpu_is_a_fault():
    """In its own process, since PoCL replaces the handler of that trap."""
    script = """
divide, x = ws.Elementwise("T a, T b", "T y", "y = a / b"), ws.full(1 << 20, 6)
try:
    divide(x, 0)
except ws.KernelFault as fault:
    print(fault, divide(x, 2)[-1].item())"""
    printed = run_script(script, WARPSMITH_DEVICE="cpu").stdout
    assert "divided an integer by zero" in printed
    assert printed.endswith(" 3\n")


def test_a_compile_error_has_the_users_line(device):
    source = kernel_source(device, "GLOBAL float *a", "a[i] = N;\na[i] = nowhere")
    with pytest.raises(ws.CompileError, match=r"(?s)mine\.txt[:(]3\b.*nowhere"):
        ws.Module(source, defines={"N": 1, "M": 2}, name="mine.txt")
    with pytest.raises(ws.CompileError, match="no-such-option"):
        make_kernel("int n", "", options=["--no-such-option"])


def test_unknown_kernels_and_languages(device):
    with pytest.raises(KeyError, match="no kernel 'other'; it has k"):
        ws.Module(kernel_source(device, "int n", ""))["other"]
    wrong = "__global__ void k() {}" if device.kind == "opencl" else "kernel void k() {}"
    with pytest.raises(ValueError, match=f"does not run on {device}"):
        ws.Module(wrong)


CUDA = r"""
#define MAKE(name, value) __global__ void set_##name(int *x) { *x = value; }
MAKE(five, 5)
// __global__ void commented(int *x) {}
#if 0
__global__ void disabled(int *x) {}
#endif
enum mode { LOW, HIGH };
struct hidden;
extern "C" __global__ void __launch_bounds__(64)
plain(int *__restrict__ x, const mode m, hidden *) {
  *x = m;
}
template <class T, int N = 2> __global__ void scale(T x[], T by) { x[threadIdx.x] *= by * N; }
namespace inner { __global__ void nested(int *x) { *x = 7; } }
__global__ void rows(float **a) {}
__global__ void count(int *total) { atomicAdd(total, 1); }
"""


def test_cuda_kernels_of_every_form(cuda_device):
    module = ws.Module(CUDA, options=["-O3", "--use_fast_math"])
    x = ws.zeros(1, ws.int32)
    for name, arguments, value in [
        ("set_five", (), 5),
        ("plain", (1, x), 1),
        ("inner::nested", (), 7),
        ("scale<int, 3>", (2,), 42),
    ]:
        module[name](x, *arguments, **ONE)
        assert x.item() == value
    assert module["scale<float>"].signature == "scale<float>(T *x, T by)"
    with pytest.raises(TypeError, match="points to float32"):
        module["scale<float>"](x, 2, **ONE)
    with pytest.raises(TypeError, match=r"kernel rows.*float \*\*a.*float32 array is flat"):
        module["rows"](ws.zeros((4, 4), ws.float32), **ONE)
    with pytest.raises(ValueError, match=r"2048 threads.*1024"):
        module["count"](x, grid=1, block=2048)
    for name in ("commented", "disabled", "scale", "a b\n"):
        with pytest.raises(KeyError, match="scale<float>"):
            module[name]
    module["count"](x, grid=500, block=64)
    assert x.item() == 42 + 32000


TYPES = """
struct point { float x, y, z; };
struct mixed { float x; int y; };
template <class T> struct pair { T a, b; __device__ T imag() const { return b; } };
enum class small : unsigned char { A };
#define ALL bool, char, signed char, unsigned, long long, small, double, const volatile short *, \\
    void *, uchar2 *, float3, double4 *, point *, mixed, pair<float> *, const float *const *, \\
    const int (*)[2][3]
__global__ void k(ALL) {}
"""


def check_resolved_types():
    assert ws.Module(TYPES)["k"].signature == (
        "k(bool, int8, int8, uint32, int64, uint8, float64, int16 *, void *, uint8x2 *, float32x3, "
        "float64x4 *, float32x3 *, struct, complex64 *, float32 **, int32 *)"
    )


def test_the_compiler_resolves_every_kind_of_type(cuda_device):
    check_resolved_types()


def test_each_module_has_its_own_variables(cuda_device):
    source = CUDA + "__device__ int calls; __global__ void remember(int *x) { *x = ++calls; }"
    x, first, second = ws.zeros(1, ws.int32), ws.Module(source), ws.Module(source)
    for module, calls in ((first, 1), (first, 2), (second, 1)):
        module["remember"](x, **ONE)
        assert x.item() == calls


def test_an_overloaded_name_spoils_no_other(cuda_device):
    source = "__global__ void f(int) {} __global__ void f(float) {}"
    source += " __global__ void g(int *x) { *x = 3; }"
    x = ws.zeros(1, ws.int32)
    ws.Module(source)["g"](x, **ONE)
    assert x.item() == 3


def test_dynamic_shared_memory(cuda_device):
    body = "extern __shared__ int s[]; s[20000 + i] = x[i]; __syncthreads(); x[i] = s[20003 - i]"
    x = ws.arange(4, dtype=ws.int32)
    make_kernel("int *x", body)(x, grid=1, block=4, shared=80016)
    assert_same(x, np.int32([3, 2, 1, 0]))


def test_local_memory(opencl_device):
    body = "local int b[4]; a[i] = x[i]; b[i] = 10 * x[i]; barrier(CLK_LOCAL_MEM_FENCE);"
    body += " x[i] = a[3 - i] + b[3 - i]"
    kernel = make_kernel("global int *x, local int *a", body)
    x = ws.arange(9, dtype=ws.int32)
    for view in (x, x[5:]):
        kernel(view, ws.LocalMemory(16), grid=1, block=4)
    assert_same(x, np.int32([33, 22, 11, 0, 4, 88, 77, 66, 55]))
    with pytest.raises(TypeError, match="LocalMemory"):
        kernel(x, x, **ONE)
    with pytest.raises(ValueError, match=r"limit is \d+"):
        kernel(x, ws.LocalMemory(1 << 30), **ONE)
