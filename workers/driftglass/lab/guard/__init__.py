"""Training, calibrating and testing the guard's reader."""
