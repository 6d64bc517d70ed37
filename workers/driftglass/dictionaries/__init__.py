"""Sparse dictionaries: reading their files, and turning activations into features."""
