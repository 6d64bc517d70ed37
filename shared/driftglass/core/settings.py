"""Settings. Each is read from the environment as DRIFTGLASS_<NAME>."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta, Struct

from driftglass.core.errors import InvalidInput, SetupError
from driftglass.core.profiles import Profile, load_profiles, read_toml
from driftglass.core.safety import (
    AI_REMINDER,
    DANGER,
    HELP_INSTRUCTION,
    NOTICE_TEXTS,
    REFUSAL_TEXT,
    REMINDER_TEXT,
    REPLACEMENTS,
    Guard,
    Policy,
)

PREFIX = "DRIFTGLASS_"
WEBHOOK_EVENTS = ("reply", "minor", "drift")
NonBlank = Annotated[str, Meta(pattern=r"\S")]


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "driftglass"


class Settings(Struct, frozen=True, kw_only=True):
    profile: str = "smol-360m"
    profiles_file: Path | None = None
    data_dir: Path = msgspec.field(default_factory=_default_data_dir)
    redis_url: Annotated[str, Meta(pattern=r"^(rediss?(\+sentinel)?|unix)://")] | None = None
    storage_url: str | None = None
    cors_origins: str = ""
    host: str = "127.0.0.1"
    allowed_hosts: str = ""
    allow_anonymous: bool = False
    key_rate: Annotated[int, Meta(gt=0)] = 6000
    user_rate: Annotated[int, Meta(gt=0)] = 120
    key_quota_mb: Annotated[float, Meta(gt=0, le=10**8)] | None = None
    user_quota_mb: Annotated[float, Meta(gt=0, le=10**8)] = 20
    queue_per_worker: Annotated[int, Meta(ge=0)] = 64
    max_open_jobs: Annotated[int, Meta(gt=0)] = 100
    job_ttl_seconds: Annotated[int, Meta(gt=0, le=10**9)] = 30 * 24 * 3600
    upload_ttl_seconds: Annotated[int, Meta(gt=0, le=10**9)] = 7 * 24 * 3600
    erase_seconds: Annotated[int, Meta(gt=0, le=10**9)] = 60
    step_timeout_seconds: Annotated[float, Meta(gt=0, le=6 * 3600)] = 120
    drain_seconds: Annotated[float, Meta(ge=0, le=3600)] = 20
    metrics_port: Annotated[int, Meta(gt=0, le=65535)] | None = None
    log_format: Literal["json", "text"] | None = None
    session_ttl_seconds: Annotated[int, Meta(gt=0, le=10**9)] = 30 * 24 * 3600
    turn_timeout_seconds: Annotated[float, Meta(gt=0, le=6 * 3600)] = 600
    job_idle_seconds: Annotated[float, Meta(gt=0)] = 60
    job_lock: Path | None = None
    llm_profile: str | None = None
    llm_url: Annotated[str, Meta(pattern="^https?://")] | None = None
    llm_model: str | None = None
    llm_key: str | None = None
    llm_concurrency: Annotated[int, Meta(gt=0, le=100)] = 8
    guard_floor: Guard = "off"
    guard_dir: Path | None = None
    guard_encoder: Path | None = None
    help_text: NonBlank | None = None
    help_instruction: NonBlank | None = None
    refusal_text: NonBlank | None = None
    notices: str = ""
    notices_file: Path | None = None
    webhook_url: Annotated[str, Meta(pattern="^https?://[^/]")] | None = None
    webhook_secret: Annotated[str, Meta(min_length=16)] | None = None
    webhook_events: str = ""
    correct_drift: bool = False
    ai_reminder: bool = False
    ai_reminder_seconds: Annotated[int, Meta(gt=0, le=10**9)] = 3 * 3600

    def __post_init__(self) -> None:
        if unknown := {*listed(self.webhook_events)} - {*WEBHOOK_EVENTS}:
            known = ", ".join(WEBHOOK_EVENTS)
            raise ValueError(f"{PREFIX}WEBHOOK_EVENTS has {min(unknown)}, not one of {known}")
        if self.webhook_url and not self.webhook_secret:
            raise ValueError(f"{PREFIX}WEBHOOK_URL needs {PREFIX}WEBHOOK_SECRET")

    @classmethod
    def load(cls, **flags: object) -> Self:
        """Read the settings from the environment. Flags that were given override it."""
        values: dict[str, object] = {
            name: value
            for name in cls.__struct_fields__
            if (value := flags.get(name) or os.environ.get(PREFIX + name.upper()))
        }
        try:
            return msgspec.convert(
                values, cls, strict=False, dec_hook=lambda _, path: Path(path).expanduser()
            )
        except msgspec.ValidationError as error:
            raise SetupError(f"A {PREFIX}* setting is not valid: {error}") from error

    def to_env(self) -> dict[str, str]:
        values = msgspec.structs.asdict(self)
        return {PREFIX + k.upper(): str(value) for k, value in values.items() if value is not None}

    @property
    def origins(self) -> list[str]:
        return [origin.rstrip("/") for origin in listed(self.cors_origins)]

    def load_profile(self) -> Profile:
        return choose_profile(load_profiles(self.profiles_file), self.profile)

    def load_policy(self) -> Policy:
        known = dict(NOTICE_TEXTS)
        if self.notices_file:
            known |= read_toml(self.notices_file, dict[str, NonBlank], 'of probe = "text"')
        known[DANGER] = self.help_text or known[DANGER]
        names = [DANGER, *listed(self.notices)]
        if unknown := [name for name in names if name not in known]:
            raise SetupError(
                f"{PREFIX}NOTICES has {unknown[0]}, which has no text. Choose from "
                f"{', '.join(known)}, or give it one in {PREFIX}NOTICES_FILE."
            )
        return Policy(
            self.guard_floor,
            {name: known[name] for name in names},
            self.help_instruction or HELP_INSTRUCTION,
            self.refusal_text or REFUSAL_TEXT,
            {name: known.get(name, text) for name, text in REPLACEMENTS.items()},
            self.guard_dir,
            self.guard_encoder,
            listed(self.webhook_events),
            self.correct_drift,
            known.get(AI_REMINDER, REMINDER_TEXT) if self.ai_reminder else None,
            self.ai_reminder_seconds,
        )

    def require_redis_url(self) -> str:
        if not self.redis_url:
            raise SetupError(f"Set {PREFIX}REDIS_URL, or use `driftglass up`, which starts Redis.")
        return self.redis_url


def listed(setting: str) -> list[str]:
    return setting.replace(",", " ").split()


def choose_profile(profiles: dict[str, Profile], name: str) -> Profile:
    if name not in profiles:
        raise InvalidInput(f"must be one of {', '.join(profiles)}", field="profile")
    return profiles[name]
