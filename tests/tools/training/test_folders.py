import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from distributed import Client

from occupancy_ml.trained import ZoneModel
from occupancy_ml_tools.cli import main

from .hall import write_zone


@pytest.fixture(autouse=True)
def school(tmp_path):
    for name, labelled_days in (("art", 2), ("broken", 1), ("music", 1)):
        write_zone(tmp_path / "school" / name, recorded_days=3, labelled_days=labelled_days)
    (tmp_path / "school/broken/recording.csv").write_text("when,co2_ppm\n")
    with chdir(tmp_path):
        yield


@pytest.fixture
def cluster(socket_enabled, tmp_path_factory):
    """Start a scheduler and two workers, in a directory that is not the user's."""
    home = tmp_path_factory.mktemp("cluster")
    common = ["--scheduler-file", "found.json", "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--no-nanny", "--nthreads", "1"]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *common], cwd=home)
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with Client(scheduler_file=str(home / "found.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def command(*words):
    """Run in a process of its own, as joblib keeps its workers and Dask its threads."""
    program = Path(sys.executable).with_name("occupancy-ml")
    return subprocess.run([program, *words], capture_output=True, text=True, check=False)


def assert_only_the_broken_zone_failed(result):
    assert result.returncode == 1
    assert "broken/recording.csv: has no 'time' column" in result.stderr
    assert result.stderr.endswith("1 of 3 zones failed: broken\n")


def test_a_folder_is_trained_and_replayed_as_each_zone_would_be():
    assert_only_the_broken_zone_failed(command("train", "school", "--out", "models"))
    replayed = command("replay", "school", "--model", "models", "--out", "estimates")
    assert_only_the_broken_zone_failed(replayed)
    assert sorted(path.name for path in Path("estimates").iterdir()) == ["art.csv", "music.csv"]
    art = ["school/art/recording.csv", "--zone", "school/art/zone.toml"]
    assert main(["replay", *art, "--model", "models/art.model", "--out", "art.csv"]) == 0
    assert Path("art.csv").read_text() == Path("estimates/art.csv").read_text()
    assert "in_use" in Path("art.csv").read_text().splitlines()[-1]


def test_a_dask_cluster_does_the_work(cluster):
    scheduler = ["--scheduler", cluster.scheduler.address]
    assert_only_the_broken_zone_failed(command("train", "school", "--out", "models", *scheduler))
    assert ZoneModel.load(Path("models/art.model").read_bytes()).helps
    assert_only_the_broken_zone_failed(command("replay", "school", "--out", "out", *scheduler))
    assert Path("out/music.csv").exists()
    done = cluster.run(lambda dask_worker: dask_worker.state.executed_count)
    assert (len(done), sum(done.values())) == (2, 6)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["school/art/recording.csv"], "--zone is needed"),
        (["school/art"], "school/art: holds no zones"),
        (["school", "--scheduler", "nonsense://"], "no Dask scheduler answers at nonsense://"),
    ],
)
def test_a_wrong_command_is_explained(words, message):
    result = command("replay", *words, "--out", "out")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert not Path("out").exists()
