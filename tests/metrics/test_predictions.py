import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codecorpora.baselines.scoring.predictions import MAX_CHARACTERS, code_of, read_predictions
from codecorpora.errors import InputError

IDS = ["7", "b"]
LINES = '{"id": "b", "prediction": "é"}\n{"id": "7", "prediction": "x"}\n'


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        pytest.param("Use this:\n```python\nf(x)\n```\nIt calls `f`.", "f(x)", id="prose"),
        pytest.param("```\nif a:\n    b\n```", "if a:\n    b", id="no-language"),
        pytest.param("```py\na\n```\nthen\n```py\nb\n```", "a\nb", id="two-blocks"),
        pytest.param("```Python\r\na\r\nb\r\n```\r\n", "a\nb", id="crlf"),
        pytest.param("~~~python\nf(x)\n~~~", "f(x)", id="tildes"),
        pytest.param(
            "1. So:\n   ```python\n   if a:\n     b\n   ```", "if a:\n  b", id="in-a-list"
        ),
        pytest.param("Sure! ```python\nf(x)\n``` Done.", "f(x)", id="opened-after-prose"),
        pytest.param("```python\nf(x)```\nDone.", "f(x)", id="closed-after-code"),
        pytest.param("```python\nf(x)\ng(", "f(x)\ng(", id="cut-off"),
        pytest.param("Try ```f(x)``` here", "f(x)", id="one-line"),
        pytest.param("```python f(x)```", "f(x)", id="one-line-with-language"),
        pytest.param("```x```\nor\n```\ny\n```", "x\ny", id="both-kinds"),
        pytest.param('```python title="a.py"\nf(x)\n```', "f(x)", id="attributes"),
        pytest.param("````\ns = '''\n```\n'''\n````", "s = '''\n```\n'''", id="longer-fence"),
        pytest.param("```python\ns.strip('```')\n```", "s.strip('```')", id="fence-in-a-string"),
        pytest.param("```python\n```", "", id="empty"),
    ],
)
def test_fenced_answers(answer, code):
    assert code_of(answer) == code


@pytest.mark.parametrize(
    "code", ["f(x)\n", "s = '''\n```\na\n```\n'''", "print '```', '```'", "`x`", "f(x)\n```\n", ""]
)
def test_plain_code_is_untouched(code):
    assert code_of(code) == code


@given(st.lists(st.text("ab(' ", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4))
def test_fencing_and_reading_gives_the_code_back(lines):
    code = "\n".join(lines)
    assert code_of(f"Here:\n```python\n{code}\n```\nThat's all.") == code


@pytest.mark.parametrize(
    "text",
    [
        '["x", "é"]',
        '\ufeff\r\n[\r\n "x",\r\n "\\u00e9"\r\n]\r\n',
        '[["x"], ["```é```"]]',
        '"x"\n"é"',
        LINES,
        "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
        LINES.replace('"7"', "7").replace("}", ', "seconds": 1}'),
        "[" + LINES.strip().replace("\n", ",") + "]",
    ],
)
def test_every_form_reads_the_same(tmp_path, text):
    plain, packed = tmp_path / "my prédictions.json", tmp_path / "packed.jsonl.gz"
    plain.write_bytes(text.encode())
    packed.write_bytes(gzip.compress(text.encode()))
    assert read_predictions(plain, IDS) == read_predictions(packed, IDS) == [["x"], ["é"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "0 predictions for 2 rows"),
        ('["x"]', "1 predictions for 2 rows"),
        ('["x", "y", "z"]', "3 predictions for 2 rows"),
        (LINES.replace('"7"', '"8"'), "record 2: unknown id '8'"),
        (LINES.replace('"7"', '"b"'), "record 2: id 'b' is repeated"),
        (LINES.splitlines()[0], "without one is '7'"),
        (LINES.replace('"x"', "null"), "line 2: .*got `null`"),
        (LINES.replace("prediction", "output"), "line 1: .*`prediction`"),
        (LINES[:-5], "line 2: .*truncated"),
        ('["x", {"id": "b", "prediction": "y"}]', "with and without an id"),
        ('["x", []]', "empty list for row 'b'"),
        pytest.param(json.dumps(["x", "y" * (MAX_CHARACTERS + 1)]), "over the limit", id="long"),
    ],
)
def test_bad_files_are_refused(tmp_path, text, message):
    path = tmp_path / "predictions.json"
    path.write_text(text)
    with pytest.raises(InputError, match=rf"predictions\.json.*{message}"):
        read_predictions(path, IDS)
