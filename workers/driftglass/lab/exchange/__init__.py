"""Exchanging data with other tools: vectors in and out, and captured activations. Internal."""
