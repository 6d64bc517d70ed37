"""A model's parts as plain fp32 tensors on the CPU, whatever its precision and device."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from driftglass.engine.architectures import architecture_of


@dataclass(frozen=True)
class Norm:
    gain: Tensor
    epsilon: float

    def __call__(self, rows: Tensor) -> Tensor:
        return rows * self.scales(rows) * self.gain

    def scales(self, rows: Tensor) -> Tensor:
        """[..., 1]: what each row is multiplied by, before the gain."""
        return (rows.square().mean(-1, keepdim=True) + self.epsilon).rsqrt()


@dataclass(frozen=True)
class Sublayer:
    """A block's attention or MLP, or the output layer. Only Gemma has a norm `after` it."""

    before: Norm
    after: Norm | None
    module: Any

    def weight(self, projection: str = "") -> Tensor:
        """The [outputs, inputs] weight of a projection, such as "gate", or of the module itself."""
        return dense(getattr(self.module, f"{projection}_proj") if projection else self.module)

    def gains(self, outputs: Tensor) -> tuple[Tensor, Tensor]:
        """The factors that scale `outputs` on their way to the stream: by row, and by dimension."""
        if self.after:
            return self.after.scales(outputs), self.after.gain
        return torch.ones_like(outputs[..., :1]), torch.ones_like(self.before.gain)


class Mlp:
    """A block's MLP, computed from its own fp32 copy of the weights."""

    def __init__(self, sublayer: Sublayer) -> None:
        self._sublayer = sublayer
        self._gate, self._up = sublayer.weight("gate"), sublayer.weight("up")
        self._activation: Callable[[Tensor], Tensor] = sublayer.module.act_fn
        self.columns = sublayer.weight("down").T
        """[neurons, hidden]"""

    def neurons(self, middle: Tensor) -> Tensor:
        """The [rows, neurons] activations, from the stream's [rows, hidden] before the MLP."""
        inputs = self._sublayer.before(middle)
        return self._activation(inputs @ self._gate.T) * (inputs @ self._up.T)

    def written(self, outputs: Tensor) -> Tensor:
        """What the MLP's `outputs` add to the stream, after any output norm."""
        return self._sublayer.after(outputs) if self._sublayer.after else outputs


class Anatomy:
    """A model's sublayers. Norms are copied up front, so a chat's thread never needs the device."""

    @torch.no_grad()
    def __init__(self, module: Any) -> None:
        self.config, decoder = module.config.get_text_config(), module.get_decoder()
        ones, epsilon = torch.ones(self.config.hidden_size), self.config.rms_norm_eps

        def norm(owner: Any, name: str) -> Norm:
            """Copy a norm. Its gain is found by running it, since Gemma stores the gain minus 1."""
            gain = getattr(owner, name)(ones.to(module.device)).cpu()
            return Norm(gain * (1 + epsilon) ** 0.5, epsilon)

        def part(block: Any, inner: Any, before: str, after: str | None) -> Sublayer:
            return Sublayer(norm(block, before), norm(block, after) if after else None, inner)

        family, blocks = architecture_of(self.config), decoder.layers
        self.attentions = [
            part(b, b.self_attn, "input_layernorm", family.attention_output_norm) for b in blocks
        ]
        self.mlps = [part(b, b.mlp, family.mlp_norm, family.mlp_output_norm) for b in blocks]
        self.head = part(decoder, module.get_output_embeddings(), "norm", None)


def dense(linear: Any) -> Tensor:
    weight = linear.weight
    state = getattr(weight, "quant_state", None)
    if hasattr(linear, "dense"):
        weight = linear.dense()
    elif getattr(state, "packing_format_for_cpu", False):
        # On a CPU with bf16, bitsandbytes reorders nf4 weights so that only its product reads them.
        from bitsandbytes.autograd._functions import matmul_4bit

        identity = torch.eye(linear.in_features, dtype=torch.bfloat16)
        weight = matmul_4bit(identity, weight, weight.quant_state).T
    elif type(weight) is not torch.nn.Parameter:
        from transformers.integrations.bitsandbytes import dequantize_bnb_weight

        weight = dequantize_bnb_weight(weight, getattr(linear, "state", None))
    plain: Tensor = weight.detach().cpu().float()
    return plain
