"""Random dictionaries in other tools' formats, and plain transformers with hooks."""

from contextlib import ExitStack

import torch
from msgspec.structs import replace
from safetensors.torch import save_file

from driftglass.core.features import DictionarySource
from driftglass.dictionaries.dictionary import Dictionary
from driftglass.engine.engine import Engine
from driftglass.engine.loading import load_model
from tests.support.models import Oracle, tiny

HIDDEN, WIDTH, DEPTH = 48, 24, 4


def scope_weights(layer, hidden=HIDDEN):
    rng = torch.Generator().manual_seed(layer)
    shapes = {"w_enc": (hidden, WIDTH), "w_dec": (WIDTH, hidden), "b_enc": (WIDTH,)}
    shapes |= {"b_dec": (hidden,), "affine_skip_connection": (hidden, hidden)}
    weights = {name: torch.randn(shape, generator=rng) / 5 for name, shape in shapes.items()}
    return weights | {"threshold": torch.rand(WIDTH, generator=rng)}


def gemma_scope(folder, kind="transcoder_all", hidden=HIDDEN, layers=range(DEPTH), **more):
    for layer in layers:
        (own := folder / kind / f"layer_{layer}").mkdir(parents=True)
        save_file(scope_weights(layer, hidden), own / "params.safetensors")
    path = f"{kind}/layer_{{layer}}"
    return DictionarySource(format="gemma_scope_2", folder=str(folder), path=path, **more)


def scope_features(layer, inputs):
    weights = scope_weights(layer)
    excited = inputs @ weights["w_enc"] + weights["b_enc"]
    return excited * (excited > weights["threshold"])


class Subject:
    """A tiny model with random transcoders, here and in plain transformers."""

    def __init__(self, kind, folder):
        self.folder, sources = folder, {"scope": gemma_scope(folder / "scope")}
        self.profile = replace(tiny(kind, folder), dictionaries=sources)
        self.model, self.oracle = load_model(self.profile), Oracle(folder)
        self.dictionary = Dictionary("scope", self.profile, self.model.anatomy, None)
        self.blocks = self.oracle.model.get_decoder().layers

    def engine(self, **limits):
        return Engine(replace(self.profile, **limits), self.model)

    @torch.no_grad()
    def logits(self, tokens, *hooks, **inputs):
        """[tokens, vocabulary], under some hooks that have just been registered."""
        with ExitStack() as stack:
            for hook in hooks:
                stack.enter_context(hook)
            return self.oracle.model(torch.tensor([tokens]), **inputs).logits[0]

    def mlp_inputs(self, tokens, layer):
        seen = []
        hook = self.blocks[layer].mlp.register_forward_pre_hook(lambda _, x: seen.append(x[0][0]))
        self.logits(tokens, hook)
        return seen[0]
