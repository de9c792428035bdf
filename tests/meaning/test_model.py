"""The model's files, and the vectors that are kept."""

import json
import shutil

import pytest

import sitemine
from sitemine.meaning import stored
from sitemine.meaning.files import DEFAULT_MODEL
from tests.support import clinic
from tests.support.server import Reply


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the model."""
    texts, encode = [], stored.encode

    def noting(model, own):
        texts.extend(own)
        return encode(model, own)

    monkeypatch.setattr(stored, "encode", noting)
    return texts


def test_a_recrawl_pays_only_for_what_changed_and_pruning_drops_the_rest(work, encoded):
    pages = clinic.pages()
    work.store(pages)
    sitemine.open(work.db).similar("/parking")
    assert len(encoded) == len(pages)
    encoded.clear()
    edits = {
        "/podiatry": pages["/podiatry"].replace("bunions", "corns"),
        "/parking": pages["/parking"].replace("<h1>", "<h1 class=new>"),
    }
    work.store(pages | edits)
    sitemine.open(work.db).similar("/parking")
    assert ["corns" in text for text in encoded] == [True]
    work.sitemine("prune", "--keep", 1)
    assert len(work.column("SELECT hash FROM vectors")) == len(pages)


def test_encoding_resumes_where_it_was_stopped(work, encoded, monkeypatch):
    work.store(clinic.pages())
    encode = stored.encode

    def stopping(model, texts):
        if encoded:
            raise KeyboardInterrupt
        return encode(model, texts)

    with monkeypatch.context() as patch:
        patch.setattr(stored, "_TEXTS_AT_ONCE", 3)
        patch.setattr(stored, "encode", stopping)
        with pytest.raises(KeyboardInterrupt):
            sitemine.open(work.db).similar("/parking")
    sitemine.open(work.db).similar("/parking")
    assert len(encoded) == len(set(encoded)) == len(clinic.pages())


def test_a_folder_serves_as_the_model_and_a_result_records_it(work, default_model):
    folder = shutil.copytree(default_model, work.folder / "model")
    work.store(clinic.pages())
    assert work.json("clusters", env={"SITEMINE_MODEL": "model"})["model"] == str(folder.resolve())
    [saved] = work.column("SELECT parameters FROM analyses WHERE kind = 'clusters'")
    assert json.loads(saved)["model"] == str(folder.resolve())

    (folder / "onnx" / "model_quantized.onnx").write_text("cut short")
    done = work.sitemine("clusters", env={"SITEMINE_MODEL": "model"}, status=1)
    assert "Cannot load the model" in done.stderr


@pytest.fixture
def hub(work, serve):
    """An empty cache, and a stand-in for the hub that has no model."""
    server = serve()
    work.store(clinic.pages())
    return server, {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(work.folder / "cache")}


def test_with_no_network_every_command_goes_by_words_and_says_so(work, hub):
    server, env = hub
    server.stop()
    for command in (["search", "bill"], ["report"], ["clusters"], ["similar", "/parking"]):
        done = work.sitemine(*command, env=env | {"SITEMINE_MODEL": None})
        assert done.stderr.count("by words alone") == 1


def test_a_download_is_announced_and_happens_once(work, hub, default_model):
    server, env = hub
    revision, names = default_model.name, ("onnx/model_quantized.onnx", "tokenizer.json")
    about = {"id": DEFAULT_MODEL, "siblings": [{"rfilename": name} for name in names]}
    server.routes[f"/api/models/{DEFAULT_MODEL}/revision/{revision}"] = json.dumps(about)
    for number, name in enumerate(names):
        headers = {"ETag": f'"{number}"', "X-Repo-Commit": revision}
        reply = Reply((default_model / name).read_bytes(), headers=headers)
        server.routes[f"/{DEFAULT_MODEL}/resolve/{revision}/{name}"] = reply
    env |= {"SITEMINE_MODEL": None}
    first = work.sitemine("search", "my feet hurt", env=env)
    assert f"Downloading the model {DEFAULT_MODEL} from {server.url}" in first.stderr
    server.stop()
    again = work.sitemine("search", "my feet hurt", env=env)
    assert (again.stdout, again.stderr) == (first.stdout, "")


@pytest.mark.parametrize("name", ["someone/misspelt", "./no/such/folder"])
def test_a_model_that_is_not_there_is_an_error(work, hub, name):
    done = work.sitemine("search", "bill", env=hub[1] | {"SITEMINE_MODEL": name}, status=2)
    assert "Set SITEMINE_MODEL" in done.stderr
