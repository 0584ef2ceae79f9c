import ast
from dataclasses import replace

import pytest
import torch

from codecorpora.baselines.pointer.batches import Inputs, Steps, collate
from codecorpora.baselines.pointer.design import FAITHFUL, SIZES
from codecorpora.baselines.pointer.examples import Coder
from codecorpora.baselines.pointer.model import PlotCoder
from codecorpora.baselines.pointer.objective import lessons, row_losses
from codecorpora.baselines.pointer.search import predict
from codecorpora.baselines.pointer.sketches import MARKS, Name, program_pieces
from codecorpora.baselines.pointer.storage import RECORD, WEIGHTS, load_model, save_model
from codecorpora.canonicalize import canonicalize_in_row
from codecorpora.errors import InputError

TINY = replace(SIZES["small"][0], embedding=24, hidden=16, dropout=0, max_code_tokens=24)
DESIGNS = {
    "default": TINY,
    "faithful": replace(TINY, **FAITHFUL),
    "no-linking": replace(TINY, linking=False, layers=2),
    "no-hierarchy": replace(TINY, hierarchy=False),
}
CPU = torch.device("cpu")
NO_CODE = {
    "local_context": [],
    "distant_context": [],
    "schemas": [],
    "prefix": {"source": "", "spans": []},
}


def untrained(rows, design, seed=0):
    torch.manual_seed(seed)
    coder = Coder.fit(rows, design)
    return PlotCoder(coder).eval(), coder


def log_probabilities(model, batch):
    return model(collate(Inputs, batch, CPU), collate(Steps, batch, CPU))


@pytest.mark.parametrize("name", ["default", "faithful", "no-hierarchy"])
def test_memorises_a_few_rows(rows, name):
    model, coder = untrained(rows, DESIGNS[name])
    batch = lessons(coder, rows)
    assert len(batch) == len(rows)
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(300):
        optimizer.zero_grad()
        losses = row_losses(model, batch)
        if losses.max() < 0.02:
            break
        losses.mean().backward()
        optimizer.step()
    assert predict(model, coder, rows) == [row["program"] for row in rows]


@pytest.mark.parametrize("name", ["default", "faithful"])
def test_only_names_of_a_valid_mark_have_any_probability(rows, name):
    model, coder = untrained(rows, DESIGNS[name])
    batch, pieces = lessons(coder, rows), len(coder.grammar.pieces)
    for arrays, chances in zip(batch, log_probabilities(model, batch).exp(), strict=True):
        for valid, step in zip(arrays["valid"], chances, strict=False):
            allowed = [number for number, mark in enumerate(arrays["marks"]) if valid[mark - 1]]
            assert step[pieces:].nonzero().flatten().tolist() == allowed
            assert step.sum().item() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_any_weights_write_known_lines_over_names_with_the_right_marks(rows, seed):
    model, coder = untrained(rows, DESIGNS["default" if seed % 2 else "faithful"], seed)
    for weight in model.parameters():
        torch.nn.init.normal_(weight)
    sketches = {*row["sketch"].split("\n") for row in rows}
    for row, program in zip(rows, predict(model, coder, rows), strict=True):
        assert ast.parse(program).body
        names = set(coder.encode(row).names)
        for line in program.split("\n"):
            readings = filter(None, (program_pieces(line, sketch) for sketch in sketches))
            assert any({p for p in pieces if isinstance(p, Name)} <= names for pieces in readings)


def test_a_row_without_frames_gets_no_frame(rows):
    model, coder = untrained(rows, TINY)
    with torch.no_grad():
        model.sketch.bias[MARKS.index("DF")] = 100
    prefix = {"source": "v = 1", "spans": [{"start": 0, "end": 1, "kind": "VAR"}]}
    [program] = predict(model, coder, [rows[0] | NO_CODE | {"prefix": prefix}])
    assert canonicalize_in_row(program, rows[0]).data == ["v"]


@pytest.mark.parametrize("name", DESIGNS)
def test_padding_changes_nothing(rows, name):
    model, coder = untrained(rows, replace(DESIGNS[name], max_code_tokens=200))
    batch = lessons(coder, rows)
    for column in ("words", "code", "marks", "targets"):
        assert len({len(arrays[column]) for arrays in batch}) > 1
    for arrays, together in zip(batch, log_probabilities(model, batch).exp(), strict=True):
        [alone] = log_probabilities(model, [arrays]).exp()
        torch.testing.assert_close(together[: alone.shape[0], : alone.shape[1]], alone)
    assert predict(model, coder, rows) == [*predict(model, coder, [row]) for row in rows]


def test_beams_find_the_likeliest_program_where_greedy_decoding_does_not(rows):
    """`plt.hist(` is the likelier start, but its chance is then shared between two names."""
    row = rows[1] | {"distant_context": [], "schemas": []}
    programs = ["plt.hist(days)"] * 3 + ["plt.hist(sales)"] * 3 + ["plt.pie(sales)"] * 4
    taught = [row | {"program": p, "sketch": p.split("(")[0] + "(VAR)"} for p in programs]
    model, coder = untrained(taught, TINY)
    optimizer, batch = torch.optim.Adam(model.parameters(), 0.01), lessons(coder, taught)
    for _ in range(50):
        optimizer.zero_grad()
        row_losses(model, batch).mean().backward()
        optimizer.step()
    assert predict(model, coder, [row]) == ["plt.pie(sales)"]
    model.design = replace(TINY, beams=1)
    assert predict(model, coder, [row])[0].startswith("plt.hist(")


@pytest.mark.parametrize(
    ("switch", "blank"),
    [
        ("description", {"description": "", "comments": ""}),
        ("distant_context", {"distant_context": [], "schemas": []}),
        ("code", NO_CODE),
    ],
)
def test_a_switch_hides_its_inputs(rows, switch, blank):
    def sees(design):
        coder = Coder.fit(rows, design)
        whole, blanked = (coder.encode(row).arrays for row in (rows[-1], rows[-1] | blank))
        return any(whole[name].tolist() != blanked[name].tolist() for name in whole)

    assert sees(TINY)
    assert not sees(replace(TINY, **{switch: False}))


def test_without_code_the_sketch_is_learnt(rows):
    model, coder = untrained(rows, replace(TINY, code=False))
    assert len(lessons(coder, rows)) == len(rows)
    sketches = {*row["sketch"].split("\n") for row in rows}
    assert {*program.split("\n") for program in predict(model, coder, rows)} <= sketches


def test_targets_are_not_inputs(rows):
    coder = Coder.fit(rows, TINY)
    hidden = {"program", "sketch", "plot_type", "data", "source"}
    inputs = {name: value for name, value in rows[3].items() if name not in hidden}
    assert coder.encode(inputs).names == coder.encode(rows[3]).names


def test_a_saved_model_predicts_the_same(rows, tmp_path):
    model, coder = untrained(rows, TINY)
    save_model(model, coder, tmp_path)
    assert predict(*load_model(tmp_path), rows) == predict(model, coder, rows)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (RECORD, '{"format_version": 99}', "later release"),
        (RECORD, "{", "damaged"),
        (WEIGHTS, "cut short", "damaged"),
    ],
)
def test_a_model_that_cannot_be_read_is_refused(rows, tmp_path, name, text, message):
    save_model(*untrained(rows, TINY), tmp_path)
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path)
