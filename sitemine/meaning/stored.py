"""Encode each text once, and keep its vector in the database."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from hashlib import blake2b
from pathlib import Path

import numpy as np

from sitemine.meaning.encoder import encode
from sitemine.meaning.files import weights_in
from sitemine.meaning.unstored import UnstoredMeaning
from sitemine.snapshot.saving import try_saving
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages.snapshot import load_fetches
from sitemine.store.rows import chunks
from sitemine.store.search.vectors import Vector, load_vectors, save_vectors
from sitemine_analysis.progress import tracked
from sitemine_analysis.shards import one_by_one

_TEXTS_AT_ONCE = 64
"""A killed command loses no more than these."""


class StoredMeaning(UnstoredMeaning):
    """The `Meaning` of pages in these snapshots."""

    def __init__(self, database: Database, crawls: Sequence[Crawl]) -> None:
        super().__init__()
        self._database, self._crawls = database, crawls

    def _vectors(self, texts: Sequence[str], urls: Sequence[str]) -> np.ndarray:
        if not urls:
            return super()._vectors(texts, urls)
        hashes = [blake2b(text.encode(), digest_size=16, key=self._key).digest() for text in texts]
        owners = dict(zip(hashes, map(self._documents.__getitem__, urls), strict=True))
        with self._database.read() as connection:
            known = load_vectors(connection, owners)
        # A vector is deleted with its document, so it moves to the latest that has its text.
        older = (vector for key, vector in known.items() if vector.document_id < owners[key])
        self._save([vector._replace(document_id=owners[vector.hash]) for vector in older])
        new = {key: text for key, text in zip(hashes, texts, strict=True) if key not in known}
        for vector in tracked("encoding texts", self._encoded(new, owners), len(new)):
            known[vector.hash] = vector
        data = b"".join(known[key].data for key in hashes)
        return np.frombuffer(data, np.int8).reshape(len(texts), -1)

    def _encoded(self, texts: Mapping[bytes, str], owners: Mapping[bytes, int]) -> Iterator[Vector]:
        batches = list(chunks(texts, _TEXTS_AT_ONCE))
        calls = ((self._model, [texts[key] for key in keys]) for keys in batches)
        for keys, rows in zip(batches, one_by_one(encode, calls), strict=True):
            found = [Vector(k, owners[k], row.tobytes()) for k, row in zip(keys, rows, strict=True)]
            self._save(found)
            yield from found

    def _save(self, vectors: Sequence[Vector]) -> None:
        if vectors:
            try_saving(self._database, partial(save_vectors, rows=vectors))

    @cached_property
    def _key(self) -> bytes:
        """It tells the models apart, and a folder's model from one that has replaced it."""
        weights = weights_in(Path(self._model))
        version = weights and (weights.stat().st_size, weights.stat().st_mtime_ns)
        return blake2b(f"{self._model} {version}".encode()).digest()

    @cached_property
    def _documents(self) -> dict[str, int]:
        with self._database.read() as connection:
            fetches = (
                fetch for crawl in self._crawls for fetch in load_fetches(connection, crawl.id)
            )
            return {fetch.url: fetch.document_id for fetch in fetches if fetch.document_id}
