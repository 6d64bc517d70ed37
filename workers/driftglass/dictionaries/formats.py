"""Reading a layer's coder from other tools' files, and from our own."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load, load_file, save
from torch import Tensor

from driftglass.core.documents import read_document
from driftglass.core.features import OutsideFormat
from driftglass.dictionaries.coder import Coder, Site

Locate = Callable[[str], Path]
"""Finds a file of the layer's folder."""

TRANSCODER_HOOKS: dict[str, Site] = {
    "hook_resid_mid": "middle",
    "hook_mlp_in": "middle",
    "ln2.hook_normalized": "normalised",
    "mlp.hook_in": "mlp_input",
}
MLP_OUTPUT_HOOKS = ("hook_mlp_out", "mlp.hook_out")
SAE_HOOKS: dict[str, Site] = {"hook_resid_post": "stream", "hook_resid_pre": "stream"}
SAE_HOOKS |= dict.fromkeys(MLP_OUTPUT_HOOKS, "mlp_output")
SCOPE_FOLDERS: dict[str, Site] = {
    "transcoder": "mlp_input",
    "resid_post": "stream",
    "mlp_out": "mlp_output",
}
OWN_PARTS = ("encoder", "decoder", "encoder_bias", "decoder_bias", "threshold")


def gemma_scope_2(locate: Locate, path: str, _: int) -> Coder:
    stored = load_file(locate("params.safetensors"))
    reads = next((site for word, site in SCOPE_FOLDERS.items() if word in path), None)
    if reads is None:
        raise ValueError(f"`path` must hold one of {', '.join(SCOPE_FOLDERS)}, as published")
    coder = _coder(reads, stored["w_enc"].T, stored["w_dec"], stored["b_enc"], stored["b_dec"])
    return replace(coder, threshold=stored["threshold"], skip=stored.get("affine_skip_connection"))


def circuit_tracer(locate: Locate, _: str, layer: int) -> Coder:
    config, stored = _config(locate("config.yaml")), load_file(locate(f"layer_{layer}.safetensors"))
    _one_of(config, "model_kind", ["transcoder_set"])
    _one_of(config, "feature_output_hook", MLP_OUTPUT_HOOKS)
    reads = TRANSCODER_HOOKS[_one_of(config, "feature_input_hook", TRANSCODER_HOOKS)]
    coder = _coder(reads, stored["W_enc"], stored["W_dec"], stored["b_enc"], stored["b_dec"])
    top_k = config.get("k") or stored.get("k")
    return replace(
        coder,
        threshold=stored.get("activation_function.threshold", coder.threshold),
        top_k=None if top_k is None else int(top_k),
        skip=stored["W_skip"].T if "W_skip" in stored else None,
    )


def saelens(locate: Locate, _: str, layer: int) -> Coder:
    config, stored = _config(locate("cfg.json")), load_file(locate("sae_weights.safetensors"))
    config = {"architecture": "standard"} | config | config.get("metadata", {})
    transcodes = (kind := config["architecture"]).endswith("transcoder")
    if not re.fullmatch(r"standard|topk|jumprelu|((topk|jumprelu)_)?(skip_)?transcoder", kind):
        raise ValueError(f"the architecture {kind} is not supported")
    _one_of(config, "normalize_activations", ["none", None, False])

    name = config.get("hook_name") or config["hook_point"]
    block, hook = name.removeprefix("blocks.").split(".", 1)
    hooks = TRANSCODER_HOOKS if transcodes else SAE_HOOKS
    reads = hooks[_one_of({"hook": hook}, "hook", hooks)]
    if (own := int(block) - (hook == "hook_resid_pre")) != layer:
        raise ValueError(f"{name} is layer {own} here")

    encoder, decoder, bias = stored["W_enc"].T, stored["W_dec"], stored["b_enc"]
    if config.get("rescale_acts_by_decoder_norm"):
        lengths = decoder.float().norm(dim=1, keepdim=True)
        encoder, decoder, bias = encoder * lengths, decoder / lengths, bias * lengths[:, 0]
    coder = _coder(reads, encoder, decoder, bias, stored["b_dec"])
    coder = replace(
        coder,
        threshold=stored.get("threshold", coder.threshold),
        top_k=config.get("k") or config.get("activation_fn_kwargs", {}).get("k"),
        skip=stored["W_skip"].T if "W_skip" in stored else None,
    )
    return _centred(coder) if config.get("apply_b_dec_to_input", True) and not transcodes else coder


def sparsify(locate: Locate, path: str, _: int) -> Coder:
    config, stored = _config(locate("cfg.json")), load_file(locate("sae.safetensors"))
    _one_of(config, "activation", ["topk", None])
    on_mlp, transcodes = path.rstrip("/").endswith(".mlp"), config.get("transcode")
    if not on_mlp and (transcodes or not re.search(r"\.\d+/?$", path)):
        raise ValueError("`path` must end in layers.{layer}.mlp, or for an SAE in layers.{layer}")
    reads: Site = "mlp_input" if transcodes else "mlp_output" if on_mlp else "stream"
    encoder, decoder = stored["encoder.weight"], stored["W_dec"]
    coder = _coder(reads, encoder, decoder, stored["encoder.bias"], stored["b_dec"])
    skip = stored["W_skip"].T if "W_skip" in stored else None
    coder = replace(coder, top_k=int(config["k"]), skip=skip)
    return coder if transcodes else _centred(coder)


READERS: dict[OutsideFormat, Callable[[Locate, str, int], Coder]] = {
    "gemma_scope_2": gemma_scope_2,
    "circuit_tracer": circuit_tracer,
    "saelens": saelens,
    "sparsify": sparsify,
}


def read_own(data: bytes, transcodes: bool) -> Coder:
    stored = load(data)
    parts: dict[str, Any] = {name: stored[name].float() for name in OWN_PARTS}
    return Coder(reads="mlp_input" if transcodes else "stream", **parts)


def write_own(coder: Coder) -> bytes:
    return save({name: getattr(coder, name).contiguous() for name in OWN_PARTS})


def _coder(reads: Site, encoder: Tensor, decoder: Tensor, into: Tensor, out: Tensor) -> Coder:
    return Coder(
        reads=reads,
        encoder=encoder,
        decoder=decoder,
        encoder_bias=into.float(),
        decoder_bias=out.float(),
        threshold=torch.zeros(len(into)),
    )


def _centred(coder: Coder) -> Coder:
    """Fold into the encoder's bias the step of subtracting the decoder's bias from the inputs."""
    offset = coder.encoder.float() @ coder.decoder_bias
    return replace(coder, encoder_bias=coder.encoder_bias - offset)


def _config(path: Path) -> dict[str, Any]:
    return dict(read_document(path.read_bytes(), path.name))


def _one_of(config: dict[str, Any], key: str, known: Any) -> Any:
    if (value := config.get(key)) not in known:
        raise ValueError(f"its {key} is {value}, and must be {' or '.join(map(str, known))}")
    return value
