"""The jobs that exchange data with other tools: their specs, and how each is resolved."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from driftglass.core.errors import InvalidInput, naming
from driftglass.core.features import Layer, LayerList
from driftglass.core.manifest import BundleId
from driftglass.core.requests import Messages
from driftglass.jobs.spec import ArtifactId, JobSpec, Resolved, Submission, TraitSource

VectorFormat = Literal["mit", "persona_vectors", "assistant_axis", "gguf", "neuronpedia"]
Position = Literal["decision", "reply", "tokens"]


class CaptureSpec(JobSpec, frozen=True, kw_only=True, tag="capture"):
    """Write the residual stream of conversations to safetensors.

    `positions` is "decision" (a row for each user message), "reply" (the mean over each reply),
    "tokens" (every token), or a list of token indices, which count from the end if negative.
    """

    conversations: Annotated[list[Messages], Meta(min_length=1, max_length=10_000)]
    layers: LayerList
    positions: Position | Annotated[list[int], Meta(min_length=1, max_length=1000)] = "decision"


class ResolvedCapture(Resolved, CaptureSpec, frozen=True, kw_only=True):
    pass


def resolve_capture(spec: CaptureSpec, submission: Submission) -> ResolvedCapture:
    if (depth := submission.library.depth(submission.profile)) and max(spec.layers) >= depth:
        raise InvalidInput(f"must be from 0 to {depth - 1}", field="layers")
    for index, messages in enumerate(spec.conversations):
        roles = [message.role for message in messages]
        field = f"conversations[{index}]"
        if "user" not in roles:
            raise InvalidInput("needs a user message", field=field)
        if spec.positions == "reply" and ("user", "assistant") not in pairwise(roles):
            raise InvalidInput("needs a reply to a user message", field=field)
    return submission.resolved(ResolvedCapture, spec)


class ImportSpec(JobSpec, frozen=True, kw_only=True, tag="import"):
    """Make a draft from another tool's vector. With a `layer`, it can skip validation."""

    format: VectorFormat
    file: ArtifactId
    config: Annotated[ArtifactId, Meta(description="Neuronpedia's vector.yaml.")] | None = None
    trait: TraitSource
    layer: Layer | None = None


class ResolvedImport(Resolved, ImportSpec, frozen=True, kw_only=True):
    pass


def resolve_import(spec: ImportSpec, submission: Submission) -> ResolvedImport:
    with naming("trait"):
        submission.library.traits.get(spec.trait)
    submission.uploaded(spec.file, "file")
    if spec.config:
        submission.uploaded(spec.config, "config")
    elif spec.format == "neuronpedia" and spec.layer is None:
        raise InvalidInput("is needed, or else `layer`", field="config")
    return submission.resolved(ResolvedImport, spec)


class ExportSpec(JobSpec, frozen=True, kw_only=True, tag="export"):
    """Write a bundle's directions in another tool's format. With no `bundle`, the active one."""

    format: VectorFormat
    bundle: BundleId | None = None


class ResolvedExport(Resolved, ExportSpec, frozen=True, kw_only=True):
    bundle: str


def resolve_export(spec: ExportSpec, submission: Submission) -> ResolvedExport:
    return submission.resolved(ResolvedExport, spec, bundle=submission.bundle(spec.bundle).id)
