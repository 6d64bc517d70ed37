"""The calibration study: its protocol, its participants' data, and its statistics."""
