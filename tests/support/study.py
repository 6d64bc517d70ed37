"""The example study file, filled in as a researcher would."""

from importlib.resources import files

UNFILLED = files("driftglass.study").joinpath("example.yaml").read_text("utf-8")
STUDY = (
    UNFILLED.replace("[team and institution]", "a test")
    .replace("[contact]", "nobody")
    .replace("YOUR-CODE", "C0DE")
)
