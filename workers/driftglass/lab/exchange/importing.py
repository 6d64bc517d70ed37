"""Reading other tools' vector files into a direction, [layers, hidden]."""

import io
import pickle
import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from gguf import GGMLQuantizationType, GGUFReader
from safetensors.torch import load
from torch import Tensor

from driftglass.core.documents import read_document
from driftglass.core.errors import InvalidInput
from driftglass.core.jobs import MAX_UPLOAD_BYTES
from driftglass.jobs.exchange import VectorFormat

Rows = dict[int, Tensor]
"""A [hidden] vector for each layer that a file has."""


def read_direction(
    format: VectorFormat, data: bytes, shape: tuple[int, int], layer: int | None
) -> Tensor:
    """Parse a direction of the model's `shape`. Missing layers are zeros; `layer` must exist."""
    depth, width = shape
    # The last row of a persona_vectors file is from after the final norm, which is never read here.
    last = depth - 1 - (format == "persona_vectors")
    if layer is not None and layer > last:
        raise InvalidInput(f"must be from 0 to {last} in the {format} format", field="layer")
    try:
        rows = _rows(format, data, depth, layer or 0)
    except InvalidInput:
        raise
    except Exception as error:  # These libraries raise all sorts on a damaged file.
        raise _refuse(f"is not in the {format} format ({type(error).__name__})") from error

    direction = torch.zeros(shape)
    for number, row in rows.items():
        if row.shape != (width,):
            raise _refuse(f"has the wrong width: {list(row.shape)}, where the model has {width}")
        if number >= depth:
            raise _refuse(f"has layer {number}, and the model's run from 0 to {depth - 1}")
        if not row.is_floating_point():
            raise _refuse(f"holds {row.dtype}, not floating-point numbers")
        direction[number] = row.detach()
    if not direction.norm().isfinite():
        raise _refuse("holds NaN or infinite values")
    direction[last + 1 :] = 0
    if not (direction if layer is None else direction[layer]).norm():
        raise _refuse("is all zeros" + ("" if layer is None else f" at layer {layer}"))
    return direction


def neuronpedia_layer(config: bytes) -> int:
    match read_document(config, "config: vector.yaml"):
        case {"layer": int(layer)} if layer >= 0:
            return layer
    raise InvalidInput("must be a vector.yaml with a `layer` of 0 or more", field="config")


def gguf_model(data: bytes, model: str, family: str) -> str | None:
    """The model id that a control vector names, if any. Raises if it names another family."""
    with _reading(data) as reader:
        field = reader.get_field("controlvector.model_hint")
        hint = str(field.contents())[:200] if field else ""
    if "/" in hint or hint == model:
        return hint
    # llama.cpp counts Mistral as a Llama, and both spell a family without its "_text".
    named, ours = (re.sub(r"[\W_]|text$", "", name.lower()) for name in (hint, family))
    if named not in ("", ours) and (named, ours) != ("llama", "mistral"):
        raise _refuse(f"was made for the model family {hint}, and this profile's is {family}")
    return None


def _rows(format: VectorFormat, data: bytes, depth: int, layer: int) -> Rows:
    if format == "gguf":
        return _gguf(data)
    if format == "neuronpedia":
        return {layer: load(data)["direction"].squeeze()}
    table = _tensors_only(data)
    if format == "assistant_axis" and isinstance(table, dict):
        table = table["axis"]
    if not isinstance(table, Tensor) or table.dim() != 2 or table.is_sparse or table.is_meta:
        raise _refuse("must hold one dense tensor with a row for each layer")
    embeddings = int(format == "persona_vectors")
    partial = format == "mit" and len(table) < depth  # That project saved only the first layers.
    if len(table) != depth + embeddings and not partial:
        raise _refuse(
            f"has {len(table)} rows, where {format} has {depth + embeddings} for this model"
        )
    return dict(enumerate(table[embeddings:]))


def _tensors_only(data: bytes) -> object:
    if zipfile.is_zipfile(io.BytesIO(data)):
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(entry.file_size for entry in entries) > MAX_UPLOAD_BYTES:
            raise _refuse(f"unpacks to more than {MAX_UPLOAD_BYTES} bytes")
    try:
        return torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        if re.search("GLOBAL|operand 149", str(error)):  # 149 opens a plain `pickle.dump`.
            raise _refuse("holds pickled code or objects. Use torch.save on the tensor") from error
        raise


@contextmanager
def _reading(data: bytes) -> Iterator[GGUFReader]:
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        yield GGUFReader(file.name)


def _gguf(data: bytes) -> Rows:
    with _reading(data) as reader:
        rows = {}
        for tensor in reader.tensors:
            if named := re.fullmatch(r"direction\.([0-9]+)", tensor.name):
                if tensor.tensor_type != GGMLQuantizationType.F32:
                    raise _refuse(
                        f"holds {tensor.tensor_type.name}, where a control vector has F32"
                    )
                rows[int(named[1])] = torch.tensor(tensor.data)
    if not rows:
        raise _refuse("is not a control vector: it has no direction.N tensors")
    return rows


def _refuse(cause: str) -> InvalidInput:
    return InvalidInput(cause, field="file")
