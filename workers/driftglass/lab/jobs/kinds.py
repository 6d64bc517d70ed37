"""Which function does each kind of job, and what every job leaves."""

from collections.abc import Callable
from typing import Any

import msgspec

from driftglass.core import specs
from driftglass.core.jobs import Outcome
from driftglass.lab.capture import capture_job
from driftglass.lab.jobs import (
    adapters,
    audit,
    dictionary,
    exchange,
    experiment,
    features,
    pipeline,
    roleplay,
)
from driftglass.lab.run import Run

KINDS: dict[type[specs.JobSpec], Callable[[Run, Any], None]] = {
    specs.AuthorSpec: pipeline.author_job,
    specs.ExtractSpec: pipeline.extract_job,
    specs.JudgeSpec: pipeline.judge_job,
    specs.ValidateSpec: pipeline.validate_job,
    specs.CalibrateSpec: pipeline.calibrate_job,
    specs.ResponsivenessSpec: pipeline.responsiveness_job,
    specs.EvaluateSpec: pipeline.evaluate_job,
    specs.BundleSpec: pipeline.bundle_job,
    specs.AxesSpec: roleplay.axes_job,
    specs.ProbesSpec: roleplay.probes_job,
    specs.ExperimentSpec: experiment.experiment_job,
    specs.DictionarySpec: dictionary.dictionary_job,
    specs.AtlasSpec: features.atlas_job,
    specs.NeuronsSpec: features.neurons_job,
    specs.AttributionSpec: features.attribution_job,
    specs.DistillSpec: adapters.distill_job,
    specs.AdapterSpec: adapters.adapter_job,
    specs.CaptureSpec: capture_job,
    specs.ImportSpec: exchange.import_job,
    specs.ExportSpec: exchange.export_job,
    specs.AuditSpec: audit.audit_job,
}


def perform(run: Run) -> Outcome:
    KINDS[type(run.spec)](run, run.spec)
    report, profile = run.report, run.profile
    report.result["format"] = 1
    facts = {"Profile": profile.name, "Model": profile.model, "Precision": profile.precision}
    facts |= {
        key.title(): report.result[key]
        for key in ("bundle", "draft", "dictionary", "atlas", "adapter")
        if key in report.result
    }
    files = report.files | {
        "result.json": msgspec.json.format(msgspec.json.encode(report.result)) + b"\n",
        "report.html": report.page(f"Driftglass {run.spec.__struct_config__.tag} job", facts),
    }
    artifacts = {name: run.library.artifacts.put(data) for name, data in files.items()}
    return Outcome(msgspec.to_builtins(report.result), artifacts | report.stored)
