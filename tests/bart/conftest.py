import json

import pytest

from codecorpora.baselines import bart
from codecorpora.cli import main
from codecorpora.command import run_command

PAIRS = [
    ("sort list `xs`", "xs.sort()"),
    ("reverse list `items`", "items[::-1]"),
    ("join `words` with ', '", "', '.join(words)"),
    ("get the current time", "datetime.now().time().strftime('%H:%M')"),
    ("strip the tag </s> from `page`", "page.strip('</s>')"),
    ("make a grid of zeros", "[0, 0, 0, 0]"),
]


@pytest.fixture(scope="session")
def pairs():
    return PAIRS


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Each pair under eight training questions, two mined ones and one test question."""
    folder = tmp_path_factory.mktemp("pairs")
    options, ids = [], iter(range(1, 1000))
    for name, copies in (("train", 8), ("mined", 2), ("test", 1)):
        rows = [{"question_id": next(ids), "intent": i, "snippet": s} for i, s in PAIRS * copies]
        (folder / name).write_text(json.dumps(rows))
        options += [f"--{name}", str(folder / name)]
    body = "<p>Is it <code>f</code>?</p><pre>f(x)</pre>"
    questions = [{"question_id": number, "body": body} for number in range(1, next(ids))]
    (folder / "questions.json").write_text(json.dumps(questions))
    options += ["--questions", str(folder / "questions.json"), "--workers", "1"]
    main(["build", "conala", *options, "--out", str(folder / "conala_bodies")])
    return folder / "conala_bodies"


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """A folder with a random BART, its tokenizer, and bart-base's ban on repeated trigrams."""
    import torch
    from transformers import BartConfig, BartForConditionalGeneration, BartTokenizer

    folder = tmp_path_factory.mktemp("tiny-bart")
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    blank = BartTokenizer(vocab={token: n for n, token in enumerate(specials)}, merges=[])
    texts = [*pair for pair in PAIRS] + ["slot0 slot1", "slot0"]
    tokenizer = blank.train_new_from_iterator(texts, vocab_size=400, show_progress=False)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = BartConfig(
        vocab_size=len(tokenizer),
        d_model=48,
        init_std=0.1,
        max_position_embeddings=512,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()},
    )
    torch.manual_seed(0)
    model = BartForConditionalGeneration(config)
    model.generation_config.update(no_repeat_ngram_size=3, forced_bos_token_id=0)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def memorise():
    return ["--epochs", "40", "--batch-size", "12", "--learning-rate", "1e-2"]


@pytest.fixture(scope="session")
def options(corpus, tiny_bart):
    return [
        "--data",
        str(corpus),
        "--model",
        str(tiny_bart),
        "--device",
        "cpu",
        "--precision",
        "fp32",
    ]


@pytest.fixture(scope="session")
def run_bart(options):
    def run_bart(*more):
        argv = [*options, *map(str, more)]
        run_command(bart.add_arguments, bart.run, description=None, argv=argv)

    return run_bart


@pytest.fixture(scope="session")
def memorised(run_bart, memorise, tmp_path_factory):
    out = tmp_path_factory.mktemp("memorised")
    run_bart(*memorise, "--out", out)
    return out
