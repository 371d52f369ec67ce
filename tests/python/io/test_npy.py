""".npy files, against NumPy's reader and writer."""

import errno

import numpy as np
import pytest
from test_records import RECORDS, assert_records, records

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

    for host, words in (
        (np.array([{}]), "Python objects"),
        (np.zeros(1, "i4, O"), "Python objects"),
        (np.zeros(1, [("name", "S5")]), "S5' in the field name"),
        (np.array(["a"]), "U1"),
    ):
        np.save(path, host)
        refused(TypeError, words)
    path.write_bytes(b"PK\x03\x04 and no more")
    refused(ValueError, "npz")
    np.save(path, np.arange(10))
    whole = path.read_bytes()
    for content, words in [
        (b"", "is empty"),
        (b"1,2,3\n4,5,6\n", "not a .npy file"),
        (whole[:5], "cut short.*5 of the 8 bytes"),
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
    assert f"OSError: [Errno {errno.EFBIG}]" in run_script(script, check=False).stderr
    assert list(tmp_path.iterdir()) == [path]
    assert np.load(path).tolist() == [1, 2]


def test_saving_adds_the_suffix_and_follows_links(tmp_path):
    np.save(tmp_path / "real.npy", 0)
    (tmp_path / "link.npy").symlink_to("real.npy")
    ws.save(tmp_path / "link", ws.asarray(5, device="cpu"))
    assert np.load(tmp_path / "real.npy") == 5


def test_records_in_both_directions(device, tmp_path):
    path = tmp_path / "x.npy"
    for name, dtype in RECORDS.items():
        if name == "offsets":  # NumPy cannot write fields that are out of order
            continue
        host = records((3, 4), dtype)
        ws.save(path, ws.asarray(host))
        np.testing.assert_array_equal(np.load(path), host, strict=True)
        for stored in (host.T, host[:0], host[0, 0, ...], host.astype(dtype.newbyteorder(">"))):
            np.save(path, stored)
            assert_records(ws.load(path), stored.astype(dtype))


@pytest.mark.filterwarnings("ignore:Stored array in format")
@pytest.mark.parametrize(
    ("fields", "version"),
    [
        ([("it's", "<i2"), ('a "b" \\ \n\t\x01', ">f8"), ("[(", ">c8", (2,))], 1),
        ([("température", "<f4")], 3),
        ([("温度\u200b😀", ">u4")], 3),
        ([(f"a_rather_long_name_{i}", "u1") for i in range(3000)], 2),
        ([(("a title", "a"), "i1"), ("b", (">i2", (2,)), (3,))], 1),
    ],
    ids=["punctuation", "latin-1", "unicode", "long", "titles and nested shapes"],
)
def test_records_with_awkward_headers(fields, version, tmp_path):
    path, host = tmp_path / "x.npy", records(3, fields)
    np.save(path, host)
    x = ws.load(path, device="cpu")
    ws.save(path, x)
    assert path.read_bytes()[6] == version
    for result in (x.get(), np.load(path, max_header_size=1 << 20)):
        assert result.dtype.names == host.dtype.names
        for name in host.dtype.names:
            np.testing.assert_array_equal(result[name], host[name])


def test_fields_out_of_order_are_not_saved(tmp_path):
    with pytest.raises(ValueError, match="order of their offsets"):
        ws.save(tmp_path / "x.npy", ws.empty(1, RECORDS["offsets"], device="cpu"))
    assert not list(tmp_path.iterdir())


@pytest.mark.slow_on_pocl
def test_a_large_file_goes_in_pieces(device, tmp_path):
    path, host = tmp_path / "x.npy", np.arange(3001 * 3001, dtype="u8").reshape(1, 3001, 3001)
    ws.save(path, ws.asarray(host)[:, ::-1])
    assert np.array_equal(np.load(path, mmap_mode="r"), host[:, ::-1])
    np.save(path, host.T)
    assert np.array_equal(ws.load(path).get(), host.T)
    path.unlink()


def test_system_errors_are_those_of_open(tmp_path):
    (tmp_path / "folder.npy").mkdir()
    x = ws.asarray(1, device="cpu")
    for name, error, number in (
        ("missing/é.npy", FileNotFoundError, errno.ENOENT),
        ("folder.npy", IsADirectoryError, errno.EISDIR),
    ):
        for action in (lambda path: ws.load(path, device="cpu"), lambda path: ws.save(path, x)):
            with pytest.raises(error) as caught:
                action(tmp_path / name)
            assert (caught.value.errno, caught.value.filename) == (number, str(tmp_path / name))
