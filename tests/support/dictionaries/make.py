"""Has SAELens and sparsify save small random coders, and what they make of some inputs.

Run it in an environment of its own, with `sae-lens` and `eai-sparsify`. These files are from
versions 6.60.9 and 1.3.3.
"""

from pathlib import Path

import sae_lens
import torch
from safetensors.torch import save_file
from sparsify import SparseCoder, SparseCoderConfig

HERE, HIDDEN, WIDTH = Path(__file__).parent, 8, 16
SHAPE, UNCENTRED = {"d_in": HIDDEN, "d_sae": WIDTH}, {"apply_b_dec_to_input": False}
SAELENS = {
    "standard": sae_lens.StandardSAEConfig(**SHAPE),
    "jumprelu": sae_lens.JumpReLUSAEConfig(**SHAPE, **UNCENTRED),
    "topk": sae_lens.TopKSAEConfig(**SHAPE, k=3, rescale_acts_by_decoder_norm=True),
    "skip_transcoder": sae_lens.SkipTranscoderConfig(**SHAPE, d_out=HIDDEN, **UNCENTRED),
}
SPARSIFY = {
    "layers.1": SparseCoderConfig(num_latents=WIDTH, k=3),
    "layers.1.mlp": SparseCoderConfig(num_latents=WIDTH, k=3, transcode=True, skip_connection=True),
}


def randomised(module):
    for weight in module.parameters():
        weight.normal_()
    return module


def keep(folder, inputs, features, outputs):
    expected = {"inputs": inputs, "features": features, "outputs": outputs}
    save_file(expected, folder / "expected.safetensors")


torch.manual_seed(0)
torch.set_grad_enabled(False)
inputs = torch.randn(6, HIDDEN)
for kind, config in SAELENS.items():
    hook = "mlp.hook_in" if "transcoder" in kind else "hook_resid_post"
    config.metadata.hook_name = f"blocks.1.{hook}"
    coder = randomised(sae_lens.SAE.from_dict(config.to_dict()))
    coder.save_model(folder := HERE / "saelens" / kind)
    keep(folder, inputs, coder.encode(inputs), coder(inputs))
for hook, config in SPARSIFY.items():
    coder = randomised(SparseCoder(HIDDEN, config))
    coder.save_to_disk(folder := HERE / "sparsify" / hook)
    out = coder(inputs)
    features = torch.zeros(len(inputs), WIDTH).scatter(1, out.latent_indices, out.latent_acts)
    keep(folder, inputs, features, out.sae_out)
