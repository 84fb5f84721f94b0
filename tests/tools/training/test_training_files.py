"""Files that would cost too much to read, are damaged, or have lost something."""

from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from occupancy_ml.config import ZoneConfig, ZoneKind
from occupancy_ml_tools.recording import FileError, ZoneFile
from occupancy_ml_tools.training.classifier.examples import Columns, read_examples
from occupancy_ml_tools.training.sleepir.recording import read_cycles
from occupancy_ml_tools.training.thermal.clips import MAX_FRAMES, read_runs

ZONE = ZoneFile(ZoneConfig(kind=ZoneKind.OFFICE, sources=()))
CYCLES = "time,motion,temperature_c,sleepir_vpp\n2026-03-02 08:30,0,21,500\n"


def saved(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_cycles_whose_seconds_a_spreadsheet_dropped_are_refused(tmp_path):
    with pytest.raises(FileError, match="line 3: another cycle has this time"):
        read_cycles(saved(tmp_path / "node.csv", CYCLES + "2026-03-02 08:30,0,21,510"), ZONE)


def test_a_repeated_cycle_counts_once(tmp_path):
    assert len(read_cycles(saved(tmp_path / "node.csv", CYCLES * 2), ZONE)) == 1


def test_too_many_samples_are_refused(tmp_path):
    header = "time,motion,temperature_c" + "".join(f",s{n}" for n in range(1001))
    with pytest.raises(FileError, match="more than 1000 samples"):
        read_cycles(saved(tmp_path / "node.csv", header), ZONE)


@pytest.mark.parametrize("text", ["label," + "x" * 256 + "\na,1", "label,x\n" + "㎒" * 99 + ",1"])
def test_a_name_that_no_model_could_hold_is_refused_before_training(tmp_path, text):
    with pytest.raises(FileError, match="255 characters"):
        read_examples(saved(tmp_path / "table.csv", text), Columns())


@pytest.mark.parametrize("content", [b"\x93NUMPY\x01\x00\x02\x00({", b"PK\x05\x06" + bytes(18)])
def test_a_damaged_array_is_named(tmp_path, content):
    with ZipFile(tmp_path / "clip.npz", "w") as archive:
        archive.writestr("frames.npy", content)
    with pytest.raises(FileError, match=r"clip\.npz: is not a readable"):
        read_runs(tmp_path / "clip.npz")


def test_an_endless_clip_is_refused(tmp_path):
    np.savez(tmp_path / "clip.npz", frames=np.zeros((MAX_FRAMES + 1, 1, 1), np.uint8), count=0)
    with pytest.raises(FileError, match="more than 1000000 frames"):
        read_runs(tmp_path / "clip.npz")


@pytest.mark.parametrize(("side_px", "cause"), [(3000, "over 2048 pixels"), (20, "not a readable")])
def test_a_huge_or_damaged_picture_is_named(tmp_path, side_px, cause):
    path = tmp_path / "1" / "frame.tif"
    path.parent.mkdir()
    Image.new("L", (side_px, 20)).save(path)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(FileError, match=cause):
        read_runs(tmp_path)


def test_a_column_that_counts_rows_is_an_input_only_if_named(tmp_path):
    lines = (f"{n},{n % 10},{n * 7 % 11},{n // 10}\n" for n in range(20))
    path = saved(tmp_path / "table.csv", "Unnamed: 0,sample,gas,label\n" + "".join(lines))
    examples, notes = read_examples(path, Columns())
    assert examples.inputs == ("gas",)
    assert examples.rows[:3].tolist() == [[0], [7], [3]]
    assert ["counts rows" in note for note in notes] == [True, True]
    assert read_examples(path, Columns(inputs=["sample"]))[0].inputs == ("sample",)
