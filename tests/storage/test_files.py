from hashlib import sha256
from pathlib import Path
from urllib.parse import parse_qs

import httpx
import pytest
from fsspec.config import conf
from moto.server import ThreadedMotoServer

from driftglass.core.errors import NotFound, SetupError, StorageFull
from driftglass.storage.artifacts import JOB, Artifacts
from driftglass.storage.files import Storage


def scoped_to_prefix(app):
    """As under a policy that allows only the keys below cluster/, and listings of those."""

    def guarded(environ, respond):
        query = parse_qs(environ["QUERY_STRING"], keep_blank_values=True)
        named = environ["PATH_INFO"].removeprefix("/driftglass").lstrip("/")
        if (named or query.get("prefix", [""])[0]).startswith("cluster") or "delete" in query:
            return app(environ, respond)
        respond("403 Forbidden", [])
        return [b"<Error><Code>AccessDenied</Code></Error>"]

    return guarded


@pytest.fixture
def bucket(monkeypatch):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = "http://{}:{}".format(*server.get_host_and_port())
    httpx.put(f"{url}/driftglass", trust_env=False).raise_for_status()
    server._server.app = scoped_to_prefix(server._server.app)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    options = {"endpoint_url": url, "key": "test", "secret": "test"}
    monkeypatch.setitem(conf, "s3", options | {"client_kwargs": {"region_name": "us-east-1"}})
    yield "s3://driftglass/cluster"
    server.stop()


def test_an_artifact_is_named_by_its_bytes_and_checked_when_read(tmp_path):
    artifacts = Artifacts(Storage(tmp_path))
    id = artifacts.put(b"abc").id
    assert (id, artifacts.get(id)) == (sha256(b"abc").hexdigest(), b"abc")
    (tmp_path / "artifacts" / id).write_bytes(b"abd")
    with pytest.raises(SetupError, match="damaged"):
        artifacts.get(id)
    with pytest.raises(NotFound):
        artifacts.get(f"../artifacts/{id}")


@pytest.mark.slow
def test_a_bundle_built_into_s3_is_active_for_another_process(
    bucket, open_lab, monkeypatch, tmp_path
):
    monkeypatch.setenv("DRIFTGLASS_STORAGE_URL", bucket)
    lab = open_lab()
    trait = lab.add_trait(Path(__file__).parents[1] / "support/verbosity.yaml")
    spec = {"kind": "bundle", "traits": [trait], "safety": False, "activate": True}
    bundle = lab.run(spec).result["bundle"]
    assert open_lab(data="other").score([{"role": "user", "content": "Hi."}]).bundle == bundle
    folders = ["active", "artifacts", "bundles", "capacities", "holds", "owners"]
    assert Storage(bucket).names("") == folders
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It stands in for a full disk.")
def test_a_full_disk_fails_one_write_clearly_and_leaves_the_old_file(tmp_path, monkeypatch):
    storage = Storage(tmp_path)
    storage.write("file", b"old")
    monkeypatch.setattr("secrets.token_hex", lambda _: "draft")
    (tmp_path / ".draft").symlink_to("/dev/full")
    with pytest.raises(StorageFull, match="is full"):
        storage.write("file", b"new")
    assert (storage.names(""), storage.read("file")) == (["file"], b"old")


def test_the_same_bytes_belong_to_each_who_stored_them(tmp_path):
    def sees(reader):
        return id in Artifacts(Storage(tmp_path), readers=[reader])

    id = Artifacts(Storage(tmp_path)).put(b"abc").id
    assert [sees(""), sees("a")] == [True, False]
    Artifacts(Storage(tmp_path), "a").put(b"abc")
    assert [sees(""), sees("a"), sees("b")] == [True, True, False]


def test_a_file_goes_with_its_last_hold_and_one_that_never_had_a_hold_stays(tmp_path):
    storage = Storage(tmp_path)
    mine, theirs = (Artifacts(storage, owner, [owner]) for owner in "ab")
    old = mine.put(b"old").id
    storage.remove("holds")
    new = mine.upload(b"new", 100).id
    theirs.upload(b"new", -5)
    for id in (old, new):
        for job in "12":
            mine.hold(id, JOB + job)
        mine.end_uploads(id)
    mine.release(JOB + "1")
    assert (new in mine, mine.jobs_holding(new)) == (True, ["2"])
    mine.release(JOB + "2")
    assert (old in mine, new in mine, theirs.get(new)) == (True, False, b"new")
    (expired,) = mine.expired_uploads()
    mine.release(expired)
    assert storage.names("artifacts") == storage.names("holds") == [old]


def test_the_data_folder_is_closed_to_others_but_a_shared_folder_is_not(tmp_path):
    def open_to_others(folder):
        return {p.name for p in (folder, *folder.rglob("*")) if p.stat().st_mode & 0o077}

    Storage(tmp_path / "new").write("keys/a.json", b"")
    assert not open_to_others(tmp_path / "new")
    for path in ("old/keys", "shared/keys", "shared/photos"):
        for folder in (path.partition("/")[0], path):
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder).chmod(0o755)
    for name, left in {"old": set(), "shared": {"shared", "photos"}}.items():
        Storage(tmp_path / name)
        assert open_to_others(tmp_path / name) == left
