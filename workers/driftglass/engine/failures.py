"""Classifying an error in a forward pass: what its request is told, and whether it is fatal."""

import structlog
import torch

from driftglass.core.errors import ModelFailure, OutOfMemory

log = structlog.get_logger()


def explain(error: Exception) -> ModelFailure:
    log.error("request failed", exc_info=error)
    if _is_out_of_memory(error):
        return OutOfMemory()
    return ModelFailure(f"The model failed on this request ({type(error).__name__}).")


def is_fatal(error: Exception, device: torch.device) -> bool:
    """Whether the process must restart. After some CUDA errors, every later call fails."""
    if _is_out_of_memory(error):
        return False
    try:
        torch.zeros(1, device=device).item()
    except RuntimeError:
        return True
    return isinstance(error, torch.AcceleratorError)


def _is_out_of_memory(error: Exception) -> bool:
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    return "allocate memory" in str(error)  # The CPU's allocator raises a plain RuntimeError.
