"""A trained model as a folder: its design and vocabulary in JSON, and its weights."""

from pathlib import Path

import msgspec
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from codecorpora.baselines.pointer.examples import Coder
from codecorpora.baselines.pointer.model import PlotCoder
from codecorpora.baselines.training.runs import write_json
from codecorpora.errors import InputError

# Raise it whenever tokens, features or layers change what the weights mean.
FORMAT_VERSION = 1
RECORD = "plotcoder.json"
WEIGHTS = "model.safetensors"


class _Version(msgspec.Struct):
    format_version: int


class _Record(_Version):
    coder: Coder


def save_model(model: PlotCoder, coder: Coder, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    # Copies, since on a GPU an LSTM's weights share one block, which safetensors refuses.
    weights = {name: weight.to("cpu", copy=True) for name, weight in model.state_dict().items()}
    (folder / WEIGHTS).write_bytes(save(weights))
    write_json(folder / RECORD, _Record(FORMAT_VERSION, coder))


def load_model(folder: Path) -> tuple[PlotCoder, Coder]:
    if not (folder / RECORD).is_file():
        raise InputError(f"{folder} has no {RECORD}. Name the `model` folder of a finished run.")
    try:
        text = (folder / RECORD).read_text(encoding="utf-8-sig")
        if msgspec.json.decode(text, type=_Version).format_version > FORMAT_VERSION:
            raise InputError(f"{folder} is from a later release: upgrade codecorpora to read it.")
        coder = msgspec.json.decode(text, type=_Record).coder
        model = PlotCoder(coder)
        model.load_state_dict(load_file(folder / WEIGHTS))
    except (ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).partition("\n")[0].rstrip(":. ")
        raise InputError(f"The model in {folder} is damaged ({cause}). Train it again.") from error
    return model.eval(), coder
