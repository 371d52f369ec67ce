"""The ray tracer example, against optics and against NumPy."""

import importlib
import re
import xml.etree.ElementTree

import numpy as np
import pytest

import warpsmith as ws
from support import ROOT, run_python

FOLDER = ROOT / "examples/raytrace"


@pytest.fixture
def modules(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module("optics"), importlib.import_module("tracer")


def test_the_thick_lens_formula(device, modules):
    optics, tracer = modules
    n, thickness, front, back = optics.GLASS, 9, 1 / 40, -1 / 70
    focal_length = 1 / ((n - 1) * (front - back + (n - 1) * thickness * front * back / n))
    focus = 10 + thickness + focal_length * (1 - (n - 1) * thickness * front / n)
    surfaces = optics.lens(10, 0, 0, 12, thickness, front, back)
    surfaces.append(optics.flat(optics.DETECTS, 30, 0, 0, 12))
    start = optics.fan(100, 0.001)
    x, y, _, dx, dy, _, _ = tracer.trace(ws, ws.asarray(start), surfaces).get().T
    np.testing.assert_allclose(-start[:, 1] * dx / dy, focal_length, 1e-7)
    np.testing.assert_allclose(x - y * dx / dy, focus, 1e-7)


@pytest.mark.slow_on_pocl
def test_the_whole_program(device, tmp_path):
    picture = tmp_path / "bench.svg"
    printed = run_python(FOLDER / "raytrace.py", picture, "--rays=500", WARPSMITH_DEVICE=device)
    radii = [float(radius) for radius in re.findall(r"radius +([\d.]+)", printed.stdout)]
    assert len(radii) == 30
    assert radii[-1] < radii[0] / 5
    assert "NumPy agrees" in printed.stdout
    assert len(xml.etree.ElementTree.parse(picture).findall(".//{*}circle")) > 400
