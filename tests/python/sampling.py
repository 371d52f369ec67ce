"""How much of the matrix of functions, dtypes and layouts the differential tests take."""

import os

import numpy as np
import pytest

import warpsmith as ws
from support import DTYPES, generator

FULL = os.environ.get("WARPSMITH_TEST_FULL") == "1"
SLOW = FULL or os.environ.get("WARPSMITH_TEST_SLOW") == "1"


def sample(device, choices, *key, count=1):
    """All the choices under WARPSMITH_TEST_FULL=1, else more where compiles are quicker."""
    count *= {"opencl": 1, "cpu": 2, "cuda": 3}[device.kind]
    if FULL or count >= len(choices):
        return list(choices)
    return [choices[i] for i in generator(device.kind, *key).permutation(len(choices))[:count]]


def each_of(name, choices, *, opencl):
    """Runs a test for each choice on each device; on OpenCL, which compiles slowly, for so many."""
    cases = [
        pytest.param(device, choice, id=f"{device}-{choice}")
        for device in ws.devices()
        for choice in (
            sample(device, choices, count=opencl) if device.kind == "opencl" else choices
        )
    ]
    return pytest.mark.parametrize(("device", name), cases, indirect=["device"])


def sample_dtypes(device, *key, kinds="biufc"):
    return sample(device, [dtype for dtype in DTYPES if np.dtype(dtype).kind in kinds], *key)


def _stepped(host):
    return ws.asarray(np.repeat(host[..., ::-1], 2, -1))[..., ::-2]


def _shifted(host):
    return ws.asarray(np.concatenate([host.ravel()[:1], host.ravel()]))[1:].reshape(host.shape)


# Each gives the host's values on the device, with other strides.
STRIDED = [_stepped, _shifted, lambda host: ws.asarray(host, order="F")]


def upload(host, *key):
    """The host's values on the device, with strides that follow from the key."""
    if not isinstance(host, np.ndarray):
        return host
    ways = [ws.asarray, *STRIDED * bool(host.ndim and host.size)]
    return ways[generator(*key).integers(len(ways))](host)
