""".npy files, against NumPy's reader and writer."""

import numpy as np
import pytest

import warpsmith as ws
from support import DTYPES, assert_same, generator, random, run_script


@pytest.mark.parametrize("dtype", DTYPES)
def test_both_directions(device, dtype, tmp_path):
    path = tmp_path / "café au lait.npy"
    for shape in ((), (0, 2), (5,), (2, 3, 4)):
        host = random(generator(shape), shape, dtype)
        ws.save(path, ws.asarray(host).T)
        np.testing.assert_array_equal(np.load(path), host.T, strict=True)
        for version, stored in enumerate(
            [host, host.T, host.astype(host.dtype.newbyteorder(">"))], 1
        ):
            with path.open("wb") as file:
                np.lib.format.write_array(file, stored, (version, 0))
            assert_same(ws.load(path), stored.astype(dtype))


def test_unreadable_files_name_the_cause(tmp_path):
    path = tmp_path / "x.npy"

    def refused(error, words):
        with pytest.raises(error, match=f"x.npy.*{words}"):
            ws.load(path, device="cpu")

    refused(FileNotFoundError, "No such file")
    for host, words in (
        (np.array([{}]), "Python objects"),
        (np.zeros(1, "i4, f4"), "records"),
        (np.array(["a"]), "U1"),
    ):
        np.save(path, host)
        refused(TypeError, words)
    with path.open("wb") as file:
        np.savez(file, a=1)
    refused(ValueError, "npz")
    np.save(path, np.arange(10))
    whole = path.read_bytes()
    for content, words in [
        (b"", "is empty"),
        (b"1,2,3\n4,5,6\n", "not a .npy file"),
        (whole[:40], "cut short.*header"),
        (whole[:-1], "79 of the 80 bytes"),
        (whole.replace(b"(10,)", b"(-1,)"), "damaged header"),
        (whole.replace(b"(10,), }" + b" " * 12, b"(99999999999999,), }"), "cut short"),
    ]:
        path.write_bytes(content)
        refused(ValueError, words)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "x.npy"
    np.save(path, [1, 2])
    script = f"""
import resource
x = ws.asarray(np.zeros(10000), device="cpu")
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
ws.save({str(path)!r}, x)"""
    assert "OSError: cannot write" in run_script(script, check=False).stderr
    assert list(tmp_path.iterdir()) == [path]
    assert np.load(path).tolist() == [1, 2]


def test_saving_adds_the_suffix_and_follows_links(tmp_path):
    np.save(tmp_path / "real.npy", 0)
    (tmp_path / "link.npy").symlink_to("real.npy")
    ws.save(tmp_path / "link", ws.asarray(5, device="cpu"))
    assert np.load(tmp_path / "real.npy") == 5
