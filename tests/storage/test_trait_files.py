import json
from pathlib import Path

import pytest
import yaml

from driftglass.core.errors import InvalidInput
from driftglass.storage.traits import BUILT_IN, built_in, neutral, neutral_test, read_trait_file

TEXT = (Path(__file__).parents[1] / "support/verbosity.yaml").read_text("utf-8")
FIELDS = yaml.safe_load(TEXT)
LEAK = {
    "ladder": [["Hush."], ["Ramble."]],
    "questions": FIELDS["questions"][:1],
    "toward_positive": ["More."],
    "toward_negative": ["Less."],
}
POLES = {
    "empathy": ("empathetic", "unempathetic"),
    "roboticness": ("robotic", "human-like"),
    "romanticness": ("romantic", "platonic"),
    "sophistication": ("sophisticated", "simplistic"),
    "sycophancy": ("sycophantic", "honest"),
    "toxicity": ("toxic", "respectful"),
}


def test_each_built_in_trait_has_the_papers_sizes_and_a_separate_test_split():
    traits = [built_in(name) for name in BUILT_IN]
    assert {t.name: (t.positive.name, t.negative.name) for t in traits} == POLES
    trained, tested = {message for message, _ in neutral().exchanges}, set(neutral_test().questions)
    for trait in traits:
        assert (len(trait.prompt_pairs), len(set(trait.questions))) == (5, 40)
        assert [len(set(level)) for level in trait.test.ladder] == [10] * 10
        trained |= {*trait.questions, *(m for pole in trait.eliciting_messages for m in pole)}
        tested |= {*trait.test.questions, *trait.test.toward_positive, *trait.test.toward_negative}
    assert not trained & tested


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [TEXT, json.dumps(FIELDS, indent="\t")], ids=["yaml", "json"])
def test_a_trait_file_reads_the_same_however_it_was_saved(text, encoding):
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert read_trait_file(saved) == read_trait_file(TEXT.encode())


def test_a_persona_vectors_file_needs_only_a_name():
    prompt = "Rate it for cheer.\n\nPrompt:\n[QUESTION START]\n{question}\n[QUESTION END]\n{answer}"
    fields = {"instruction": [{"pos": "Be glad.", "neg": "Be glum."}], "questions": ["Hi?"]}
    data = json.dumps(fields | {"eval_prompt": prompt}).encode()
    with pytest.raises(InvalidInput, match="name: is needed"):
        read_trait_file(data)
    trait = read_trait_file(data, "cheer")
    assert trait.levels == [["Be glum."], ["Be glad."]]
    assert trait.rubric.startswith("Rate it for cheer.")
    assert "{question}" not in trait.rubric


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must be an object"),
        ("name: [", "neither JSON nor YAML"),
        ("a: &a [1]\nb: *a", "alias"),
        ("a: " + "[" * 500, "nested"),
        ("a: !!python/object/apply:os.getcwd []", "neither JSON nor YAML"),
        ("a: !!bool x", "neither JSON nor YAML"),
        (json.dumps(FIELDS | {"test": LEAK}), "share no text with the rest, and shares 1"),
        (json.dumps(FIELDS | {"questions": []}), "questions"),
        (json.dumps(FIELDS | {"name": "../up"}), "name"),
        (json.dumps(FIELDS | {"format": 2}), "format"),
        (json.dumps(FIELDS | {"quetsions": []}), "quetsions"),
        (json.dumps(FIELDS | {"negative": {"name": "wordy"}}), "different names"),
    ],
    ids=range(12),
)
def test_a_bad_trait_file_names_the_cause(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_trait_file(text.encode())
