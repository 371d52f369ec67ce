"""OpenCL's constants, by their names in the specification."""

from typing import Any

__all__ = [
    "addressing_mode",
    "channel_order",
    "channel_type",
    "command_execution_status",
    "command_queue_info",
    "command_queue_properties",
    "command_type",
    "context_info",
    "context_properties",
    "device_affinity_domain",
    "device_atomic_capabilities",
    "device_device_enqueue_capabilities",
    "device_exec_capabilities",
    "device_fp_config",
    "device_info",
    "device_local_mem_type",
    "device_mem_cache_type",
    "device_partition_property",
    "device_svm_capabilities",
    "device_topology_type_amd",
    "device_type",
    "event_info",
    "filter_mode",
    "gl_context_info",
    "image_info",
    "kernel_arg_access_qualifier",
    "kernel_arg_address_qualifier",
    "kernel_arg_info",
    "kernel_arg_type_qualifier",
    "kernel_info",
    "kernel_sub_group_info",
    "kernel_work_group_info",
    "khronos_vendor_id",
    "map_flags",
    "mem_flags",
    "mem_info",
    "mem_migration_flags",
    "mem_object_type",
    "mem_properties",
    "pipe_info",
    "pipe_properties",
    "platform_info",
    "profiling_info",
    "program_binary_type",
    "program_build_info",
    "program_info",
    "program_kind",
    "queue_properties",
    "sampler_info",
    "sampler_properties",
    "status_code",
    "svm_mem_flags",
    "version_bits",
]


class _Constants:
    _names: dict[int, str]
    _is_bitfield: bool

    @classmethod
    def to_string(cls, value: int, default_format: str | None = None) -> str:
        if cls._is_bitfield:
            found = sorted(name for bits, name in cls._names.items() if value & bits == bits)
            if found:
                return " | ".join(found)
        elif value in cls._names:
            return cls._names[value]
        if default_format is None:
            raise ValueError(f"{cls.__name__} has no name for {value}")
        return default_format % value


def _constants(title: str, listing: str, is_bitfield: bool = False) -> Any:
    """As in a C enum, a name without a value has the next one."""
    values, value = {}, 0
    for item in listing.split():
        name, _, given = item.partition("=")
        values[name] = value = int(given, 0) if given else value + 1
    names = {value: name for name, value in reversed(values.items())}
    return type(title, (_Constants,), {**values, "_names": names, "_is_bitfield": is_bitfield})


platform_info = _constants(
    "platform_info",
    """PROFILE=0x900 VERSION NAME VENDOR EXTENSIONS HOST_TIMER_RESOLUTION NUMERIC_VERSION
    EXTENSIONS_WITH_VERSION""",
)
device_type = _constants(
    "device_type", "DEFAULT=1 CPU GPU=4 ACCELERATOR=8 CUSTOM=16 ALL=0xffffffff", is_bitfield=True
)
device_topology_type_amd = _constants("device_topology_type_amd", "PCIE=1")
gl_context_info = _constants("gl_context_info", "")
mem_properties = _constants("mem_properties", "DEVICE_PRIVATE_ADDRESS_EXT=0x5000")
device_fp_config = _constants(
    "device_fp_config",
    """DENORM=1 INF_NAN ROUND_TO_NEAREST=4 ROUND_TO_ZERO=8 ROUND_TO_INF=16 FMA=32 SOFT_FLOAT=64
    CORRECTLY_ROUNDED_DIVIDE_SQRT=128""",
    is_bitfield=True,
)
device_mem_cache_type = _constants(
    "device_mem_cache_type", "NONE=0 READ_ONLY_CACHE READ_WRITE_CACHE"
)
device_local_mem_type = _constants("device_local_mem_type", "LOCAL=1 GLOBAL")
device_exec_capabilities = _constants(
    "device_exec_capabilities", "KERNEL=1 NATIVE_KERNEL", is_bitfield=True
)
command_queue_properties = _constants(
    "command_queue_properties",
    "OUT_OF_ORDER_EXEC_MODE_ENABLE=1 PROFILING_ENABLE ON_DEVICE=4 ON_DEVICE_DEFAULT=8",
    is_bitfield=True,
)
context_info = _constants(
    "context_info", "REFERENCE_COUNT=0x1080 DEVICES PROPERTIES NUM_DEVICES INTEROP_USER_SYNC=0x1085"
)
context_properties = _constants("context_properties", "PLATFORM=0x1084")
command_queue_info = _constants(
    "command_queue_info", "CONTEXT=0x1090 DEVICE REFERENCE_COUNT PROPERTIES PROPERTIES_ARRAY=0x1098"
)
mem_flags = _constants(
    "mem_flags",
    """READ_WRITE=1 WRITE_ONLY READ_ONLY=4 USE_HOST_PTR=8 ALLOC_HOST_PTR=16 COPY_HOST_PTR=32
    HOST_WRITE_ONLY=128 HOST_READ_ONLY=0x100 HOST_NO_ACCESS=0x200
    KERNEL_READ_AND_WRITE=0x1000""",
    is_bitfield=True,
)
channel_order = _constants(
    "channel_order",
    """R=0x10b0 A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH sRGB=0x10bf
    sRGBx sRGBA sBGRA ABGR""",
)
channel_type = _constants(
    "channel_type",
    """SNORM_INT8=0x10d0 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555
    UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16
    UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT_101010_2=0x10e0""",
)
mem_object_type = _constants(
    "mem_object_type",
    "BUFFER=0x10f0 IMAGE2D IMAGE3D IMAGE2D_ARRAY IMAGE1D IMAGE1D_ARRAY IMAGE1D_BUFFER PIPE",
)
mem_info = _constants(
    "mem_info",
    """TYPE=0x1100 FLAGS SIZE HOST_PTR MAP_COUNT REFERENCE_COUNT CONTEXT ASSOCIATED_MEMOBJECT
    OFFSET USES_SVM_POINTER PROPERTIES DEVICE_ADDRESS_EXT=0x5001""",
)
image_info = _constants(
    "image_info",
    """FORMAT=0x1110 ELEMENT_SIZE ROW_PITCH SLICE_PITCH WIDTH HEIGHT DEPTH ARRAY_SIZE BUFFER
    NUM_MIP_LEVELS NUM_SAMPLES""",
)
addressing_mode = _constants(
    "addressing_mode", "NONE=0x1130 CLAMP_TO_EDGE CLAMP REPEAT MIRRORED_REPEAT"
)
filter_mode = _constants("filter_mode", "NEAREST=0x1140 LINEAR")
sampler_info = _constants(
    "sampler_info",
    """REFERENCE_COUNT=0x1150 CONTEXT NORMALIZED_COORDS ADDRESSING_MODE FILTER_MODE
    MIP_FILTER_MODE MIP_FILTER_MODE_KHR=0x1155 LOD_MIN LOD_MIN_KHR=0x1156 LOD_MAX
    LOD_MAX_KHR=0x1157 PROPERTIES""",
)
map_flags = _constants("map_flags", "READ=1 WRITE WRITE_INVALIDATE_REGION=4", is_bitfield=True)
program_info = _constants(
    "program_info",
    """REFERENCE_COUNT=0x1160 CONTEXT NUM_DEVICES DEVICES SOURCE BINARY_SIZES BINARIES
    NUM_KERNELS KERNEL_NAMES IL SCOPE_GLOBAL_CTORS_PRESENT SCOPE_GLOBAL_DTORS_PRESENT""",
)
program_build_info = _constants(
    "program_build_info", "STATUS=0x1181 OPTIONS LOG BINARY_TYPE GLOBAL_VARIABLE_TOTAL_SIZE"
)
kernel_info = _constants(
    "kernel_info", "FUNCTION_NAME=0x1190 NUM_ARGS REFERENCE_COUNT CONTEXT PROGRAM ATTRIBUTES"
)
kernel_arg_info = _constants(
    "kernel_arg_info", "ADDRESS_QUALIFIER=0x1196 ACCESS_QUALIFIER TYPE_NAME TYPE_QUALIFIER NAME"
)
kernel_arg_address_qualifier = _constants(
    "kernel_arg_address_qualifier", "GLOBAL=0x119b LOCAL CONSTANT PRIVATE"
)
kernel_arg_access_qualifier = _constants(
    "kernel_arg_access_qualifier", "READ_ONLY=0x11a0 WRITE_ONLY READ_WRITE NONE"
)
kernel_work_group_info = _constants(
    "kernel_work_group_info",
    """WORK_GROUP_SIZE=0x11b0 COMPILE_WORK_GROUP_SIZE LOCAL_MEM_SIZE
    PREFERRED_WORK_GROUP_SIZE_MULTIPLE PRIVATE_MEM_SIZE GLOBAL_WORK_SIZE""",
)
event_info = _constants(
    "event_info",
    "COMMAND_QUEUE=0x11d0 COMMAND_TYPE REFERENCE_COUNT COMMAND_EXECUTION_STATUS CONTEXT",
)
command_type = _constants(
    "command_type",
    """NDRANGE_KERNEL=0x11f0 TASK NATIVE_KERNEL READ_BUFFER WRITE_BUFFER COPY_BUFFER READ_IMAGE
    WRITE_IMAGE COPY_IMAGE COPY_IMAGE_TO_BUFFER COPY_BUFFER_TO_IMAGE MAP_BUFFER MAP_IMAGE
    UNMAP_MEM_OBJECT MARKER ACQUIRE_GL_OBJECTS RELEASE_GL_OBJECTS READ_BUFFER_RECT
    WRITE_BUFFER_RECT COPY_BUFFER_RECT USER BARRIER MIGRATE_MEM_OBJECTS FILL_BUFFER
    FILL_IMAGE SVM_FREE SVM_MEMCPY SVM_MEMFILL SVM_MAP SVM_UNMAP SVM_MIGRATE_MEM""",
)
command_execution_status = _constants(
    "command_execution_status", "COMPLETE=0 RUNNING SUBMITTED QUEUED"
)
profiling_info = _constants("profiling_info", "QUEUED=0x1280 SUBMIT START END COMPLETE")
mem_migration_flags = _constants(
    "mem_migration_flags", "HOST=1 CONTENT_UNDEFINED", is_bitfield=True
)
status_code = _constants(
    "status_code",
    """PLATFORM_NOT_FOUND_KHR=-1001 MAX_SIZE_RESTRICTION_EXCEEDED=-72 INVALID_SPEC_ID
    INVALID_DEVICE_QUEUE INVALID_PIPE_SIZE INVALID_DEVICE_PARTITION_COUNT
    INVALID_LINKER_OPTIONS INVALID_COMPILER_OPTIONS INVALID_IMAGE_DESCRIPTOR
    INVALID_GLOBAL_WORK_SIZE=-63 INVALID_MIP_LEVEL INVALID_BUFFER_SIZE INVALID_GL_OBJECT
    INVALID_OPERATION INVALID_EVENT INVALID_EVENT_WAIT_LIST INVALID_GLOBAL_OFFSET
    INVALID_WORK_ITEM_SIZE INVALID_WORK_GROUP_SIZE INVALID_WORK_DIMENSION
    INVALID_KERNEL_ARGS INVALID_ARG_SIZE INVALID_ARG_VALUE INVALID_ARG_INDEX INVALID_KERNEL
    INVALID_KERNEL_DEFINITION INVALID_KERNEL_NAME INVALID_PROGRAM_EXECUTABLE INVALID_PROGRAM
    INVALID_BUILD_OPTIONS INVALID_BINARY INVALID_SAMPLER INVALID_IMAGE_SIZE
    INVALID_IMAGE_FORMAT_DESCRIPTOR INVALID_MEM_OBJECT INVALID_HOST_PTR
    INVALID_COMMAND_QUEUE INVALID_QUEUE_PROPERTIES INVALID_CONTEXT INVALID_DEVICE
    INVALID_PLATFORM INVALID_DEVICE_TYPE INVALID_VALUE KERNEL_ARG_INFO_NOT_AVAILABLE=-19
    DEVICE_PARTITION_FAILED LINK_PROGRAM_FAILURE LINKER_NOT_AVAILABLE
    COMPILE_PROGRAM_FAILURE EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
    MISALIGNED_SUB_BUFFER_OFFSET MAP_FAILURE BUILD_PROGRAM_FAILURE
    IMAGE_FORMAT_NOT_SUPPORTED IMAGE_FORMAT_MISMATCH MEM_COPY_OVERLAP
    PROFILING_INFO_NOT_AVAILABLE OUT_OF_HOST_MEMORY OUT_OF_RESOURCES
    MEM_OBJECT_ALLOCATION_FAILURE COMPILER_NOT_AVAILABLE DEVICE_NOT_AVAILABLE
    DEVICE_NOT_FOUND SUCCESS""",
)
device_info = _constants(
    "device_info",
    """TYPE=0x1000 VENDOR_ID MAX_COMPUTE_UNITS MAX_WORK_ITEM_DIMENSIONS MAX_WORK_GROUP_SIZE
    MAX_WORK_ITEM_SIZES PREFERRED_VECTOR_WIDTH_CHAR PREFERRED_VECTOR_WIDTH_SHORT
    PREFERRED_VECTOR_WIDTH_INT PREFERRED_VECTOR_WIDTH_LONG PREFERRED_VECTOR_WIDTH_FLOAT
    PREFERRED_VECTOR_WIDTH_DOUBLE MAX_CLOCK_FREQUENCY ADDRESS_BITS MAX_READ_IMAGE_ARGS
    MAX_WRITE_IMAGE_ARGS MAX_MEM_ALLOC_SIZE IMAGE2D_MAX_WIDTH IMAGE2D_MAX_HEIGHT
    IMAGE3D_MAX_WIDTH IMAGE3D_MAX_HEIGHT IMAGE3D_MAX_DEPTH IMAGE_SUPPORT MAX_PARAMETER_SIZE
    MAX_SAMPLERS MEM_BASE_ADDR_ALIGN MIN_DATA_TYPE_ALIGN_SIZE SINGLE_FP_CONFIG
    GLOBAL_MEM_CACHE_TYPE GLOBAL_MEM_CACHELINE_SIZE GLOBAL_MEM_CACHE_SIZE GLOBAL_MEM_SIZE
    MAX_CONSTANT_BUFFER_SIZE MAX_CONSTANT_ARGS LOCAL_MEM_TYPE LOCAL_MEM_SIZE
    ERROR_CORRECTION_SUPPORT PROFILING_TIMER_RESOLUTION ENDIAN_LITTLE AVAILABLE
    COMPILER_AVAILABLE EXECUTION_CAPABILITIES QUEUE_ON_HOST_PROPERTIES
    QUEUE_PROPERTIES=0x102a NAME VENDOR DRIVER_VERSION PROFILE VERSION EXTENSIONS PLATFORM
    DOUBLE_FP_CONFIG HALF_FP_CONFIG PREFERRED_VECTOR_WIDTH_HALF HOST_UNIFIED_MEMORY
    NATIVE_VECTOR_WIDTH_CHAR NATIVE_VECTOR_WIDTH_SHORT NATIVE_VECTOR_WIDTH_INT
    NATIVE_VECTOR_WIDTH_LONG NATIVE_VECTOR_WIDTH_FLOAT NATIVE_VECTOR_WIDTH_DOUBLE
    NATIVE_VECTOR_WIDTH_HALF OPENCL_C_VERSION LINKER_AVAILABLE BUILT_IN_KERNELS
    IMAGE_MAX_BUFFER_SIZE IMAGE_MAX_ARRAY_SIZE PARENT_DEVICE PARTITION_MAX_SUB_DEVICES
    PARTITION_PROPERTIES PARTITION_AFFINITY_DOMAIN PARTITION_TYPE REFERENCE_COUNT
    PREFERRED_INTEROP_USER_SYNC PRINTF_BUFFER_SIZE IMAGE_PITCH_ALIGNMENT
    IMAGE_BASE_ADDRESS_ALIGNMENT MAX_READ_WRITE_IMAGE_ARGS MAX_GLOBAL_VARIABLE_SIZE
    QUEUE_ON_DEVICE_PROPERTIES QUEUE_ON_DEVICE_PREFERRED_SIZE QUEUE_ON_DEVICE_MAX_SIZE
    MAX_ON_DEVICE_QUEUES MAX_ON_DEVICE_EVENTS SVM_CAPABILITIES
    GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE MAX_PIPE_ARGS PIPE_MAX_ACTIVE_RESERVATIONS
    PIPE_MAX_PACKET_SIZE PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
    PREFERRED_GLOBAL_ATOMIC_ALIGNMENT PREFERRED_LOCAL_ATOMIC_ALIGNMENT IL_VERSION
    MAX_NUM_SUB_GROUPS SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS NUMERIC_VERSION
    EXTENSIONS_WITH_VERSION=0x1060 ILS_WITH_VERSION BUILT_IN_KERNELS_WITH_VERSION
    ATOMIC_MEMORY_CAPABILITIES ATOMIC_FENCE_CAPABILITIES NON_UNIFORM_WORK_GROUP_SUPPORT
    OPENCL_C_ALL_VERSIONS PREFERRED_WORK_GROUP_SIZE_MULTIPLE
    WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT GENERIC_ADDRESS_SPACE_SUPPORT
    OPENCL_C_FEATURES=0x106f DEVICE_ENQUEUE_CAPABILITIES PIPE_SUPPORT
    COMPUTE_CAPABILITY_MAJOR_NV=0x4000 COMPUTE_CAPABILITY_MINOR_NV REGISTERS_PER_BLOCK_NV
    WARP_SIZE_NV GPU_OVERLAP_NV KERNEL_EXEC_TIMEOUT_NV INTEGRATED_MEMORY_NV
    ATTRIBUTE_ASYNC_ENGINE_COUNT_NV PCI_BUS_ID_NV PCI_SLOT_ID_NV PCI_DOMAIN_ID_NV
    PREFERRED_WORK_GROUP_SIZE_AMD=0x4030 MAX_WORK_GROUP_SIZE_AMD
    PREFERRED_CONSTANT_BUFFER_SIZE_AMD=0x4033 PCIE_ID_AMD PROFILING_TIMER_OFFSET_AMD=0x4036
    BOARD_NAME_AMD=0x4038 GLOBAL_FREE_MEMORY_AMD SIMD_PER_COMPUTE_UNIT_AMD=0x4040 SIMD_WIDTH_AMD
    SIMD_INSTRUCTION_WIDTH_AMD WAVEFRONT_WIDTH_AMD GLOBAL_MEM_CHANNELS_AMD
    GLOBAL_MEM_CHANNEL_BANKS_AMD GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD
    LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD LOCAL_MEM_BANKS_AMD THREAD_TRACE_SUPPORTED_AMD
    GFXIP_MAJOR_AMD GFXIP_MINOR_AMD AVAILABLE_ASYNC_QUEUES_AMD SPIR_VERSIONS=0x40e0
    TOPOLOGY_AMD=0x4037 ME_VERSION_INTEL=0x407e EXT_MEM_PADDING_IN_BYTES_QCOM=0x40a0 PAGE_SIZE_QCOM
    SIMULTANEOUS_INTEROPS_INTEL=0x4104 NUM_SIMULTANEOUS_INTEROPS_INTEL""",
)
device_affinity_domain = _constants(
    "device_affinity_domain",
    "NUMA=1 L4_CACHE L3_CACHE=4 L2_CACHE=8 L1_CACHE=16 NEXT_PARTITIONABLE=32",
    is_bitfield=True,
)
device_atomic_capabilities = _constants(
    "device_atomic_capabilities",
    """ORDER_RELAXED=1 ORDER_ACQ_REL ORDER_SEQ_CST=4 SCOPE_WORK_ITEM=8 SCOPE_WORK_GROUP=16
    SCOPE_DEVICE=32 SCOPE_ALL_DEVICES=64""",
    is_bitfield=True,
)
device_device_enqueue_capabilities = _constants(
    "device_device_enqueue_capabilities", "SUPPORTED=1 REPLACEABLE_DEFAULT", is_bitfield=True
)
device_partition_property = _constants(
    "device_partition_property", "BY_COUNTS_LIST_END=0 EQUALLY=0x1086 BY_COUNTS BY_AFFINITY_DOMAIN"
)
device_svm_capabilities = _constants(
    "device_svm_capabilities",
    "COARSE_GRAIN_BUFFER=1 FINE_GRAIN_BUFFER FINE_GRAIN_SYSTEM=4 ATOMICS=8",
    is_bitfield=True,
)
kernel_arg_type_qualifier = _constants(
    "kernel_arg_type_qualifier", "NONE=0 CONST RESTRICT VOLATILE=4 PIPE=8", is_bitfield=True
)
program_binary_type = _constants(
    "program_binary_type", "NONE=0 COMPILED_OBJECT LIBRARY EXECUTABLE=4"
)
queue_properties = _constants("queue_properties", "PROPERTIES=0x1093 SIZE DEVICE_DEFAULT")
sampler_properties = _constants(
    "sampler_properties", "NORMALIZED_COORDS=0x1152 ADDRESSING_MODE FILTER_MODE"
)
svm_mem_flags = _constants(
    "svm_mem_flags",
    "READ_WRITE=1 WRITE_ONLY READ_ONLY=4 SVM_FINE_GRAIN_BUFFER=0x400 SVM_ATOMICS=0x800",
    is_bitfield=True,
)
kernel_sub_group_info = _constants(
    "kernel_sub_group_info",
    """LOCAL_SIZE_FOR_SUB_GROUP_COUNT=0x11b8 MAX_NUM_SUB_GROUPS COMPILE_NUM_SUB_GROUPS
    MAX_SUB_GROUP_SIZE_FOR_NDRANGE=0x2033 SUB_GROUP_COUNT_FOR_NDRANGE""",
)
khronos_vendor_id = _constants("khronos_vendor_id", "CODEPLAY=0x10004")
pipe_info = _constants("pipe_info", "PACKET_SIZE=0x1120 MAX_PACKETS PROPERTIES")
pipe_properties = _constants("pipe_properties", "PACKET_SIZE=0x1120 MAX_PACKETS")
version_bits = _constants(
    "version_bits",
    """MAJOR_BITS=10 MINOR_BITS=10 PATCH_BITS=12 MAJOR_MASK=0x3ff MINOR_MASK=0x3ff
    PATCH_MASK=0xfff""",
)
program_kind = _constants("program_kind", "UNKNOWN=0 SOURCE BINARY IL")
