"""The GPU's fast path: paged flash attention, and decode steps replayed as CUDA graphs."""
