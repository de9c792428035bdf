"""Find a model's files: in a folder, in Hugging Face's cache, or else by downloading them."""

import os
from functools import cache
from pathlib import Path

from sitemine.errors import UsageError
from sitemine.output.terminal import say

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
CONFIG = "config.json"

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx", "model.safetensors")
"""The quickest first."""
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_SECONDS_TO_ANSWER = 10
_NOT_THERE = (401, 403, 404)
_CHOICES = "Set SITEMINE_MODEL to a model's name on Hugging Face, to a folder, or to none."


def chosen_model() -> str | None:
    """The name or the folder in SITEMINE_MODEL. None stands for words alone."""
    name = os.environ.get("SITEMINE_MODEL", "").strip() or DEFAULT_MODEL
    if name.lower() == "none":
        return None
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)


@cache
def folder_of(model: str) -> Path | None:
    """None if it cannot be downloaded just now."""
    folder = Path(model) if Path(model).is_dir() else _from_hub(model)
    if folder and not (weights_in(folder) and (folder / TOKENIZER).is_file()):
        raise UsageError(
            f"{model} is no sentence-embedding model: it needs {TOKENIZER}, and one of "
            f"{', '.join(_WEIGHTS)}. {_CHOICES}"
        )
    return folder


def _from_hub(model: str) -> Path | None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    import huggingface_hub as hub  # Slow to import.
    from huggingface_hub.errors import HFValidationError

    revision = _DEFAULT_REVISION if model == DEFAULT_MODEL else None
    try:
        cached = hub.try_to_load_from_cache(model, TOKENIZER, revision=revision)
        if isinstance(cached, str) and weights_in(Path(cached).parent):
            return Path(cached).parent
        files = hub.model_info(model, revision=revision, timeout=_SECONDS_TO_ANSWER).siblings
        offered = {file.rfilename for file in files or ()}
        weights = [name for name in _WEIGHTS if name in offered][:1]
        say(
            f"Downloading the model {model} from {hub.constants.ENDPOINT}, once. It lets sitemine "
            "compare meaning, and runs on this machine."
        )
        # The tokenizer comes last, so that it shows the download to be whole.
        for name in (*offered.intersection((CONFIG, POOLING)), *weights):
            hub.hf_hub_download(model, name, revision=revision)
        return Path(hub.hf_hub_download(model, TOKENIZER, revision=revision)).parent
    except HFValidationError:
        raise UsageError(f"{model} is neither a folder nor a model's name. {_CHOICES}") from None
    # The errors of the hub's HTTP library have no narrower class in common.
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in _NOT_THERE and model != DEFAULT_MODEL:
            raise UsageError(f"There is no folder or public model {model}. {_CHOICES}") from None
        say(
            f"The model {model} could not be downloaded ({status or type(error).__name__}), so "
            "this goes by words alone. SITEMINE_MODEL=none stops the attempt."
        )
        return None
