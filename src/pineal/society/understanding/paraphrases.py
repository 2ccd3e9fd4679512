"""Compares phrases by their meaning, with a sentence model in ONNX. It needs the extra `paraphrase`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pineal.contract.extras import require

DEFAULT = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 64


def _files(source: str) -> tuple[Path, Path]:
    folder = Path(source)
    if not folder.is_dir():
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(source, "tokenizer.json")), Path(hf_hub_download(source, "onnx/model.onnx"))
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise OSError(f"the model {source!r} is no folder, and the model hub did not give it: {cause}") from error
    weights = next((path for name in ("onnx/model.onnx", "model.onnx") if (path := folder / name).is_file()), None)
    if weights is None or not (folder / "tokenizer.json").is_file():
        raise FileNotFoundError(f"the folder {source} must have tokenizer.json, and model.onnx or onnx/model.onnx")
    return folder / "tokenizer.json", weights


class Encoder:
    def __init__(self, source: str | os.PathLike[str]) -> None:
        for module in ("huggingface_hub", "onnxruntime", "tokenizers"):
            require(module, module, "paraphrase", "a sentence model")
        import onnxruntime  # By statement too, for PyInstaller to see.
        from tokenizers import Tokenizer

        self._source = os.fspath(source)
        vocabulary, weights = _files(self._source)
        self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The game has a use for the other cores.
        self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self._source,)

    def _encode(self, phrase: str) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode(phrase)
        ids = np.array([encoded.ids[: min(sum(encoded.attention_mask), _MOST_TOKENS)]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {each.name: given[each.name] for each in self._session.get_inputs()})[0]
        mean: NDArray[np.float32] = states[0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    def vectors(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        """A row of unit length for each, so that a product is a cosine."""
        return np.array([self._encode(phrase) for phrase in phrases])
