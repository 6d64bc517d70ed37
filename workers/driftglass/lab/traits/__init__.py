"""Trait vectors and their jobs: extraction, layer choice, calibration and evaluation. Internal."""
