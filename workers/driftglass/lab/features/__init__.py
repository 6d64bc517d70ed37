"""Explaining a behaviour: dictionaries, the atlas, neurons, causal edits and graphs."""
