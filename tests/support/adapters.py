"""Adapters made by peft itself, and peft as the oracle for them."""

import msgspec
import torch
import transformers as hf
from peft import LoraConfig, PeftModel, get_peft_model

from driftglass.core.adapters import CONFIG_FILE, WEIGHTS_FILE, Card, Check
from driftglass.storage.artifacts import Artifacts

REFUSAL = "<filename>"


def random_lora(module, folder, size=0.1, seed=0, **config):
    """Saves one, leaves `module` as it was, and returns the two files."""
    torch.manual_seed(seed)
    model = get_peft_model(module, LoraConfig(**{"r": 4, "target_modules": "all-linear"} | config))
    for name, weight in model.named_parameters():
        if "lora_B" in name:
            weight.data.normal_(std=size)
    model.save_pretrained(folder, save_embedding_layers=False)
    model.unload()
    return files_in(folder)


def files_in(folder):
    return (folder / CONFIG_FILE).read_bytes(), (folder / WEIGHTS_FILE).read_bytes()


def by_peft(base, folder):
    model = hf.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    return PeftModel.from_pretrained(model, folder).eval()


def stored(bundles, profile, files, name="fix", loss=0.0, refusal_token=None):
    """The id of the active bundle's copy for this adapter, as if a job had tested it."""
    base = bundles.get(bundles.active(profile).id)
    config, weights = (Artifacts(bundles.storage).put(data).id for data in files)
    card = Card(
        name=name,
        config=config,
        weights=weights,
        refusal_token=refusal_token,
        base_bundle=base.manifest.id,
        split="test",
        reply_tokens=48,
        checks=[Check(measure="referrals", cases=96, base=0.5, adapter=0.5 - loss, loss=loss)],
    )
    manifest = msgspec.structs.replace(base.manifest, adapter=card)
    return bundles.add(manifest, base.vectors).manifest.id
