"""What is left out of CuPy. All of it can be imported, and raises when it is used."""

_JIT, _SCIPY = "kernels written in Python; use a RawKernel", "this part of SciPy"
_HOOKS = "hooks on allocations; use warpsmith run --trace"

# Whole modules, and what each is.
MODULES = {
    "cupy.cublas": "cuBLAS's own calls; use cupy.matmul",
    "cupy.cuda.cub": "CUB's own calls",
    "cupy.cuda.cublas": "cuBLAS's own calls; use cupy.matmul",
    "cupy.cuda.cufft": "cuFFT's own calls; use cupy.fft",
    "cupy.cuda.cutensor": "cuTENSOR; use cupy.einsum",
    "cupy.cuda.function": "the driver's modules; use a RawModule",
    "cupy.cuda.jitify": "Jitify",
    "cupy.cuda.memory_hook": _HOOKS,
    "cupy.cuda.memory_hooks": _HOOKS,
    "cupy.cuda.memory_hooks.debug_print": _HOOKS,
    "cupy.cuda.memory_hooks.line_profile": _HOOKS,
    "cupy.cuda.nccl": "NCCL",
    "cupy.cuda.nvrtc": "NVRTC's own calls; use a RawModule",
    "cupy.cuda.texture": "CuPy's textures; pass a warpsmith.Texture",
    "cupy.cuda.thrust": "Thrust's own calls; use cupy.sort",
    "cupyx.cudnn": "cuDNN",
    "cupyx.cusolver": "cuSOLVER's own calls; use cupy.linalg",
    "cupyx.cusparse": "cuSPARSE's own calls; use cupyx.scipy.sparse",
    "cupyx.cutensor": "cuTENSOR; use cupy.einsum",
    "cupyx.distributed": "NCCL",
    "cupyx.distributed.array": "arrays across devices",
    "cupyx.jit": _JIT,
    "cupyx.jit.cg": _JIT,
    "cupyx.jit.cub": _JIT,
    "cupyx.jit.thrust": _JIT,
    "cupyx.lapack": "cuSOLVER's own calls; use cupy.linalg",
    "cupyx.linalg": "it; use cupy.linalg",
    "cupyx.linalg.sparse": "direct sparse solvers",
    "cupyx.optimizing": "tuning of launches",
    "cupyx.scipy.interpolate": _SCIPY,
    "cupyx.scipy.signal.windows": _SCIPY,
    "cupyx.scipy.sparse.csgraph": _SCIPY,
    "cupyx.scipy.spatial": _SCIPY,
    "cupyx.scipy.spatial.distance": _SCIPY,
    "cupyx.scipy.stats": _SCIPY,
    "cupyx.signal": "cuSignal's functions",
}

# Functions and classes of the other modules.
NAMES = {
    "cupy": """
        DataSource ModuleDeprecationWarning byte_bounds disable_experimental_feature_warning disp
        find_common_type format_parser get_array_wrap issctype issubclass_ issubsctype
        make_aligned_dtype obj2sctype safe_eval sctype2char set_string_function who
    """,
    "cupyx": "DeviceSynchronized GeneralizedUFunc allow_synchronize",
    "cupy.cuda": """
        CFunctionAllocator Function MemoryAsync MemoryHook Module PinnedMemory
        PythonFunctionAllocator get_cublas_handle get_cuda_path get_hipcc_path get_nvcc_path
        get_rocm_path
    """,
    "cupy.cuda.compiler": """
        HIPCCException compile_using_hipcc compile_using_nvcc compile_using_nvrtc
        is_valid_kernel_name
    """,
    "cupy.cuda.device": """
        Handle from_pointer get_cublas_handle get_cusolver_handle get_cusolver_sp_handle
        get_cusparse_handle get_cutensor_handle
    """,
    "cupy.cuda.memory": """
        CFunctionAllocator CFunctionAllocatorMemory MemoryAsync PooledMemory
        PythonFunctionAllocator PythonFunctionAllocatorMemory SingleDeviceMemoryPool SystemMemory
        malloc_system
    """,
    "cupy.exceptions": "ModuleDeprecationWarning",
    "cupy.testing": """
        AssertFunctionIsCalled NumpyAliasBasicTestBase NumpyAliasValuesTestBase
        fix_random for_CF_orders for_all_dtypes for_all_dtypes_combination for_complex_dtypes
        for_contiguous_axes for_dtypes for_dtypes_combination for_float_dtypes for_int_dtypes
        for_int_dtypes_combination for_orders for_signed_dtypes for_signed_dtypes_combination
        for_unsigned_dtypes for_unsigned_dtypes_combination generate_matrix generate_seed installed
        multi_gpu numpy_cupy_allclose numpy_cupy_array_almost_equal
        numpy_cupy_array_almost_equal_nulp numpy_cupy_array_equal numpy_cupy_array_less
        numpy_cupy_array_list_equal numpy_cupy_array_max_ulp numpy_cupy_equal numpy_cupy_raises
        numpy_satisfies parameterize product product_dict shaped_linspace shaped_reverse_arange
        shaped_sparse_random slow with_requires
    """,
    "cupy.typing": "NBitBase",
    "cupyx.scipy.fft": "fht ifht",
    "cupyx.scipy.linalg": """
        bandwidth block_diag circulant companion convolution_matrix dft expm fiedler
        fiedler_companion hadamard hankel helmert hilbert khatri_rao kron leslie lu toeplitz
    """,
    "cupyx.scipy.ndimage": """
        distance_transform_edt fourier_ellipsoid fourier_gaussian fourier_shift fourier_uniform
        generic_filter generic_filter1d labeled_comprehension value_indices
    """,
    "cupyx.scipy.signal": """
        BadCoefficients CZT StateSpace TransferFunction ZerosPolesGain ZoomFFT abcd_normalize
        argrelextrema argrelmax argrelmin band_stop_obj bilinear bilinear_zpk bode buttap butter
        buttord cheb1ap cheb1ord cheb2ap cheb2ord cheby1 cheby2 check_COLA check_NOLA chirp
        coherence cont2discrete correlation_lags csd cspline1d cspline1d_eval cspline2d cwt czt
        czt_points dbode decimate deconvolve detrend dfreqresp dimpulse dlsim dlti dstep ellip
        ellipap ellipord filtfilt find_peaks findfreqs firls firwin firwin2 freqresp freqs freqs_zpk
        freqz freqz_sos freqz_zpk gammatone gauss_spline gausspulse get_window group_delay hilbert
        hilbert2 iircomb iirdesign iirfilter iirnotch iirpeak impulse invres invresz istft
        kaiser_atten kaiser_beta kaiserord lfilter_zi lfiltic lombscargle lp2bp lp2bp_zpk lp2bs
        lp2bs_zpk lp2hp lp2hp_zpk lp2lp lp2lp_zpk lsim lti max_len_seq medfilt medfilt2d
        minimum_phase morlet morlet2 normalize oaconvolve order_filter peak_prominences peak_widths
        periodogram place_poles qmf qspline1d qspline1d_eval qspline2d resample resample_poly
        residue residuez ricker savgol_coeffs savgol_filter sawtooth sepfir2d sos2tf sos2zpk
        sosfilt_zi sosfiltfilt sosfreqz spectrogram spline_filter square ss2tf ss2zpk step stft
        sweep_poly symiirorder1 symiirorder2 tf2sos tf2ss tf2zpk unique_roots unit_impulse upfirdn
        vectorstrength welch wiener zoom_fft zpk2sos zpk2ss zpk2tf
    """,
    "cupyx.scipy.sparse": """
        dia_array dia_matrix get_index_dtype isspmatrix_dia
        matrix_transpose permute_dims rand random random_array safely_cast_index_arrays swapaxes
    """,
    "cupyx.scipy.sparse.linalg": """
        SuperLU cgs factorized lobpcg lsmr matrix_power minres spilu splu spsolve spsolve_triangular
        svds
    """,
    "cupyx.scipy.special": """
        bdtr bdtrc bdtri binom boxcox boxcox1p btdtr btdtri cbrt chdtr chdtrc chdtri cosdg cosm1
        cotdg ellipeinc ellipj ellipk ellipkinc ellipkm1 exp1 exp10 exp2 expi expn exprel fdtr fdtrc
        fdtri gdtr gdtrc huber inv_boxcox inv_boxcox1p kl_div lambertw lpmv multigammaln
        nbdtr nbdtrc nbdtri pdtr pdtrc pdtri poch polygamma pseudo_huber radian rel_entr round
        shichi sici sinc sindg sph_harm sph_harm_y spherical_yn tandg wright_bessel yn zeta zetac
    """,
}
