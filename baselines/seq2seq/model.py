"""Load a pretrained model, and turn the corpus's rows into its tokens."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from codecorpora.baselines.seq2seq.batches import Batch, Example
from codecorpora.baselines.seq2seq.recipes import Recipe
from codecorpora.baselines.seq2seq.shortlist import target_tokens
from codecorpora.baselines.seq2seq.slots import Slots
from codecorpora.corpus import Row
from codecorpora.errors import InputError
from codecorpora.render import render_conala


def load_pretrained(name: str, recipe: Recipe) -> tuple[Any, Any]:
    """The model, set up for the recipe, and its tokenizer."""
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        config = transformers.AutoConfig.from_pretrained(name)
        if not recipe.inner_dropout:
            config.update({"attention_dropout": 0.0, "activation_dropout": 0.0})
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name, config=config, dtype=torch.float32
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"--model {name} is no sequence-to-sequence model here: {cause}"
        ) from error
    model.generation_config.update(max_length=recipe.target_tokens, **recipe.generation)
    if recipe.shortlist:
        for part in (model, model.get_encoder(), model.get_decoder()):
            part.get_input_embeddings().requires_grad_(False)
        model.get_output_embeddings().requires_grad_(False)
    return model, tokenizer


def note_training(model: Any, recipe: Recipe, learnt: Batch) -> None:
    """The config records how the model learnt, which prediction must follow."""
    model.config.intent_slots = recipe.slots
    model.config.snippet_tokens = target_tokens(learnt).tolist() if recipe.shortlist else None


def slots_of(row: Row, recipe: Recipe) -> Slots:
    return Slots.find(row["intent"]) if recipe.slots else Slots(row["intent"], {})


def encode(tokenizer: Any, rows: Sequence[Row], inputs: str, recipe: Recipe) -> list[Example]:
    if not rows:
        return []
    sources, targets = [], []
    for row in rows:
        slots = slots_of(row, recipe)
        sources.append(render_conala(row | {"intent": slots.intent}, inputs))
        targets.append(slots.hide(row["snippet"]))
    # A `</s>` or `<mask>` in a post is text, not a control token.
    options = {"truncation": True, "split_special_tokens": True}
    source_ids = tokenizer(sources, max_length=recipe.source_tokens, **options).input_ids
    target_ids = tokenizer(
        text_target=targets, max_length=recipe.target_tokens, **options
    ).input_ids
    return list(map(Example, source_ids, target_ids, strict=True))
