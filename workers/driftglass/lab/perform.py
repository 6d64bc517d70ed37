"""Running a job of any kind, and storing its result, report and files."""

from pkgutil import resolve_name

import msgspec

from driftglass.core.jobs import Outcome
from driftglass.jobs.registry import kind_of
from driftglass.lab.run import Run
from driftglass.storage.artifacts import KEPT


def perform(run: Run) -> Outcome:
    resolve_name(f"driftglass.lab.{kind_of(run.spec).function}")(run, run.spec)
    report, profile = run.report, run.profile
    report.result |= {"format": 2, "verdict": report.verdict}
    facts = {"Profile": profile.name, "Model": profile.model, "Precision": profile.precision}
    facts |= {
        key.title(): report.result[key]
        for key in ("bundle", "draft", "dictionary", "atlas", "adapter")
        if key in report.result
    }
    files = report.files | {
        "result.json": msgspec.json.format(msgspec.json.encode(report.result)) + b"\n",
        "report.html": report.page(f"Driftglass {run.spec.kind} job", facts),
    }
    artifacts = {name: run.store(data) for name, data in files.items()}
    if "atlas" in report.result:  # Later jobs name it, as they do a draft or a dictionary.
        run.library.artifacts.hold(report.result["atlas"], KEPT)
    return Outcome(msgspec.to_builtins(report.result), artifacts | report.stored)
