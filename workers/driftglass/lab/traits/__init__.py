"""Trait vectors: extraction, layer choice and calibration. Internal."""
