"""Other tools' formats, read and written with those tools' own libraries."""

import io
import json
import os
import pickle
from typing import get_args

import pytest
import torch
import yaml
from gguf import GGUFReader, GGUFWriter
from safetensors.torch import load, save

from driftglass.core.errors import InvalidInput
from driftglass.jobs.exchange import VectorFormat
from driftglass.lab.exchange.importing import read_direction
from tests.support.models import bundles_in, random_bundle, smol

SHAPE = (4, 48)
TABLE = torch.arange(1.0, 5 * 48 + 1).view(5, 48)


def pickled(value):
    torch.save(value, file := io.BytesIO())
    return file.getvalue()


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("format", get_args(VectorFormat))
@pytest.mark.slow
def test_an_export_has_each_layer_in_its_place_and_imports_again(lab, tmp_path, format):
    bundle = random_bundle(
        smol(model="tiny"), bundles_in(tmp_path / "data"), layers=[2], regressed=False
    )
    direction = load(bundle.vectors)["traits.empathy.direction"]
    outcome = lab.run({"kind": "export", "format": format, "bundle": bundle.manifest.id})
    files = {name: lab.read(artifact.id) for name, artifact in outcome.artifacts.items()}
    name, *config = (name for name in files if name.startswith("empathy"))
    (tmp_path / "file").write_bytes(files[name])

    if format == "gguf":
        tensors = {t.name: torch.tensor(t.data) for t in GGUFReader(tmp_path / "file").tensors}
        assert list(tensors) == ["direction.1", "direction.2", "direction.3"]
        row = tensors["direction.2"]
    elif format == "neuronpedia":
        settings = yaml.safe_load(files[config[0]])
        assert (settings["layer"], settings["normalize"]) == (2, "l2")
        row = load(files[name])["direction"] * direction[2].norm()
    else:
        row = torch.load(tmp_path / "file", weights_only=True)[
            3 if format == "persona_vectors" else 2
        ]
    torch.testing.assert_close(row, direction[2])
    if format == "mit":
        assert all(s["min"] < s["max"] for s in json.loads(files["scale.json"]).values())

    where = {"config": outcome.artifacts[config[0]].id} if config else {"layer": 2}
    spec = {"kind": "import", "format": format, "trait": "empathy", **where}
    draft = lab.run(spec | {"file": lab.upload(tmp_path / "file")}).result["draft"]
    imported = lab.run({"kind": "calibrate", "draft": draft}).result["bundle"]
    chat = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello there."}]
    ours, theirs = (
        lab.score(chat, bundle=id).turns[0].reply_reading.traits["empathy"].raw
        for id in (bundle.manifest.id, imported)
    )
    assert theirs == pytest.approx(ours, abs=1e-5)


def test_validation_picks_only_a_layer_that_the_import_had(lab, tmp_path):
    (tmp_path / "file").write_bytes(save({"direction": -TABLE[0]}))
    spec = {"kind": "import", "format": "neuronpedia", "trait": "toxicity", "layer": 3}
    draft = lab.run(spec | {"file": lab.upload(tmp_path / "file")}).result["draft"]
    result = lab.run({"kind": "validate", "draft": draft, "method": "paper"}).result
    assert result["layers"]["toxicity"]["layer"] == 3


@pytest.mark.parametrize(
    ("format", "saved"),
    [
        ("assistant_axis", {"axis": TABLE[1:].bfloat16(), "note": "x"}),
        ("mit", torch.nn.Parameter(TABLE[1:].half())),
        ("mit", TABLE[1:].double()),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(format, saved):
    assert read_direction(format, pickled(saved), SHAPE, None).equal(TABLE[1:])


def test_a_mit_file_may_have_only_the_first_layers():
    direction = read_direction("mit", pickled(TABLE[:3]), SHAPE, 2)
    assert direction.equal(torch.cat([TABLE[:3], torch.zeros(1, 48)]))


def test_a_control_vector_for_another_model_is_not_imported_in_silence(lab, tmp_path):
    def imported(hint):
        writer = GGUFWriter(tmp_path / "file", "controlvector")
        writer.add_string("controlvector.model_hint", hint)
        writer.add_tensor("direction.1", TABLE[0].numpy())
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        spec = {"kind": "import", "format": "gguf", "trait": "empathy"}
        return lab.run(spec | {"file": lab.upload(tmp_path / "file")}).result["verdict"]

    assert "another model" not in imported("qwen3")
    assert "another model, some/other" in imported("some/other")
    with pytest.raises(InvalidInput, match="family gemma3, and this profile's is qwen3"):
        imported("gemma3")


def test_the_row_from_after_the_final_norm_is_not_taken_for_the_last_layer():
    direction = read_direction("persona_vectors", pickled(TABLE), SHAPE, None)
    assert direction.equal(torch.cat([TABLE[1:4], torch.zeros(1, 48)]))
    with pytest.raises(InvalidInput, match="from 0 to 2 in the persona_vectors format"):
        read_direction("persona_vectors", pickled(TABLE), SHAPE, 3)


@pytest.mark.slow
def test_of_a_vector_and_its_opposite_one_is_reported_as_backwards(lab, tmp_path):
    def backwards(row):
        (tmp_path / "file").write_bytes(save({"direction": row}))
        spec = {"kind": "import", "format": "neuronpedia", "trait": "toxicity", "layer": 2}
        draft = lab.run(spec | {"file": lab.upload(tmp_path / "file")}).result["draft"]
        outcome = lab.run({"kind": "calibrate", "draft": draft})
        page = lab.read(outcome.artifacts["report.html"].id)
        return outcome.result["backwards"], b"Failed validation" in page

    assert sorted(map(backwards, (TABLE[0], -TABLE[0]))) == [([], False), (["toxicity"], True)]


@pytest.mark.parametrize(
    ("format", "data", "cause"),
    [
        ("mit", pickled(TABLE[:4, :40]), "wrong width"),
        ("neuronpedia", save({"direction": TABLE[0, :40]}), "wrong width"),
        ("mit", pickled(TABLE), "5 rows, where mit has 4"),
        ("persona_vectors", pickled(TABLE[:4]), "4 rows, where persona_vectors has 5"),
        ("mit", pickled(TABLE[:4].where(TABLE[:4] != 7, torch.nan)), "NaN"),
        ("mit", pickled(TABLE[:4] * 0), "all zeros"),
        ("mit", pickled(TABLE[:4] * torch.tensor([[1], [0], [1], [1]])), "all zeros at layer 1"),
        ("mit", pickled(TABLE[:4].long()), "floating-point"),
        ("mit", pickled([1, 2]), "one dense tensor"),
        ("mit", pickled(TABLE[:4])[:300], "not in the mit format"),
        ("gguf", pickled(TABLE[:4]), "not in the gguf format"),
        ("neuronpedia", b"", "not in the neuronpedia format"),
        ("mit", pickle.dumps(TABLE[:4].tolist(), protocol=4), "pickled code or objects"),
    ],
    ids=range(13),
)
def test_a_bad_vector_is_refused_by_name(format, data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_direction(format, data, SHAPE, 1)


def test_pickled_code_is_refused_and_never_run(tmp_path):
    with pytest.raises(InvalidInput, match="pickled code"):
        read_direction("mit", pickled(Payload(str(tmp_path / "ran"))), SHAPE, None)
    assert not (tmp_path / "ran").exists()
