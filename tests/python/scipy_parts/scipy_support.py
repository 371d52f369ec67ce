"""Comparing warpsmith.scipy with SciPy."""

import numpy as np

import warpsmith as ws


def assert_close(actual, expected, tolerance=None, note=""):
    """Integers are equal, and floats close in proportion to the largest."""
    assert isinstance(actual, ws.Array), note
    host, expected = actual.get(), np.asarray(expected)
    assert (host.shape, host.dtype) == (expected.shape, expected.dtype), note
    if host.dtype.kind not in "fc":
        np.testing.assert_array_equal(host, expected, err_msg=note)
        return
    tolerance = tolerance or 200 * np.finfo(host.dtype).eps
    scale = abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(host, expected, 0, tolerance * scale, err_msg=note)


def comparer(ours, theirs):
    """A function that calls one name in both modules. Ours gets a first argument on the device."""

    def compare(name, first, *arguments, tolerance=None, **options):
        actual = getattr(ours, name)(ws.asarray(first), *arguments, **options)
        expected = getattr(theirs, name)(first, *arguments, **options)
        pairs = (
            zip(actual, expected, strict=True)
            if isinstance(expected, tuple)
            else [(actual, expected)]
        )
        for pair in pairs:
            assert_close(*pair, tolerance, f"{name} {first.shape} {arguments} {options}")

    return compare
