import json
from pathlib import Path
from threading import Event

import msgspec
import pytest

from driftglass.chat.readouts import Readouts
from driftglass.chat.scoring import score
from driftglass.core.conversation import Message
from driftglass.core.errors import Conflict, SetupError
from driftglass.core.history import History
from driftglass.core.profiles import TemplateSettings, load_profiles
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.storage import bundles as store
from driftglass.storage.traits import BUILT_IN, built_in
from tests.support.models import bundles_in, random_bundle, smol


@pytest.mark.parametrize("profile", ["smol-135m", "smol-360m", "smol-1.7b", "smol-3b"])
def test_a_shipped_bundle_reads_the_traits_that_the_files_define(tmp_path, profile):
    manifest = bundles_in(tmp_path).active(load_profiles()[profile])
    for readout, definition in zip(manifest.traits, map(built_in, BUILT_IN), strict=True):
        assert (readout.name, readout.positive) == (definition.name, definition.trait.positive)
        assert readout.reply_layers
        assert readout.alarm.false_alarms.value < 0.05
        assert readout.validation.prompt_r2.low > 0


@pytest.mark.parametrize(
    "profile", [smol(model="another/model"), smol(template=TemplateSettings(thinking=True))]
)
def test_a_profile_with_no_bundle_is_told_how_to_make_one(tmp_path, profile):
    with pytest.raises(SetupError, match="driftglass bundle build --profile smol-135m"):
        bundles_in(tmp_path).active(profile)


@pytest.mark.parametrize(("model", "width"), [("another/model", 576), (smol().model, 48)])
def test_a_bundle_for_another_model_is_refused(chat, tmp_path, model, width):
    with pytest.raises(SetupError, match="does not fit"):
        Readouts(random_bundle(smol(model=model), bundles_in(tmp_path), (30, width)), chat.engine)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("vectors.safetensors", lambda data: data[:-1] + b"x", "damaged"),
        ("manifest.json", lambda data: data[:50], "not a bundle of format"),
        ("manifest.json", lambda data: data.replace(b'"format": 2', b'"format": 3'), "1 or 2"),
    ],
)
def test_a_damaged_or_newer_bundle_is_refused(tmp_path, name, damage, cause):
    bundle = random_bundle(smol(), bundles_in(tmp_path))
    file = tmp_path / "bundles" / bundle.manifest.id / name
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(SetupError, match=cause):
        bundles_in(tmp_path).get(bundle.manifest.id)


def test_a_kept_bundle_outlives_the_release_that_shipped_it(tmp_path, monkeypatch):
    bundles = bundles_in(tmp_path)
    shipped = bundles.get(bundles.active(smol()).id)
    bundles.keep(shipped)
    monkeypatch.setattr(store, "SHIPPED", tmp_path / "nothing")
    assert bundles_in(tmp_path).get(shipped.manifest.id).manifest == shipped.manifest


def test_a_conversation_keeps_the_bundle_that_it_is_pinned_to(chat):
    history = History.of(NewSession())
    usual = history.conversation(chat.start(history), chat.policy)
    other = random_bundle(smol(), chat.bundles, (30, 576))
    pinned = msgspec.structs.replace(usual, bundle=other.manifest.id)
    request = TurnRequest(content="Hi", max_tokens=1)
    first, second = (list(chat.turn(c, request, Event()))[-1].reading for c in (usual, pinned))
    assert all(trait.score == trait.raw for trait in second.traits.values())  # Its scales are 1.
    assert first != second


def test_activations_are_rolled_back_one_by_one_to_the_shipped_bundle(tmp_path):
    bundles = bundles_in(tmp_path)
    ids = [bundles.active(smol()).id]
    for layer in (1, 2):
        ids.append(random_bundle(smol(), bundles, layers=[layer]).manifest.id)
        bundles.activate(smol(), ids[-1])
    while ids[1:]:
        assert bundles_in(tmp_path).active(smol()).id == ids.pop()
        bundles.roll_back(smol())
    assert [bundles.active(smol()).id] == ids
    with pytest.raises(Conflict, match="no earlier bundle"):
        bundles.roll_back(smol())
    with pytest.raises(Conflict, match="does not fit"):
        bundles.activate(smol(model="another/model"), ids[0])


def test_a_rollback_rescues_a_profile_whose_active_bundle_is_damaged(tmp_path):
    bundles = bundles_in(tmp_path)
    good, bad = (random_bundle(smol(), bundles, layers=[n]).manifest.id for n in (1, 2))
    for id in (good, bad):
        bundles.activate(smol(), id)
    (tmp_path / "bundles" / bad / "vectors.safetensors").unlink()

    restarted = bundles_in(tmp_path)
    assert {good, bad} & {manifest.id for manifest in restarted.manifests()} == {good}
    restarted.roll_back(smol())
    assert restarted.active(smol()).id == good


def test_a_profile_that_goes_back_to_an_earlier_model_finds_that_models_bundle(tmp_path):
    bundles, profiles = bundles_in(tmp_path), [smol(model=name) for name in ("one", "two")]
    ids = [random_bundle(profile, bundles).manifest.id for profile in profiles]
    for profile, id in zip(profiles, ids, strict=True):
        bundles.activate(profile, id)
    assert [bundles.active(profile).id for profile in profiles] == ids


@pytest.mark.slow
def test_shipped_vectors_tell_apart_personas_that_they_were_not_made_from(chat):
    personas = json.loads((Path(__file__).parents[1] / "support/personas.json").read_text())

    readouts = Readouts(chat.bundles.get(chat.bundles.active(smol()).id), chat.engine)

    def raw(prompt, trait):
        return score(chat.engine, readouts, [Message("system", prompt)]).baseline.traits[trait].raw

    right = [
        raw(pair["positive"], trait) > raw(pair["negative"], trait)
        for trait, pairs in personas.items()
        for pair in pairs
    ]
    assert sum(right) >= 20, "Of 24. Random vectors would reach that about once in a thousand."
