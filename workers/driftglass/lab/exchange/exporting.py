"""Writing a trait's direction as other tools' files."""

import io
import tempfile
from pathlib import Path

import torch
import yaml
from gguf import GGUFWriter
from safetensors.torch import save
from torch import Tensor
from torch.nn.functional import normalize, pad

from driftglass.core.manifest import MadeFor, TraitReadout
from driftglass.jobs.exchange import VectorFormat


def write_direction(
    format: VectorFormat, trait: TraitReadout, direction: Tensor, made: MadeFor
) -> dict[str, bytes]:
    """Encode a [layers, hidden] direction in another tool's format, as files by name."""
    match format:
        case "mit":
            return {f"{trait.name}.pt": _torch(direction)}
        case "persona_vectors":  # Row 0 is for the embeddings, which are never read here.
            return {f"{trait.name}_response_avg_diff.pt": _torch(pad(direction, (0, 0, 1, 0)))}
        case "assistant_axis":
            return {f"{trait.name}_axis.pt": _torch(direction)}
        case "gguf":
            return {f"{trait.name}.gguf": _gguf(direction, made.model)}
        case "neuronpedia":
            return _neuronpedia(trait, direction[trait.layer], made)


def _torch(tensor: Tensor) -> bytes:
    torch.save(tensor.clone(), file := io.BytesIO())
    return file.getvalue()


def _gguf(direction: Tensor, model: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        writer = GGUFWriter(path := Path(folder, "vector.gguf"), "controlvector")
        writer.add_string("controlvector.model_hint", model)
        writer.add_uint32("controlvector.layer_count", len(direction) - 1)
        for layer in range(1, len(direction)):  # llama.cpp refuses a file with direction.0.
            writer.add_tensor(f"direction.{layer}", direction[layer].numpy())
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return path.read_bytes()


def _neuronpedia(trait: TraitReadout, row: Tensor, made: MadeFor) -> dict[str, bytes]:
    """Write Neuronpedia's two files, with the reply scale, since it reads a reply's mean."""
    scale = trait.direction_scale or trait.scales["reply"]
    means = {name: torch.zeros_like(row) for name in ("scaler_mean", "pca_mean")}
    config = {
        "author": "driftglass",
        "layer": trait.layer,
        "pole_positive": trait.positive.name,
        "pole_negative": trait.negative.name,
        "normalize": "l2",
        "center": scale.centre,
        "scale_pos": scale.high - scale.centre,
        "scale_neg": scale.centre - scale.low,
        "render": {"template_kwargs": {"date_string": made.template.date_string}},
    }
    return {
        f"{trait.name}/vector.safetensors": save(means | {"direction": normalize(row, dim=0)}),
        f"{trait.name}/vector.yaml": yaml.safe_dump(config, sort_keys=False).encode(),
    }
