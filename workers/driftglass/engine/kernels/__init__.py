"""The CPU's fast path: Llama's blocks in C, over weights repacked in 8 bits."""
