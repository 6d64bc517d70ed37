"""Finding a profile's model on disk, or downloading it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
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
    """The folder with the profile's model, downloaded first if need be."""
    folder = Path(profile.folder or profile.model).expanduser()
    if folder.is_dir():
        return folder
    if profile.folder:
        raise SetupError(f"{folder} is not a folder. Correct `folder` in profile {profile.name}.")
    log.info("fetching model", model=profile.model)
    try:
        return _download(profile.model, profile.revision)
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


def _download(model: str, revision: str) -> Path:
    """Each file by name, and all from one commit. Not every mirror of the Hub lists files."""
    folder = Path(hf_hub_download(model, "config.json", revision=revision)).parent
    download = partial(hf_hub_download, model, revision=folder.name)

    def download_if_any(name: str) -> None:
        with suppress(hub.EntryNotFoundError):
            download(name)

    with ThreadPoolExecutor() as pool:
        list(pool.map(download_if_any, OPTIONAL_FILES))
        weights = {"model.safetensors"}
        if (index := folder / SHARD_INDEX).exists():
            weights = set(json.loads(index.read_bytes())["weight_map"].values())
        list(pool.map(download, weights))
    return folder
