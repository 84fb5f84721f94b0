"""`occupancy-ml classifier`, from a table to a model that runs."""

import numpy as np
import pytest
from sklearn.base import clone

from occupancy_ml.inference import Classifier, load
from occupancy_ml_tools.cli import main
from occupancy_ml_tools.training.classifier import Columns, candidates, comparison, read_examples


@pytest.fixture(autouse=True)
def small_ensembles(monkeypatch):
    for view, named in candidates.CLASSIFIERS.items():
        small = {name: clone(classifier) for name, classifier in named.items()}
        for classifier in small.values():
            sizes = [p for p in classifier.get_params() if p.endswith(("n_estimators", "max_iter"))]
            classifier.set_params(**dict.fromkeys(sizes, 8))
        monkeypatch.setitem(candidates.CLASSIFIERS, view, small)
    monkeypatch.setattr(candidates, "EPOCHS", 5)


def gases():
    """Return a table in which the ratio of two channels tells the class."""
    rng, lines = np.random.default_rng(0), ["run,mq2,mq9,room,label"]
    for run in range(12):
        for strength in rng.uniform(100, 900, 10):
            ratio, label = (1.05, "cooking") if run % 2 else (0.95, "normal")
            lines.append(f"{run},{strength:.1f},{strength * ratio:.1f},kitchen,{label}")
    return "\n".join(lines) + "\n"


@pytest.fixture
def command(tmp_path, capsys):
    def run(text, *options):
        table, out = tmp_path / "table.csv", tmp_path / "out.model"
        table.write_text(text, encoding="utf-8")
        status = main(["classifier", str(table), "--out", str(out), *options])
        assert out.exists() == (status == 0)
        return load(out.read_bytes()) if out.exists() else None, *capsys.readouterr()

    return run


def test_the_winner_is_written_and_the_loser_named(command):
    model, printed, notes = command(gases())
    classifier = Classifier(model)
    assert (classifier.inputs, classifier.classes) == (("mq2", "mq9"), ("cooking", "normal"))
    assert classifier.classify({"mq2": 500, "mq9": 525}).label == "cooking"
    assert classifier.classify({"mq2": 700, "mq9": 665}).label == "normal"
    assert f"autoencoder ensemble loses to {model.metadata['method']}" in printed
    assert "left out the column 'room'" in notes
    assert "guessing" not in notes


def test_the_papers_method_can_be_asked_for(command):
    model, *_ = command(gases(), "--method", "autoencoder/vote")
    layers = model.pipelines["scores"].layers
    assert [len(layer.bias) for layer in layers if layer.KIND == "linear"] == [100, 70, 40, 20]
    assert len(layers[-1].members) == 3


def test_recognising_a_run_is_not_scored_as_skill(command):
    noise = np.random.default_rng(0).normal(0, 0.01, 200)
    rows = [f"{n // 10},{n // 10 + noise[n]:.4f},{n // 10 % 2}" for n in range(200)]
    model, _, notes = command("\n".join(["run,drift,label", *rows]))
    assert model.metadata["accuracy"] < 0.6
    assert "little better than guessing" in notes


def test_a_window_is_read_in_the_order_of_its_steps(command):
    rng, steps = np.random.default_rng(0), shuffled(12)
    lines = [",".join([*(f"{axis}{step}" for step in steps for axis in "yx"), "label"])]
    for row in range(60):
        window = rng.normal(0, 0.1, (12, 2)) + row % 2 * (np.arange(12) > 9)[:, None]
        lines.append(",".join([*map(str, window[steps].ravel()), ("still", "jolt")[row % 2]]))
    classifier = Classifier(command("\n".join(lines), "--window")[0])
    assert (classifier.inputs, classifier.steps) == (("x", "y"), 12)
    assert classifier.classify(dict.fromkeys("xy", [0] * 10 + [1, 1])).label == "jolt"
    assert classifier.classify(dict.fromkeys("xy", [0] * 12)).label == "still"


def test_a_long_table_is_thinned_but_keeps_its_rare_class(command, monkeypatch):
    monkeypatch.setattr(comparison, "MAX_COMPARED_ROWS", 50)
    monkeypatch.setattr(comparison, "MAX_FITTED_ROWS", 50)
    rows = [f"{n % 7 + 20 * (n >= 2990)},{'smoke' if n >= 2990 else 'none'}" for n in range(3000)]
    model, _, notes = command("\n".join(["level,label", *rows]))
    assert Classifier(model).classify({"level": 23}).label == "smoke"
    assert "'smoke' happens only once" in notes


def test_constant_inputs_give_a_caution_and_no_crash(command):
    _, _, notes = command("\n".join(["a,b,label", *(f"1,0,{n % 2}" for n in range(40))]))
    assert "little better than guessing" in notes


def examples_of(tmp_path, text):
    (path := tmp_path / "examples.csv").write_text(text, encoding="utf-8")
    return read_examples(path, Columns())


def test_a_spreadsheets_file_reads_as_a_clean_one(tmp_path):
    saved = "\ufeffMy kitchen\n\n" + gases().upper().replace(",", ";").replace(".", ",")
    (clean, _), (other, _) = examples_of(tmp_path, gases()), examples_of(tmp_path, saved)
    assert (other.inputs, other.classes) == (clean.inputs, clean.classes)
    assert np.array_equal(other.rows, clean.rows)


def test_rows_are_put_in_time_order_and_broken_ones_left_out(tmp_path):
    rows = [f"2026-03-01 08:{n:02},{n},on,{n % 2}" for n in shuffled(30)]
    rows += ["2026-03-01 09:00,unavailable,on,1", "2026-03-01 09:01,5,off,"]
    examples, notes = examples_of(tmp_path, "\n".join(["time,level,fan,label", *rows]))
    assert examples.rows.tolist() == [[1, n] for n in range(30)]
    assert "left out 2 of 32 rows" in notes[0]


def shuffled(count):
    return np.random.default_rng(0).permutation(count)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (gases(), ["--label", "event"], "has no 'event' column"),
        (gases(), ["--inputs", "mq2", "label"], "'label' is the label"),
        (gases(), ["--inputs", "mq2", "room"], "line 2, column 'room': 'kitchen' is not a number"),
        (gases(), ["--group", "room"], "'cooking' is in only one group"),
        (gases().replace("mq9", "mq_"), ["--window"], "'mq_' has no step number"),
        (gases().replace("mq9", "x9"), ["--window"], "do not each have the same steps"),
        (gases().replace("cooking", "normal"), [], "needs 2 to 20 different labels"),
        (gases() + "1,2,3,kitchen,cookign\n", [], "'cookign' has 1 rows"),
        (gases() + "1,1e300,3,kitchen,normal\n", [], "'1e300' is too large"),
        ("level,label\n", [], "0 columns of numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_table_that_cannot_be_used_gets_one_line_and_no_model(command, text, options, cause):
    model, _, error = command(text, *options)
    assert model is None
    assert cause in error
    assert error.count("\n") == 1
