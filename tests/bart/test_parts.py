import dataclasses
import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForSeq2SeqLM, T5Config

from codecorpora.baselines.seq2seq.ablations import resplit
from codecorpora.baselines.seq2seq.batches import Example, cut_epoch, encoder_inputs, padded, passes
from codecorpora.baselines.seq2seq.beams import search
from codecorpora.baselines.seq2seq.consensus import choose
from codecorpora.baselines.seq2seq.model import encode, load_pretrained
from codecorpora.baselines.seq2seq.objective import make_task
from codecorpora.baselines.seq2seq.recipes import RECIPES
from codecorpora.baselines.seq2seq.shortlist import narrowed
from codecorpora.baselines.seq2seq.slots import Slots

PAPER = RECIPES["paper"]
CPU = torch.device("cpu")


@pytest.fixture
def loaded(tiny_bart, pairs):
    model, tokenizer = load_pretrained(str(tiny_bart), PAPER)
    rows = [{"intent": intent, "snippet": snippet} for intent, snippet in pairs]
    return model.eval(), encode(tokenizer, rows, "intent", PAPER)


@pytest.mark.parametrize(
    ("intent", "snippet", "hidden"),
    [
        ("sort `xs` by 'age'", "xs.sort(key=get('age'))", "slot0.sort(key=get('slot1'))"),
        ("split `s` at ','", "s.split(',', 1)", "slot0.split('slot1', 1)"),
        ("join with `' '`", "' '.join(x)", "'slot0'.join(x)"),
        ("real `path` as a `list`", "list(os.path.real(path))", "list(os.path.real(slot0))"),
        ("`a` and `a + b`", "f(a + b, a, ab)", "f(slot1, slot0, ab)"),
        ("last `n` lines", r"s.split('\n')[n]", r"s.split('\n')[slot0]"),
        ("a user's and a dog's name", "'s and a dog'", "'s and a dog'"),
        ("copy slot0 to `b`", "b = slot0", "slot1 = slot0"),
    ],
)
def test_slots(intent, snippet, hidden):
    slots = Slots.find(intent)
    assert slots.hide(snippet) == hidden
    assert slots.fill(hidden) == snippet
    assert not slots.has_stray_label(snippet)
    assert slots.has_stray_label(slots.fill("slot7"))


@given(*[st.text("ab1 `'\",.(\\", max_size=20)] * 2)
def test_slots_lose_nothing_but_spaces(intent, snippet):
    slots = Slots.find(intent)
    assert slots.fill(slots.hide(snippet)).replace(" ", "") == snippet.replace(" ", "")


def test_control_tokens_in_text_stay_text(loaded):
    model, examples = loaded
    assert examples[4].source.count(model.config.eos_token_id) == 1
    assert examples[4].target.count(model.config.eos_token_id) == 1


def test_grouping_keeps_every_example_and_saves_padding():
    rng = random.Random(0)
    examples = [Example([n] * rng.randint(5, 200), [n] * rng.randint(5, 60)) for n in range(1000)]
    padding = {}
    for by_length in (False, True):
        batches = cut_epoch(examples, 16, rng, by_length=by_length)
        parts = [*passes(batch, 2048) for batch in batches]
        assert sorted(example.source[0] for part in parts for example in part) == list(range(1000))
        padding[by_length] = sum(
            len(part[0].source) - len(e.source) for part in parts for e in part
        )
    assert padding[True] < padding[False] / 2


def test_passes_add_up_to_the_models_own_loss(loaded, monkeypatch):
    model, examples = loaded
    monkeypatch.setattr("codecorpora.baselines.seq2seq.objective.PASS_TOKENS", {"cpu": 20})
    parts = list(make_task(model, examples, [], PAPER, 0).losses(examples))
    labels = padded([example.target for example in examples], -100, CPU)
    assert len(parts) > 1
    whole = model(**encoder_inputs(examples, 1, CPU), labels=labels).loss
    torch.testing.assert_close(sum(parts), whole)


def test_a_narrowed_model_gives_the_chosen_columns(loaded):
    model, examples = loaded
    model.final_logits_bias.normal_()
    inputs, tokens = encoder_inputs(examples, 1, CPU), torch.tensor([2, 40, 41])
    with narrowed(model, tokens):
        narrow = model(**inputs).logits
    torch.testing.assert_close(narrow, model(**inputs).logits[..., tokens])


def test_search_scores_are_the_models_own_in_any_batch(loaded, memorised):
    _, examples = loaded
    model, _ = load_pretrained(str(memorised / "model"), PAPER)
    with torch.no_grad():
        found = search(model, encoder_inputs(examples, 1, CPU), 3, 20)
        assert len({max(len(h.tokens) for h in row) for row in found}) > 1
        for example, row in zip(examples, found, strict=True):
            alone = encoder_inputs([example], 1, CPU)
            assert [h.tokens for h in search(model, alone, 3, 20)[0]] == [h.tokens for h in row]
            for hypothesis in row:
                logits = model(**alone, decoder_input_ids=torch.tensor([hypothesis.tokens])).logits
                wanted = torch.tensor([*hypothesis.tokens[2:], model.config.eos_token_id])
                loss = torch.nn.functional.cross_entropy(logits[0, 1:], wanted)
                assert hypothesis.score == pytest.approx(-loss.item(), abs=1e-4)


def test_the_loss_and_the_search_also_fit_t5(loaded):
    _, examples = loaded
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 32, "num_layers": 2, "num_heads": 2}
    tokens = {"pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
    torch.manual_seed(0)
    model = AutoModelForSeq2SeqLM.from_config(T5Config(vocab_size=400, **sizes, **tokens)).eval()
    shortlisted = dataclasses.replace(RECIPES["default"], label_smoothing=0.0)
    with torch.no_grad():
        hypothesis = search(model, encoder_inputs(examples, 1, CPU), 3, 6)[0][-1]
        written = [Example(examples[0].source, [*hypothesis.tokens[1:], 2])]
        [full], [short] = (
            make_task(model, written, [], recipe, 0).losses(written)
            for recipe in (PAPER, shortlisted)
        )
    assert full.item() == pytest.approx(-hypothesis.score, abs=1e-4)
    # Fewer rivals can only lower the loss.
    assert 0 < short < full


def test_each_row_keeps_to_its_own_shortlist(loaded):
    model, examples = loaded
    allowed = [{0, 2, *range(first, first + 9)} for first in (30, 60)]
    with torch.no_grad():
        found = search(model, encoder_inputs(examples[:2], 1, CPU), 3, 5, allowed)
    for own, row in zip(allowed, found, strict=True):
        assert {0, 2} < {*hypothesis.tokens for hypothesis in row} <= own


def test_consensus_takes_the_usable_beam_that_most_agree_with():
    beams = ["zip(q, r, s)", "f(a, b, d)", "f(a, b, c)", "f(e, b, c)"]
    assert choose(beams, [-0.19, -0.2, -0.2, -0.2], [True] * 4) == "f(a, b, c)"
    assert choose(beams, [-0.2] * 4, [True, False, False, False]) == "zip(q, r, s)"
    assert choose(beams, [-0.2] * 4, [False] * 4) == "f(a, b, c)"


def test_each_seed_holds_out_other_whole_questions():
    rows = [{"question_id": n // 2} for n in range(200)]
    splits = {"train": rows[:180], "validation": rows[180:], "test": [{"question_id": -1}]}
    first, second = resplit(splits, 0), resplit(splits, 1)
    assert first["validation"] != second["validation"]
    assert [len(first[name]) for name in splits] == [180, 20, 1]
    assert not any(row in first["train"] for row in first["validation"])
