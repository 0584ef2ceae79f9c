import pytest

from codecorpora.builders.conala.bodies import question_columns
from codecorpora.builders.conala.question import Question
from codecorpora.errors import InputError
from codecorpora.render import CONALA_INPUTS, render_conala

POST = "<p>Try<code>f</code>or <code>g</code>:</p><pre>  x = 1\n</pre><p>Why?</p>\n"
ROW = question_columns([Question(1, POST)])["questions"].to_pylist()[0] | {"intent": "do it"}


def test_every_setting():
    assert {inputs: render_conala(ROW, inputs) for inputs in CONALA_INPUTS} == {
        "intent": "do it",
        "body": "do it\nTryfor g:\n  x = 1\nWhy?",
        "body-without-text": "do it\nf\ng\n  x = 1",
        "body-without-code": "do it\nTry or :\nWhy?",
        "body-without-blocks": "do it\nTryfor g:\nWhy?",
        "body-without-inline": "do it\nTry or :\n  x = 1\nWhy?",
    }


@pytest.mark.parametrize("inputs", CONALA_INPUTS)
def test_without_a_body_the_intent_stands_alone(inputs):
    assert render_conala(ROW | {"body": None, "spans": None}, inputs) == "do it"


def test_an_unknown_setting_lists_the_known():
    with pytest.raises(InputError, match="body-without-code"):
        render_conala(ROW, "no-code")
