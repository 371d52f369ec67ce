"""Files that a release wrote, which every later one must read."""

import pickle

import warpsmith as ws
from support import ROOT

STORED = ROOT / "tests" / "stored"


def test_the_pickles_of_the_first_release():
    with ws.Device("cpu"):
        old = pickle.loads((STORED / "release-0.1.pickle").read_bytes())
        assert old["array"].tolist() == [[0, 3], [1, 4], [2, 5]]
        assert old["generator"].integers(0, 1000, 4).tolist() == [171, 225, 849, 346]
        x = ws.zeros(2, ws.float32)
        old["module"]["add"](x, 1, size=2)
        old["kernel"](x, 0.5, size=1)
        assert x.tolist() == [3, 2]
        assert old["elementwise"](x).tolist() == [6, 4]
        assert old["reduction"](x).item() == 13
        assert old["scan"](x).tolist() == [3, 5]
        assert old["fused"](x, x).tolist() == [9, 4]


def test_an_npy_file_of_the_first_release(device):
    assert ws.load(STORED / "release-0.1.npy").tolist() == [(1, 2.5), (3, 4.5)]
