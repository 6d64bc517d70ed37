import pytest

from driftglass.core.errors import InvalidInput, SetupError
from driftglass.core.profiles import load_profiles
from driftglass.core.settings import Settings


def test_the_production_profile_is_llama_in_8_bits():
    profile = load_profiles()["llama-8b"]
    assert (profile.model, profile.precision) == ("meta-llama/Llama-3.1-8B-Instruct", "int8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_profiles_file_changes_some_keys_and_adds_profiles(tmp_path, encoding):
    path = tmp_path / "profiles.toml"
    path.write_text('[llama-8b]\r\nprecision = "nf4"\r\n[mine]\r\nmodel = "a/b"\r\n', encoding)
    profiles = load_profiles(path)
    assert (profiles["llama-8b"].precision, profiles["llama-8b"].max_batch) == ("nf4", 64)
    assert profiles["mine"].model == "a/b"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[smol-135m]\nprecison = "fp32"', "precison"),
        ('[smol-135m]\nprecision = "fp16"', "precision"),
        ("[smol-135m]\nkv_tokens = 100", "context_tokens <= kv_tokens"),
        ("[mine]\nmax_batch = 2", "model"),
        ('model = "a/b"', "one .table. per profile"),
        ("[smol-135m", "profiles.toml"),
    ],
)
def test_a_bad_profiles_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "profiles.toml").write_text(text)
    with pytest.raises(SetupError, match=cause):
        load_profiles(tmp_path / "profiles.toml")


def test_flags_win_over_the_environment_and_reach_child_processes(monkeypatch, tmp_path):
    monkeypatch.setenv("DRIFTGLASS_PROFILE", "qwen-4b")
    monkeypatch.setenv("DRIFTGLASS_SESSION_TTL_SECONDS", "60")
    settings = Settings.load(profile="smol-135m", data_dir=tmp_path, redis_url=None)
    assert (settings.profile, settings.session_ttl_seconds) == ("smol-135m", 60)
    for name, value in settings.to_env().items():
        monkeypatch.setenv(name, value)
    assert Settings.load() == settings


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("SESSION_TTL_SECONDS", "a week", "session_ttl_seconds"),
        ("GUARD_FLOOR", "on", "guard_floor"),
        ("WEBHOOK_URL", "http://127.0.0.1/alerts", "needs DRIFTGLASS_WEBHOOK_SECRET"),
        ("NOTICES", "threat, gossip", "gossip, which has no text"),
        ("NOTICES_FILE", "missing.toml", "Cannot read missing.toml"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, cause):
    monkeypatch.setenv(f"DRIFTGLASS_{name}", value)
    with pytest.raises(SetupError, match=cause):
        Settings.load().load_policy()


def test_an_unknown_profile_lists_the_known_ones():
    with pytest.raises(InvalidInput, match="smol-360m"):
        Settings(profile="smol").load_profile()
