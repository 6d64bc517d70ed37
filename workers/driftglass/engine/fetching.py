"""Finding a profile's model on disk, or downloading it."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import structlog
from huggingface_hub import errors as hub
from huggingface_hub import hf_hub_download

from driftglass.core.errors import SetupError
from driftglass.core.profiles import Profile

SHARD_INDEX = "model.safetensors.index.json"
OPTIONAL_FILES = (
    SHARD_INDEX,
    "generation_config.json",
    "chat_template.jinja",
    "tokenizer_config.json",
    "tokenizer.json",
    "tokenizer.model",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "merges.txt",
)

log = structlog.get_logger()


def fetch(profile: Profile) -> Path:
    """The folder with the profile's model, downloaded first if need be.

    Each file is fetched by name, and all from one commit. Not every mirror of the Hub lists files.
    """
    if folder := _own_folder(profile):
        return folder
    log.info("fetching model", model=profile.model)
    folder = fetch_config(profile)
    with _explaining(profile), ThreadPoolExecutor() as pool:
        list(pool.map(partial(_download_if_any, profile, folder), OPTIONAL_FILES))
        download = partial(hf_hub_download, profile.model, revision=folder.name)
        list(pool.map(download, _missing_weights(folder)))
    return folder


def fetch_config(profile: Profile) -> Path:
    """Download config.json if need be, and return the model's folder, which may hold no more."""
    if folder := _own_folder(profile):
        return folder
    with _explaining(profile):
        return Path(hf_hub_download(profile.model, "config.json", revision=profile.revision)).parent


def fetch_files(model: str, revision: str, names: Sequence[str], advice: str) -> Path:
    """The folder with these files of a model that belongs to no profile."""
    if Path(model).is_dir():
        return Path(model)
    log.info("fetching model", model=model)
    try:
        paths = [hf_hub_download(model, name, revision=revision) for name in names]
    except OSError as error:
        raise SetupError(
            f"Cannot download {model}. Check the connection, or {advice}. The cause: {error}"
        ) from error
    return Path(paths[0]).parent


def bytes_to_download(profile: Profile) -> int:
    """The size of the weights that are not on disk yet. Asking for it proves access to them."""
    folder = fetch_config(profile)
    if _own_folder(profile):
        if missing := _missing_weights(folder):
            raise SetupError(f"{folder} has no {missing[0]}. It must hold safetensors weights.")
        return 0
    with _explaining(profile):
        _download_if_any(profile, folder, SHARD_INDEX)
        return sum(
            hf_hub_download(profile.model, name, revision=folder.name, dry_run=True).file_size or 0
            for name in _missing_weights(folder)
        )


def _own_folder(profile: Profile) -> Path | None:
    folder = Path(profile.folder or profile.model).expanduser()
    if profile.folder and not folder.is_dir():
        raise SetupError(f"{folder} is not a folder. Correct `folder` in profile {profile.name}.")
    return folder if folder.is_dir() else None


def _download_if_any(profile: Profile, folder: Path, name: str) -> None:
    """Download a file unless the model has none. Raises if the Hub cannot be reached.

    The weights come last, so once they are on disk, a model also starts with no network.
    """
    try:
        hf_hub_download(profile.model, name, revision=folder.name)
    except hub.EntryNotFoundError as error:
        # A mirror's plain 404 comes wrapped in the same error as a lost connection.
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if getattr(response, "status_code", None) != 404 and _missing_weights(folder):
            raise


def _missing_weights(folder: Path) -> list[str]:
    names = ["model.safetensors"]
    if (index := folder / SHARD_INDEX).exists():
        names = sorted({*json.loads(index.read_bytes())["weight_map"].values()})
    return [name for name in names if not (folder / name).exists()]


@contextmanager
def _explaining(profile: Profile) -> Iterator[None]:
    try:
        yield
    except hub.GatedRepoError as error:
        raise SetupError(
            f"{profile.model} is gated. Accept its licence at "
            f"https://huggingface.co/{profile.model}, then run `hf auth login` or set HF_TOKEN."
        ) from error
    except (hub.RepositoryNotFoundError, hub.RevisionNotFoundError, hub.HFValidationError) as error:
        raise SetupError(
            f"{profile.model} (revision {profile.revision}) is neither a folder nor on the Hub. "
            f"Check profile {profile.name}; for a private model, set HF_TOKEN."
        ) from error
    except OSError as error:
        raise SetupError(
            f"Cannot download {profile.model}. Check the connection and, if the model is gated, "
            f"that HF_TOKEN has access; or set `folder` in profile {profile.name} to a copy on "
            f"disk. The cause: {error}"
        ) from error
