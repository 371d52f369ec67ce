"""Check mode, faults on the cpu, and `warpsmith run`.

Check mode is a process's own, so this file runs itself as a script, and the tests read its report.
"""

import contextlib
import json
import re
import sys
import warnings

import numpy as np
import pytest
from test_cuda_kernels import CASES

import warpsmith as ws
from support import ROOT, blocks, run_python, run_script

# Each kernel takes (float *a, float *b), of 64 elements each, and runs in two blocks of 64 threads
# with 256 bytes of dynamic shared memory. Its report must name the line marked "// !", and match.
BUGS = {
    "one_too_far": (
        "if (i <= 64)\n a[i] = 1; // !",
        r"out-of-bounds write .* block \(1, 0, 0\), thread \(0, 0, 0\): 4 bytes at offset 256 of "
        r"parameter 1 \(float \*a\), which has 256 bytes \(element 64 of 64\)",
    ),
    "before_the_start": (
        "float x = a[t];\n x += b[t - 1]; // !\n a[t] = x;",
        r"read .* thread \(0, 0, 0\): 4 bytes at offset -4 of parameter 2 \(float \*b\)",
    ),
    "far_away": ("b[t * 100000] = 0; // !", r"thread \(1, 0, 0\).* offset 400000 of parameter 2"),
    "in_a_function": ("a[t] = fetch(b, t + 1);", r"read .* thread \(63, 0, 0\).*parameter 2"),
    "vector_past_the_end": (
        "float4 v = ((float4 *)a)[t]; // !\n b[t] = v.x + v.w;",
        r"read .* thread \(16, 0, 0\).* offset 256",
    ),
    "atomic_past_the_end": (
        "a[t] = 1;\n atomicAdd(b + i, 1); // !\n a[t] = 2;",
        r"out-of-bounds atomic .* offset 256 of parameter 2",
    ),
    "cached_load": ("float x = 1;\n x += __ldg(b + i); // !\n a[t] = x;", "read.*parameter 2"),
    "long_copy": ("if (t == 3)\n memcpy(a, b + 8, 64 * t + 60); // !", "252 bytes at offset 32"),
    "null_pointer": ("float *p = t < 5 ? a : 0;\n p[t] = 1; // !", r"\(5, 0, 0\).*null pointer"),
    "shared_overrun": (
        "__shared__ float s[32], next[64];\n next[t] = 0;\n s[t] = a[t]; // !\n"
        "__syncthreads();\n b[t] = s[0] + next[0];",
        r"write .* offset 128 of the shared array s, which has 128 bytes",
    ),
    "dynamic_overrun": (
        "extern __shared__ double d[];\n d[t] = a[t]; // !",
        "8 bytes at offset 256 of the dynamic shared memory, which has 256 bytes",
    ),
    "constant_overrun": ("a[t] = table[t]; // !", "offset 16 of the variable table"),
    "misaligned_vector": (
        "if (t < 8)\n *(float4 *)(a + t) = make_float4(1, 2, 3, 4); // !",
        r"misaligned .* thread \(1, 0, 0\).* multiple of 16, but is at offset 4 of parameter 1",
    ),
    "misaligned_load": ("int2 v = *(int2 *)(b + 1); // !\n a[t] = v.x;", "misaligned.*of 8.*set 4"),
    "misaligned_word": ("a[t] = *(int *)((char *)b + t); // !", "misaligned.*of 4.*offset 1 of"),
    "read_too_early": (
        "__shared__ float s[64];\n s[t] = a[t];\n b[t] = s[t / 2]; // !",
        r"race .* thread \(1, 0, 0\): it reads offset 0 of the shared array s, which "
        r"thread \(0, 0, 0\) wrote at bugs.cu:\d+",
    ),
    "write_too_early": (
        "__shared__ float s[64];\n for (int k = 0; k < 2; k++) {\n s[t] = a[t]; // !\n"
        "__syncthreads();\n b[t] += s[(t + 1) % 64]; }",
        r"race .* it writes .* read at",
    ),
    "two_writers": (
        "__shared__ int s;\n s = t; // !\n __syncthreads();\n a[t] = s;",
        "writes.*wrote",
    ),
    "counting_without_atomics": (
        "extern __shared__ unsigned char c[];\n c[t] = 0;\n __syncthreads();\n c[t % 5]++; // !",
        r"race .* thread \(5, 0, 0\).*dynamic shared",
    ),
    "atomics_without_barrier": (
        "__shared__ int n;\n if (t == 0) n = 0;\n atomicAdd(&n, 1); // !",
        "race .* atomically changes",
    ),
    "warp_barrier_for_a_block": (
        "__shared__ float s[64];\n s[t] = a[t];\n __syncwarp();\n b[t] = s[t % 32]; // !",
        r"race .* thread \(32, 0, 0\)",
    ),
    "barrier_in_a_branch": (
        "if (t < 16)\n __syncthreads(); // !",
        r"divergent barrier .* only 16 of the block's 64 threads.* thread \(16, 0, 0\) ended",
    ),
    "return_before_a_barrier": (
        "if (i >= 100) return;\n __syncthreads(); // !",
        r"divergent barrier .* block \(1, 0, 0\).* only 36",
    ),
    "two_barriers": (
        "if (t % 2 == 0)\n __syncthreads(); // !\n else\n __syncthreads();",
        r"only 32 .* thread \(1, 0, 0\) waits at bugs.cu:\d+ instead",
    ),
    "shuffle_in_a_branch": (
        "if (t < 8)\n a[t] = __shfl_sync(~0u, t, 0); // !\n __syncthreads();",
        "divergent warp operation .* only the lanes 0x000000ff",
    ),
    "failed_assertion": (
        "assert(i != 70); // !",
        r"assert\(i != 70\) failed .* thread \(6, 0, 0\)",
    ),
}
SOURCE = """__constant__ float table[4];
__device__ float fetch(const float *from, int at) {
  return from[at]; // !
}
""" + "".join(
    f"__global__ void {name}(float *a, float *b) {{\n"
    f"const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n{body}\n}}\n"
    for name, (body, _) in BUGS.items()
)

IMAGE = """__global__ void threshold(float *a, float limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (a[x * 640 + y] < limit) a[x * 640 + y] = 0;
}
__global__ void rows(float **a) {}"""

OTHERS = r"""
__device__ int calls = 40;
__global__ void remember(unsigned long long *to, int *x) { *to = (unsigned long long)x; }
__global__ void follow(int **from) { ++**from; }
__global__ void halo(int *x, cudaTextureObject_t t) { *x = x[-1] + ++calls + tex1D<int>(t, 1); }
__global__ void speak() { printf("%s\n", "once"); }
"""
HEAP = (
    "__global__ void k(int *x) { int *p = (int *)malloc(4 * *x); p[*x - 1] = 5; *x = *p; free(p); }"
)


def outcome(work):
    """What the work raised and warned of."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            work()
        except (ws.KernelFault, AssertionError) as fault:
            return str(fault)
    return "\n".join(str(warning.message) for warning in caught)


def report_on_cuda_source():
    a, b = ws.ones(64, ws.float32), ws.ones(64, ws.float32)
    image, x, address = ws.ones((480, 640), ws.float32), ws.ones(2, ws.int32), ws.empty(1, "uint64")
    bugs, others = ws.Module(SOURCE, name="bugs.cu"), ws.Module(OTHERS)
    work = {name: lambda k=bugs[name]: k(a, b, grid=2, block=64, shared=256) for name in BUGS}
    work["image"] = lambda: ws.Module(IMAGE)["threshold"](image, 2, size=(640, 480))
    work["halo"] = lambda: others["halo"](x[1:], ws.Texture(np.int32([0, 100])), size=1)
    work["remember"] = lambda: others["remember"](address, x, size=1)
    work["follow"] = lambda: [others["follow"](address, size=1) for _ in range(2)]
    work["speak"] = lambda: others["speak"](size=1)
    work["heap"] = lambda: [k(ws.ones(1, ws.int32), size=1) for k in [ws.Module(HEAP)["k"]] * 2]
    found = {name: outcome(run) for name, run in (work | CASES).items()}
    return found | {"values": [*x.get().tolist(), others.symbol("calls").item()]}


def report_on_opencl():
    kernel = ws.Module(
        "kernel void k(global const int *from, global int *to, constant int *add, int at) {"
        " to[get_global_id(0) + at] = from[get_global_id(0)] + *add; }"
    )["k"]
    x, y = ws.arange(10, dtype=ws.int32), ws.zeros(5, ws.int32)
    return {
        "after": outcome(lambda: kernel(x, y, x, 3, size=4)),
        "before": outcome(lambda: kernel(x, y[1:], x, -2, size=1)),
        "correct": outcome(lambda: kernel(x[1:], x[5:], x[2:], 1, size=3)),
        "values": x.get().tolist(),
    }


REPORTS = {}


def report(device):
    if device not in REPORTS:
        printed = run_python(
            "-m", "warpsmith", "run", "--check", "--device", device, __file__
        ).stdout
        REPORTS[device] = json.loads(re.search(r"^\{.*", printed, re.MULTILINE)[0])
        REPORTS[device]["printed"] = printed
    return REPORTS[device]


@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_is_reported_at_its_line(cuda_device, name):
    start = SOURCE.index(f"void {name}(") if "// !" in BUGS[name][0] else 0
    line = SOURCE.count("\n", 0, SOURCE.index("// !", start)) + 1
    message = report(cuda_device)[name]
    assert re.match(rf"kernel {name}: [^,]* at bugs\.cu:{line}, in block", message)
    assert re.search(BUGS[name][1], message)
    assert message.endswith(f"\n  {line} | {SOURCE.splitlines()[line - 1].strip()}")


def test_the_image_whose_axes_are_swapped(cuda_device):
    assert re.match(
        r"kernel threshold: out-of-bounds read at kernel\.cu:3, .* offset 1228800 of parameter 1 "
        r"\(float \*a\), which has 1228800 bytes",
        report(cuda_device)["image"],
    )
    with pytest.raises(TypeError, match=r"float \*\*a.*float32 array is flat"):
        ws.Module(IMAGE)["rows"](ws.ones((480, 640), ws.float32), size=(640, 480))


def test_the_guide_shows_what_is_printed(tmp_path):
    (tmp_path / "threshold.py").write_text(blocks("docs/debugging.md", "python")[0])
    command = ["-m", "warpsmith", "run", "--check", "--device", "cpu", tmp_path / "threshold.py"]
    last_lines = run_python(*command, check=False).stderr.splitlines(keepends=True)[-2:]
    assert "".join(last_lines) in (ROOT / "docs" / "debugging.md").read_text()


def test_correct_kernels_raise_nothing(cuda_device):
    found = report(cuda_device)
    assert {name: found[name] for name in [*CASES, "halo", "remember"] if found[name]} == {}
    assert found["values"] == [3, 142, 41]
    assert found["printed"].splitlines().count("once") == 1


def test_what_cannot_be_checked_runs_with_one_warning(cuda_device):
    found = report(cuda_device)
    assert re.fullmatch("kernel k cannot be checked, and runs unchecked: .*malloc.*", found["heap"])
    follow = "kernel follow cannot be checked.* pointer .*" if cuda_device.kind == "cuda" else ""
    assert re.fullmatch(follow, found["follow"])


def test_opencl_buffers_have_guards(opencl_device):
    found = report(opencl_device)
    assert found["after"] == (
        "kernel k: out-of-bounds write, from offset 20 to 27 of parameter 2 (global int *to), "
        "which has 20 bytes"
    )
    assert "from offset -8 to -5 of parameter 2" in found["before"]
    assert (found["correct"], found["values"]) == ("", [0, 1, 2, 3, 4, 5, 3, 4, 5, 9])


FAULTS = """
__device__ int down(int n) { volatile int kept[9]; kept[n % 9] = n; return down(n + 1) + *kept; }
__global__ void wild(int *x, long long at) { x[blockIdx.x == 37 ? at : 0] = 1; }
__global__ void after_a_barrier(int *x, long long at) {
  __syncthreads();
  if (threadIdx.x == 40) x[at] = 1;
  __syncthreads();
}
__global__ void endless(int *x, long long at) {
  __syncthreads();
  if (threadIdx.x == at) *x = down(0);
}
"""


def test_a_fault_on_the_cpu_leaves_the_process_alive():
    ws.devices()  # an OpenCL driver may install handlers of its own
    module, x = ws.Module(FAULTS, device="cpu"), ws.zeros(1, ws.int32, device="cpu")
    for name, array, at, words in [
        ("wild", x, 1 << 42, r"kernel wild on the cpu, in block \(37, 0, 0\), .* address.*--check"),
        ("wild", None, 0, "unmapped address 0x0, through a null pointer"),
        ("after_a_barrier", x, 1 << 60, "kernel after_a_barrier .* invalid"),
        ("endless", x, 0, "kernel endless"),
        ("endless", x, 1, "kernel endless"),
    ]:
        with pytest.raises(ws.KernelFault, match=words):
            module[name](array, at, grid=64 if name == "wild" else 1, block=64)
        x.fill(0)
        module["after_a_barrier"](x, 0, grid=64, block=64)
        assert x.item() == 1


@pytest.mark.parametrize("handler", ["", "faulthandler.enable()"])
def test_other_crashes_still_end_the_process(handler):
    script = f"import ctypes, faulthandler, time\nx = ws.ones(9) + 1\n{handler}\ntime.sleep(0.01)\n"
    result = run_script(script + "x + 1; ctypes.string_at(1)", check=False, WARPSMITH_DEVICE="cpu")
    assert result.returncode == -11
    assert result.stderr.count("Segmentation fault") == bool(handler)


def test_the_run_command(tmp_path):
    (tmp_path / "neighbour.py").write_text("import warpsmith\ndevice = warpsmith.default_device()")
    (tmp_path / "program.py").write_text(
        "import os, sys, neighbour\n"
        "print(__name__, neighbour.device, os.environ.get('WARPSMITH_CHECK'), *sys.argv[1:])\n"
        "sys.exit(3)"
    )
    command = ["-m", "warpsmith", "run", "--device", "cpu"]
    with contextlib.chdir(tmp_path):
        for words, printed in [
            ([tmp_path / "program.py", "--check", "-m", "x"], "None --check -m x"),
            (["--check", "-m", "program", "--device", "y"], "1 --device y"),
        ]:
            result = run_python(*command, *words, check=False, WARPSMITH_CHECK=None)
            assert (result.returncode, result.stdout) == (3, f"__main__ cpu {printed}\n")
    assert "no file missing.py" in run_python(*command, "missing.py", check=False).stderr
    assert "name a script" in run_python(*command, check=False).stderr


if __name__ == "__main__":
    is_opencl = ws.default_device().kind == "opencl"
    sys.stdout.write(
        json.dumps(report_on_opencl() if is_opencl else report_on_cuda_source()) + "\n"
    )
