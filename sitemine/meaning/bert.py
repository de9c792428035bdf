"""BERT in NumPy, after Devlin and others, for the many models that have no ONNX file."""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from sitemine.meaning.files import CONFIG


class Bert:
    def __init__(self, weights: Path) -> None:
        self._config = config = json.loads(weights.with_name(CONFIG).read_bytes())
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise ValueError("a model that is no plain BERT needs an ONNX file")
        self._weights = {
            name.removeprefix("bert."): values.astype(np.float32, copy=False)
            for name, values in load_file(weights).items()
        }

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        rows = self._weights["embeddings.word_embeddings.weight"][tokens]
        rows += self._weights["embeddings.position_embeddings.weight"][: len(tokens)]
        rows += self._weights["embeddings.token_type_embeddings.weight"][0]
        rows = self._normalised(rows, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attention(rows, f"{layer}.attention.self")
            rows = self._added(rows, attended, f"{layer}.attention.output")
            inner = self._dense(rows, f"{layer}.intermediate.dense")
            rows = self._added(rows, _gelu(inner), f"{layer}.output")
        return rows

    def _attention(self, rows: np.ndarray, name: str) -> np.ndarray:
        by_head = (len(rows), self._config["num_attention_heads"], -1)
        queries, keys, values = (
            self._dense(rows, f"{name}.{part}").reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        shares = softmax(queries @ keys.swapaxes(1, 2) / keys.shape[2] ** 0.5, axis=2)
        return np.asarray((shares @ values).swapaxes(0, 1).reshape(rows.shape))

    def _added(self, rows: np.ndarray, found: np.ndarray, name: str) -> np.ndarray:
        return self._normalised(rows + self._dense(found, f"{name}.dense"), name)

    def _dense(self, rows: np.ndarray, name: str) -> np.ndarray:
        return np.asarray(rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"])

    def _normalised(self, rows: np.ndarray, name: str) -> np.ndarray:
        spread = np.sqrt(rows.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        scaled = (rows - rows.mean(axis=1, keepdims=True)) / spread
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(scaled * weight + bias)


def _gelu(values: np.ndarray) -> np.ndarray:
    """Hendrycks and Gimpel's approximation, which is several times quicker than the exact form."""
    return np.asarray(values * (1 + np.tanh(0.7978846 * values * (1 + 0.044715 * values**2))) / 2)
