"""One suite for every device. A test that takes `device` runs on each, as the thread's default.

WARPSMITH_TEST_REQUIRE lists what must not be left out: kinds of device, "nvrtc", "oclgrind",
"compilers" for those of .ci/install-compilers, "packages" for the other projects that the tests
install or work with, and "extras" for NVIDIA's.
"""

import json
import os
import sys
import zlib

import pytest
from sampling import FULL, SLOW

import warpsmith as ws
from support import FOLDERS, REQUIRED, run_python

# OpenCL on a processor compiles slowly, so a run takes one in so many of its tests.
POCL_SHARE = 1 if FULL else 2 if SLOW else 8

sys.path += FOLDERS
os.environ["PYTHONPATH"] = os.pathsep.join([*filter(None, [os.getenv("PYTHONPATH")]), *FOLDERS])


def left_out():
    backends = json.loads(run_python("-m", "warpsmith", "info", "--json").stdout)["backends"]
    return {kind: about["problem"] for kind, about in backends.items() if not about["available"]}


def pytest_sessionstart(session):
    missing = (
        REQUIRED
        - {"nvrtc", "oclgrind", "compilers", "packages", "extras"}
        - {device.kind for device in ws.devices()}
    )
    if missing:
        raise pytest.UsageError(f"{', '.join(missing)} must be tested, but: {left_out()}")


def device_of(item):
    device = getattr(item, "callspec", None) and item.callspec.params.get("device")
    return device if isinstance(device, ws.Device) else None


def is_on_pocl(item):
    device = device_of(item)
    return bool(device) and device.kind == "opencl" and not device.is_gpu


def is_chosen(item):
    if item.get_closest_marker("slow"):
        return SLOW or (bool(device_of(item)) and device_of(item).is_gpu)
    return not is_on_pocl(item) or zlib.crc32(item.nodeid.encode()) % POCL_SHARE == 0


def pytest_collection_modifyitems(items):
    items[:] = filter(is_chosen, list(items))


def pytest_runtest_setup(item):
    if is_on_pocl(item) and not FULL and item.get_closest_marker("slow_on_pocl"):
        pytest.skip("slow with OpenCL on a processor; make test-full runs it")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """On a device without float64, a test runs until it asks for that."""
    try:
        return (yield)
    except TypeError as error:
        if "no double precision" in str(error):
            pytest.skip("the device has no float64")
        raise


def pytest_terminal_summary(terminalreporter):
    for device in ws.devices():
        terminalreporter.write_line(f"tested on {device}: {device.name}")
    for kind, problem in left_out().items():
        terminalreporter.write_line(f"left out {kind}: {problem}")
    if not SLOW:
        terminalreporter.write_line("left out the slow tests: WARPSMITH_TEST_SLOW=1 runs them")


@pytest.fixture(params=ws.devices(), ids=str)
def device(request):
    with request.param as current:
        yield current


@pytest.fixture(params=[d for d in ws.devices() if d.kind != "opencl"], ids=str)
def cuda_device(request):
    """The devices that run CUDA source."""
    with request.param as current:
        yield current


@pytest.fixture(params=[d for d in ws.devices() if d.kind == "opencl"], ids=str)
def opencl_device(request):
    with request.param as current:
        yield current
