"""The serving benchmark. Only the rows that are Driftglass import it."""
