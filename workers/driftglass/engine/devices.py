"""Choosing a profile's device, and saying why there is no GPU."""

import subprocess

import torch

from driftglass.core.errors import SetupError
from driftglass.core.profiles import Profile

OLDEST_DRIVERS = {"12": 525, "13": 580}
"""By CUDA's major version."""


def choose_device(profile: Profile) -> str:
    if profile.device == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if profile.device == "cpu":
        return "cpu"
    if not torch.cuda.is_available():
        raise SetupError(
            f"Profile {profile.name} needs a GPU. {why_no_cuda()} On a CPU, use a profile such as "
            f'smol-360m, or set device = "cpu" for {profile.name} in a profiles file.'
        )
    if int(profile.device.partition(":")[2] or 0) >= (count := torch.cuda.device_count()):
        raise SetupError(
            f"Profile {profile.name} asks for {profile.device}, and the last GPU here is "
            f"cuda:{count - 1}."
        )
    return profile.device


def driver_version() -> str | None:
    """The NVIDIA driver's version, which nvidia-smi reports even where torch cannot use it."""
    command = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
    try:
        printed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        return None
    return next(iter(printed.stdout.split()), None)


def why_no_cuda() -> str:
    driver, cuda = driver_version(), torch.version.cuda
    if driver is None:
        return "No NVIDIA driver answers here. A container must be given the GPU."
    if cuda is None:
        return f"Driver {driver} is here, but torch {torch.__version__} was built without CUDA."
    if int(driver.split(".")[0]) < (oldest := OLDEST_DRIVERS.get(cuda.split(".")[0], 0)):
        return f"torch's CUDA {cuda} needs driver {oldest} or later, and this one is {driver}."
    return f"Driver {driver} is here, but CUDA {cuda} finds no GPU. Check CUDA_VISIBLE_DEVICES."
