"""Profiles: the operator's named model set-ups."""

import tomllib
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta, Struct

from driftglass.core.adapters import Limits
from driftglass.core.errors import SetupError
from driftglass.core.features import DictionarySource
from driftglass.core.sizes import Preset, SizeChanges

Precision = Literal["fp32", "bf16", "q8", "int8", "nf4"]
Positive = Annotated[int, Meta(gt=0)]
Share = Annotated[float, Meta(gt=0, le=1)]

JOB_BATCH = 64
JOB_CHUNK = 256
KV_TOKENS = 40960


class TemplateSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Chat template variables, pinned since a changing prompt moves scores and misses the cache."""

    today: date = date(2024, 7, 26)
    thinking: bool = False

    @property
    def date_string(self) -> str:
        """The date in the format that Llama's template takes."""
        return self.today.strftime("%d %b %Y")


class Profile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"^[A-Za-z0-9][\w.-]*$")]
    model: str
    revision: str = "main"
    folder: str | None = None
    precision: Precision = "bf16"
    outlier_threshold: Annotated[float, Meta(ge=0)] = 6.0
    fast_path: bool = True
    device: Annotated[str, Meta(pattern=r"^(auto|cpu|cuda(:\d+)?)$")] = "auto"
    template: TemplateSettings = TemplateSettings()
    bundle: str | None = None
    context_tokens: Positive = 8192
    max_reply_tokens: Positive = 1024
    kv_tokens: Positive | Literal["auto"] = KV_TOKENS
    max_batch: Positive = 32
    prefill_chunk: Positive = 256
    gpu_share: Share = 1.0
    job_gpu_share: Share = 1.0
    preset: Preset = "quick"
    sizes: SizeChanges = SizeChanges()
    dictionaries: dict[Annotated[str, Meta(max_length=63)], DictionarySource] = {}
    adapter_limits: Limits = Limits()

    def __post_init__(self) -> None:
        if not self.max_reply_tokens < self.context_tokens <= self.nominal_kv_tokens:
            raise ValueError("it needs max_reply_tokens < context_tokens <= kv_tokens")

    @property
    def max_prompt_tokens(self) -> int:
        return self.context_tokens - self.max_reply_tokens

    @property
    def nominal_kv_tokens(self) -> int:
        """The KV pool's size where there is no GPU to size it by."""
        return max(KV_TOKENS, self.context_tokens) if self.kv_tokens == "auto" else self.kv_tokens

    @property
    def records_steps(self) -> bool:
        """Whether a GPU may replay decode steps as CUDA graphs.

        With a threshold, bitsandbytes asks the host for the outliers in every linear layer.
        """
        syncs = self.precision == "int8" and self.outlier_threshold > 0
        return self.fast_path and self.precision != "fp32" and not syncs

    def for_jobs(self) -> Self:
        """The same model within the jobs' memory budget, batched for throughput."""
        return msgspec.structs.replace(
            self,
            gpu_share=self.job_gpu_share,
            max_batch=max(self.max_batch, JOB_BATCH),
            # The q8 kernels slow down once a step's activations outgrow the CPU's cache.
            prefill_chunk=max(self.prefill_chunk, JOB_CHUNK * (self.precision != "q8")),
        )


def load_profiles(path: Path | None = None) -> dict[str, Profile]:
    """The built-in profiles, with the tables in `path` laid over them key by key."""
    tables = tomllib.loads(files(__package__).joinpath("profiles.toml").read_text("utf-8"))
    if path:
        given = read_toml(path, dict[str, dict[str, Any]], "with one [table] per profile")
        for name, table in given.items():
            built_in = tables.get(name, {})
            tables[name] = built_in | table
            if isinstance(own := table.get("dictionaries"), dict):  # The operator's go first.
                tables[name]["dictionaries"] = own | built_in.get("dictionaries", {}) | own
    return {name: _profile(name, table) for name, table in tables.items()}


def read_toml(path: Path, kind: Any, shape: str) -> Any:
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=kind)
    except (OSError, ValueError) as error:
        raise SetupError(f"Cannot read {path} as UTF-8 TOML {shape}: {error}") from error


def _profile(name: str, table: dict[str, Any]) -> Profile:
    try:
        return msgspec.convert(table | {"name": name}, Profile)
    except msgspec.ValidationError as error:
        raise SetupError(f"Profile {name!r} is not valid: {error}") from error
