"""A guard with a tiny random encoder, which needs no download and fires only as it is told."""

import msgspec
import torch
import transformers as hf
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from driftglass.storage.guard import CARD, WEIGHTS, read_card

HIDDEN = 16


def tiny_guard(folder, **biases):
    """Write the guard into `folder`, and return that. `biases` are the named probes' logits."""
    letters = ["<s>", "<pad>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    config = hf.XLMRobertaConfig(
        vocab_size=len(letters),
        hidden_size=HIDDEN,
        intermediate_size=HIDDEN,
        num_hidden_layers=2,
        num_attention_heads=1,
        max_position_embeddings=514,
    )
    torch.manual_seed(0)
    hf.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))

    card = msgspec.structs.replace(read_card(None), encoder=str(folder), early_layers=1)
    (folder / CARD).write_bytes(msgspec.json.encode(card))
    logits = [float(biases.get(probe.name, -200)) for probe in card.probes]
    weights = {}
    for head in "01":
        weights[f"heads.{head}.weight"] = torch.zeros(len(logits), HIDDEN)
        weights[f"heads.{head}.bias"] = torch.tensor(logits)
    save_file(weights, folder / WEIGHTS)
    return folder
