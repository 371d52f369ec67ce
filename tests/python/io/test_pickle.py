"""Pickling arrays. test_pickle_kernels.py has the rest."""

import copy
import pickle
import pickletools

import numpy as np
import pytest
from test_records import RECORDS, assert_records, records

import warpsmith as ws
from support import DTYPES, assert_same, generator, random, run_python

# Written by the first release. Never change these: every release must go on reading them.
FROZEN = {
    "numbers, protocol 2": bytes.fromhex(
        "80026377617270736d6974680a756e7069636b6c655f61727261790a7100284b015805000000696e74313671"
        "014b024b03867102580100000046710358030000006370757104635f636f646563730a656e636f64650a7105"
        "580e00000001000400c3bec3bf050003002c01710658060000006c6174696e31710786710852710974710a52"
        "710b2e"
    ),
    "records, protocol 5": bytes.fromhex(
        "800595ad000000000000008c0977617270736d697468948c0e756e7069636b6c655f6172726179949394284b"
        "014b0c288c03726762948c0575696e7438944b004b0385947494288c026174944b08288c0178948c07666c6f"
        "61743332944b00297494288c0179948c07666c6f61743332944b04297494869486944b04297494869486944b"
        "0285948c0143948c0363707594961800000000000000010203000000003f000080bf04050600000000400000"
        "004194749452942e"
    ),
}


def test_stored_pickles_still_open():
    numbers = pickle.loads(FROZEN["numbers, protocol 2"])
    assert_same(numbers, np.int16([[1, -2, 3], [4, 5, 300]]))
    assert (numbers.strides, numbers.device) == ((2, 4), ws.Device("cpu"))
    dtype = np.dtype([("rgb", "u1", 3), ("at", [("x", "f4"), ("y", "f4")])], align=True)
    expected = np.array([([1, 2, 3], (0.5, -1)), ([4, 5, 6], (2, 8))], dtype)
    assert_records(pickle.loads(FROZEN["records, protocol 5"]), expected)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(device, protocol):
    for dtype in DTYPES:
        for shape in ((), (0, 3), (4, 5)):
            host = random(generator(shape), shape, dtype)
            loaded = pickle.loads(pickle.dumps(ws.asarray(host), protocol))
            assert_same(loaded, host)
            assert loaded.device is device
    for dtype in RECORDS.values():
        host = records((2, 3), dtype)
        assert_records(pickle.loads(pickle.dumps(ws.asarray(host), protocol)), host)


def test_a_view_stores_only_its_values_and_column_major_stays_so(device):
    host = np.arange(6000.0).reshape(60, 100)
    x = ws.asarray(host)
    stored = pickle.dumps(x[::-20, 5])
    assert len(stored) < 200
    assert_same(pickle.loads(stored), host[::-20, 5])
    loaded = pickle.loads(pickle.dumps(x.T))
    assert loaded.strides == host.T.strides
    assert_same(loaded, host.T)
    pickle.loads(pickle.dumps(ws.broadcast_to(x[0], (2, 100)))).set(0.0)
    assert_same(copy.deepcopy([x])[0], host)


def test_protocol_5_hands_the_data_over_as_a_buffer(device):
    host, buffers = np.arange(10000, dtype="f4"), []
    stored = pickle.dumps(ws.asarray(host), 5, buffer_callback=buffers.append)
    assert len(stored) < 200
    (buffer,) = buffers
    assert buffer.raw() == host.tobytes()
    assert_same(pickle.loads(stored, buffers=[bytes(buffer)]), host)
    with pytest.raises(ValueError, match="size"):
        pickle.loads(stored, buffers=[bytes(buffer)[:-4]])


def test_a_pickle_names_only_the_public_function():
    stored = pickle.dumps(ws.zeros(2, ws.float4, device="cpu"), 3)
    names = [name for op, name, _ in pickletools.genops(stored) if op.name == "GLOBAL"]
    assert names == ["warpsmith unpickle_array"]


@pytest.mark.parametrize("absent", ["cuda:99", "metal:0"])
def test_an_absent_device_gives_way_to_the_default(device, absent):
    with pytest.warns(RuntimeWarning, match=f"pickled on {absent}.*now on {device}"):
        loaded = ws.unpickle_array(1, "uint8", (2,), "C", absent, b"\1\2")
    assert loaded.device is device
    assert_same(loaded, np.uint8([1, 2]))


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(ValueError, match=r"format 2.*upgrade"):
        ws.unpickle_array(2, "anything")


def test_a_process_that_has_not_imported_warpsmith_loads_one(device, tmp_path):
    (tmp_path / "x").write_bytes(pickle.dumps(ws.asarray([3, 4])))
    script = (
        "import pickle, sys; x = pickle.load(open(sys.argv[1], 'rb')); print(x.get(), x.device)"
    )
    assert run_python("-c", script, tmp_path / "x").stdout == f"[3 4] {device}\n"
