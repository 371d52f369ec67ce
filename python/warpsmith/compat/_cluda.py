"""Macros with which one kernel's text is both CUDA and OpenCL C."""

_MACROS = {
    "local_barrier()": ("__syncthreads();", "barrier(CLK_LOCAL_MEM_FENCE);"),
    "WITHIN_KERNEL": ("__device__", ""),
    "KERNEL": ('extern "C" __global__', "__kernel"),
    "GLOBAL_MEM": ("", "__global"),
    "LOCAL_MEM": ("__shared__", "__local"),
    "LOCAL_MEM_ARG": ("", "__local"),
    "REQD_WG_SIZE(X, Y, Z)": (
        "__launch_bounds__((X) * (Y) * (Z), 1)",
        "__attribute__((reqd_work_group_size(X, Y, Z)))",
    ),
} | {
    f"{name}_{axis}": (f"{cuda}.{letter}", f"get_{opencl}({axis})")
    for name, cuda, opencl in [
        ("LID", "threadIdx", "local_id"),
        ("GID", "blockIdx", "group_id"),
        ("LDIM", "blockDim", "local_size"),
        ("GDIM", "gridDim", "num_groups"),
    ]
    for axis, letter in enumerate("xyz")
}

CUDA, OPENCL = (
    "".join(f"#define {name} {meanings[language]}\n" for name, meanings in _MACROS.items())
    for language in range(2)
)
