"""warpsmith.scipy.ndimage against SciPy."""

import numpy as np
import pytest
from scipy_support import assert_close, comparer

import warpsmith as ws
from support import generator, need
from warpsmith.scipy import ndimage

reference = need("scipy.ndimage")
compare = comparer(ndimage, reference)
MODES = ["reflect", "mirror", "nearest", "wrap", "constant"]
ALL_MODES = [*MODES, "grid-wrap", "grid-constant"]
CROSS = np.array([[0, 1, 0, 0], [1, 1, 1, 1], [0, 1, 0, 1]], bool)


def image(dtype="float64", shape=(37, 53)):
    values = generator(shape).random(shape)
    if len(shape) == 2:
        values[5:25, 5:30] = 0.4  # on a flat area, the order of a sum decides how it truncates
    return values < 0.55 if dtype == "bool" else (250 * values).astype(dtype)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_linear_filters(device, dtype):
    x, weights = image(dtype), generator().random((3, 4)) * CROSS / 4
    for mode in MODES:
        compare("convolve", x, weights, mode=mode, cval=7, origin=(1, -2))
        compare("correlate", x, weights, mode=mode)
        compare("gaussian_filter", x, (2, 0.7), mode=mode, cval=7)
        compare("uniform_filter", x, (4, 3), mode=mode, origin=(1, 0))
    compare("convolve1d", x, [0.25, 0.5, 0.125, 0.125], 0, origin=1)
    for name in "sobel", "prewitt", "laplace":
        compare(name, x)


def test_derivatives_axes_and_outputs(device):
    x = image(shape=(9, 20, 21))
    compare("gaussian_filter", x, 1, order=(0, 1, 3), mode=MODES[:3])
    compare("gaussian_laplace", x, 1, axes=(0, 2))
    compare("gaussian_gradient_magnitude", x, 1)
    compare("correlate", x, image(shape=(2, 3, 3)), mode="constant", cval=2)
    compare("convolve", x, CROSS, axes=(0, 2), origin=(1, 0))
    compare("convolve", x[0] + 1j * x[1], CROSS * (1 + 2j), mode="constant", cval=1j)
    compare("correlate1d", x[0], [1j, 2, 3])
    y = ws.asarray(x)
    assert ndimage.gaussian_filter(y, 1, output=y) is y
    assert_close(y, reference.gaussian_filter(x, 1))


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_images_of_several_tiles(device, dtype):
    x, weights = image(dtype, (2, 41, 523)), generator().random((3, 4)) * CROSS / 4
    for mode in MODES:
        options = {"mode": mode, "cval": 7, "axes": (1, 2)}
        compare("gaussian_filter", x, (2, 0.7), **{**options, "mode": (mode, "constant")})
        compare("uniform_filter", x, (4, 3), origin=(1, -1), **options)
        compare("minimum_filter", x, (2, 7), **options)
        compare("convolve", x, weights, origin=(1, -2), **options)
        compare("median_filter", x[0], 3, mode=mode, cval=7)
        compare("rank_filter", x[0], 2, footprint=CROSS, mode=mode)
        compare("gaussian_filter1d", x, 1, order=1, output="float32", mode=mode)
    compare("grey_dilation", x[0], footprint=CROSS, structure=np.eye(3, 4) * 2.5, output="int16")


def test_windows_larger_than_the_image(device):
    for mode in MODES:
        for shape in (3,), (1,), (0,):
            compare("gaussian_filter", image(shape=shape), 3, mode=mode)


@pytest.mark.parametrize("dtype", ["int16", "float32"])
def test_order_filters(device, dtype):
    x = image(dtype) - 50
    for mode in MODES:
        compare("median_filter", x, 3, mode=mode, cval=9)
        compare("rank_filter", x, -3, footprint=CROSS, mode=mode, origin=(0, 1))
        compare("minimum_filter", x, (4, 3), mode=mode)
        compare("maximum_filter", x, footprint=CROSS, mode=mode, cval=300)
    for percentile in 0, 30, 100:
        compare("percentile_filter", x, percentile, 9)
    compare("median_filter", x, footprint=np.tri(15, 13) > 0, mode="constant", cval=-70)
    compare("median_filter", image(dtype, (5, 6, 7)), 3)


def test_large_integers_keep_every_bit(device):
    x = image("int64") + 2**62
    expected = reference.maximum_filter(x - 2**62, footprint=CROSS) + 2**62
    assert_close(ndimage.maximum_filter(ws.asarray(x), footprint=CROSS), expected)


def test_morphology(device):
    x, mask = image("bool"), image("bool", (53, 37)).T
    for name in "erosion", "dilation", "opening", "closing":
        compare(f"binary_{name}", x)
        compare(
            f"binary_{name}",
            x,
            CROSS,
            2,
            mask=mask,
            origin=(0, 1),
            border_value=1,
            brute_force=True,
        )
        compare(f"grey_{name}", image(), (3, 4), origin=(0, 1))
        compare(f"grey_{name}", image(), footprint=CROSS, structure=image(shape=(3, 4)))
    compare("grey_erosion", image("int16"), structure=image(shape=(3, 4)) / 9)
    compare("binary_fill_holes", x)
    compare("binary_fill_holes", x, np.ones((3, 5)))
    compare("binary_propagation", x & mask, mask=mask)
    compare("binary_hit_or_miss", x, [[1, 1]], [[0, 0], [1, 0]])
    for name in "white_tophat", "black_tophat", "morphological_gradient", "morphological_laplace":
        compare(name, image(), 3)
    np.testing.assert_array_equal(
        ndimage.iterate_structure(CROSS, 3), reference.iterate_structure(CROSS, 3)
    )


@pytest.mark.parametrize("shape", [(70,), (300, 211), (12, 13, 37)])
def test_label(device, shape):
    rank = len(shape)
    structures = [
        None,
        np.ones((3,) * rank),
        *[np.eye(3), [[1, 1, 0], [1, 1, 1], [0, 1, 1]]] * (rank == 2),
    ]
    for structure in structures:
        for share in 0, 0.3, 0.6, 1:
            x = generator(shape).random(shape) < share
            labels, count = ndimage.label(ws.asarray(x), structure)
            expected, total = reference.label(x, structure)
            assert count == total
            assert_close(labels, expected)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.slow
def test_measurements(device):
    x = generator().random((37, 53))
    labels, _ = reference.label(image("bool"))
    for index in None, 3, [5, 1, 0, 5]:
        for name in "sum_labels", "mean", "standard_deviation", "minimum", "maximum", "median":
            compare(name, x, labels, index)
        for name in "minimum_position", "maximum_position", "center_of_mass":
            ours = getattr(ndimage, name)(ws.asarray(x), labels, index)
            np.testing.assert_allclose(ours, getattr(reference, name)(x, labels, index))
    for name in "sum_labels", "mean", "maximum":
        compare(name, x, labels, [2, 9999])
    compare("sum_labels", image("int32"), labels, 3)
    ours = ndimage.histogram(ws.asarray(x), 0.1, 0.9, 5, labels, [1, 2])
    assert_close(ours, np.stack(reference.histogram(x, 0.1, 0.9, 5, labels, [1, 2])))
    labels[labels == 2] = 0
    assert ndimage.find_objects(ws.asarray(labels)) == reference.find_objects(labels)


@pytest.mark.parametrize("order", range(4))
@pytest.mark.slow
def test_interpolation_in_every_mode(device, order):
    x, points = image(shape=(19, 23)), generator().uniform(-60, 80, (2, 900))
    points[:, :300] = generator().integers(-6, 50, (2, 300)) / 2
    for mode in ALL_MODES:
        compare("map_coordinates", x, points, order=order, mode=mode, cval=5, tolerance=1e-10)


def test_transforms(device):
    x = image()
    for angle in 30, 90, -200:
        compare("rotate", x, angle, order=1)
    for angle in 45, -45, 135, 60:  # many points lie halfway between two elements
        compare("rotate", x[:20, :20], angle, order=0)
    compare("rotate", image("uint8", (20, 21, 3)), 17, reshape=False)
    compare("rotate", image("float32"), 17, mode="nearest")
    compare("affine_transform", x, [0.3, 0.7], [0.2, 0.1], order=0)
    compare("shift", x, (1.5, -2), order=1)
    compare("zoom", x, (1.7, 0.6), order=1)
    compare("zoom", x, (2, 0.5), order=0, mode="nearest", grid_mode=True)
    compare(
        "affine_transform", x + 1j, [[0.9, 0.2, 1], [-0.1, 1.1, 2]], output_shape=(9, 70), order=1
    )
    compare("spline_filter", x)


def test_bad_arguments_are_refused(device):
    x = ws.zeros((4, 5))
    for call, error, words in [
        (lambda: ndimage.convolve(x, [1, 2]), ValueError, "2 axes"),
        (lambda: ndimage.convolve(x, [[1]], mode="edge"), ValueError, "mode"),
        (lambda: ndimage.uniform_filter(x, 3, origin=2), ValueError, "origin"),
        (lambda: ndimage.median_filter(x), ValueError, "size or a footprint"),
        (lambda: ndimage.rank_filter(x, 9, 3), ValueError, "rank"),
        (lambda: ndimage.sobel(x, output=np.zeros((4, 5))), TypeError, "output"),
        (lambda: ndimage.sobel(x.astype("float16")), TypeError, "float16"),
        (lambda: ndimage.zoom(x, 2, order=5), ValueError, "0 to 3"),
        (lambda: ndimage.map_coordinates(x, [[1.0]], order=1), ValueError, "coordinates"),
        (lambda: ndimage.label(x, np.tri(3)), ValueError, "symmetric"),
    ]:
        with pytest.raises(error, match=words):
            call()
    wild = [[np.nan, np.inf, 1e300, -1e300]] * 2
    assert ndimage.map_coordinates(x, wild, order=1, mode="reflect").tolist() == [0] * 4
