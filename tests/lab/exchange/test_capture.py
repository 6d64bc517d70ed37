import pytest
import torch
from safetensors.torch import load

from driftglass.core.errors import InvalidInput
from tests.support.models import Oracle

CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Name a fruit."},
    {"role": "assistant", "content": "A ripe plum."},
    {"role": "user", "content": "And another?"},
    {"role": "assistant", "content": "Figs are good."},
]


@pytest.mark.parametrize("positions", ["decision", "reply", "tokens", [-1, 0, 3]], ids=str)
@pytest.mark.slow
def test_captured_rows_match_plain_transformers(lab, tiny_folder, positions):
    oracle, rows = Oracle(tiny_folder), {"decision": [], "reply": []}
    for index in (2, 4):
        prompt = oracle.prompt(CHAT[:index])
        tokens = prompt + oracle.tokenizer.encode(CHAT[index]["content"], add_special_tokens=False)
        rows["tokens"] = torch.stack([oracle.residuals(tokens, layer) for layer in (2, 0)], 1)
        rows["decision"].append(rows["tokens"][len(prompt) - 1])
        rows["reply"].append(rows["tokens"][len(prompt) :].mean(0))
    expected = rows["tokens"][positions] if isinstance(positions, list) else rows[positions]

    _, found = lab.capture([CHAT[:3], CHAT], [2, 0], positions)
    torch.testing.assert_close(found, torch.stack(list(expected)), atol=1e-3, rtol=1e-3)
    spec = {"kind": "capture", "conversations": [CHAT[:3], CHAT], "layers": [2, 0]}
    outcome = lab.run(spec | {"positions": positions})
    stored = load(lab.read(outcome.artifacts["activations.safetensors"].id))
    torch.testing.assert_close(stored["residuals.1"], found)
    assert stored["tokens.1"].tolist() == tokens
    assert outcome.result["verdict"].endswith("rows from 2 conversations.")


@pytest.mark.parametrize(
    ("chat", "layers", "positions", "cause"),
    [
        (CHAT, [4], "decision", "layers: must be from 0 to 3"),
        (CHAT, [1], [500], "too few for `positions`"),
        (CHAT[:1], [1], "decision", "needs a user message"),
        (CHAT[:2], [1], "reply", "needs a reply"),
        (CHAT, [1], "last", "positions"),
        (
            [{"role": "user", "content": "1 " * 3000}] * 2,
            [1],
            "decision",
            "longer than the context",
        ),
    ],
    ids=range(6),
)
def test_what_cannot_be_captured_is_refused(lab, chat, layers, positions, cause):
    with pytest.raises(InvalidInput, match=cause):
        lab.capture([chat], layers, positions)


def test_a_capture_past_the_limit_is_refused(lab, monkeypatch):
    monkeypatch.setattr("driftglass.lab.exchange.capture.MAX_BYTES", 3 * 48 * 4)
    with pytest.raises(InvalidInput, match=r"conversations\[1\]: takes the capture past"):
        lab.capture([CHAT, CHAT], [1])
