"""The model, for short texts that are not worth keeping."""

from collections.abc import Sequence

import numpy as np

from sitemine.meaning.encoder import encode
from sitemine.meaning.files import DEFAULT_MODEL, chosen_model, folder_of
from sitemine_analysis.text.detection import primary


class UnstoredMeaning:
    """A `Meaning` that needs no database. The model is fetched when a text needs it."""

    def __init__(self) -> None:
        self._model = chosen_model() or ""
        self.used: str | None = None
        """The model's name, once it has given a vector."""

    def reads(self, language: str) -> bool:
        """The default model knows only English. A user who names another knows what it reads."""
        knows = self._model != DEFAULT_MODEL or primary(language) == "en"
        return bool(self._model and knows and folder_of(self._model))

    def encode(self, texts: Sequence[str], urls: Sequence[str] = ()) -> np.ndarray:
        self.used = self._model
        rows = self._vectors(texts, urls).astype(np.float32)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9)
        return rows

    def _vectors(self, texts: Sequence[str], urls: Sequence[str]) -> np.ndarray:
        return encode(self._model, texts)
