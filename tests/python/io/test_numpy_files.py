"""The files that NumPy's readers and writers handle: .npz, text, bare elements and file objects."""

import io
import pickle

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same

HOST = np.arange(6, dtype="float32").reshape(2, 3)


@pytest.mark.parametrize("save", ["savez", "savez_compressed"])
def test_archives(device, save, tmp_path):
    getattr(ws, save)(tmp_path / "a", ws.asarray(HOST).T, named=[1, 2])
    assert [path.name for path in tmp_path.iterdir()] == ["a.npz"]
    with np.load(tmp_path / "a.npz") as theirs, ws.load(tmp_path / "a.npz") as ours:
        assert sorted(ours) == sorted(theirs) == ["arr_0", "named"]
        assert_same(ours["arr_0"], HOST.T)
        assert_same(ours["named"], theirs["named"])


def test_file_objects(device):
    file = io.BytesIO()
    ws.save(file, ws.asarray(HOST))
    np.save(file, ws.asarray(HOST).T)
    file.seek(0)
    assert_same(ws.load(file), HOST)
    assert_same(ws.load(file), HOST.T)


def test_text_and_bare_elements(device, tmp_path):
    x = ws.asarray(HOST)
    ws.savetxt(tmp_path / "a.csv.gz", x, delimiter=",", header="a,b,c")
    assert (tmp_path / "a.csv.gz").read_bytes()[:2] == b"\x1f\x8b"
    assert_same(ws.loadtxt(tmp_path / "a.csv.gz", "float32", delimiter=","), HOST)
    assert_same(
        ws.genfromtxt(io.StringIO("1,,3"), "float32", delimiter=","), np.float32([1, np.nan, 3])
    )
    x.T.tofile(tmp_path / "b")
    assert_same(ws.fromfile(tmp_path / "b", "float32"), HOST.T.ravel())
    x.dump(tmp_path / "c")
    assert_same(pickle.loads((tmp_path / "c").read_bytes()), HOST)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path):
    path, link = tmp_path / "a.txt", tmp_path / "link"
    path.write_text("old")
    path.chmod(0o600)
    link.symlink_to(path)
    with pytest.raises(ValueError, match="2D"):
        ws.savetxt(link, ws.empty((1, 1, 0)))
    assert (path.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)
    ws.savetxt(link, [1], "%d")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == (
        "1\n",
        0o600,
        True,
    )


def test_nothing_is_unpickled_unasked(tmp_path):
    np.savez(tmp_path / "a", np.array([None]))
    with (
        ws.load(tmp_path / "a.npz") as archive,
        pytest.raises(ValueError, match="pickle"),
    ):
        archive["arr_0"]


def test_objects_and_text_stay_on_the_host(device, tmp_path):
    ws.save(tmp_path / "a", {"rate": 2})
    assert ws.load(tmp_path / "a.npy", allow_pickle=True).item() == {"rate": 2}
    ws.savez(tmp_path / "b", names=["é", "b"], x=ws.asarray(HOST))
    with ws.load(tmp_path / "b.npz") as archive:
        assert archive["names"].tolist() == ["é", "b"]
        assert_same(archive["x"], HOST)


def test_mapping_a_file_loses_no_write(device, tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, HOST)
    assert_same(ws.load(path, "r"), HOST)
    with pytest.raises(ValueError, match="read-only"):
        ws.load(path, "r").fill(0)
    with pytest.raises(ValueError, match="erase"):
        ws.load(path, "w+")
    ws.load(path, "c").fill(0)
    assert_same(ws.load(path), HOST)
    if device.kind == "cpu":
        ws.load(path, "r+").fill(1)
        assert (np.load(path) == 1).all()
    else:
        with pytest.raises(ValueError, match="needs the cpu device"):
            ws.load(path, "r+")
