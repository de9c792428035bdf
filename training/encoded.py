"""The default model, with its vectors kept beside the cached crawls."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np
from sklearn.preprocessing import normalize

from sitemine.meaning.encoder import encode
from sitemine.meaning.files import DEFAULT_MODEL
from training.real_sites import CRAWLS


class CachedMeaning:
    def reads(self, language: str) -> bool:
        return language == "en"

    def encode(self, texts: Sequence[str], urls: Sequence[str] = ()) -> np.ndarray:
        CRAWLS.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(CRAWLS / "vectors.sqlite", timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, data)")
            query = "SELECT text, data FROM vectors WHERE text = ?"
            known = dict(row for text in texts for row in cache.execute(query, (text,)).fetchall())
            if new := sorted(set(texts) - known.keys()):
                found = dict(zip(new, map(bytes, encode(DEFAULT_MODEL, new)), strict=True))
                with cache:
                    cache.executemany("REPLACE INTO vectors VALUES (?, ?)", found.items())
                known |= found
        rows = [np.frombuffer(known[text], np.int8) for text in texts]
        return np.asarray(normalize(np.array(rows, np.float32)))
