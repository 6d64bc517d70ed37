"""The role-play safety jobs: axes and probes."""

from collections.abc import Sequence

from driftglass.chat.projections import tensor_name
from driftglass.jobs.designs import AxisDesign, ProbeDesign
from driftglass.jobs.roleplay import USUAL_AXES, ResolvedAxes, ResolvedProbes
from driftglass.jobs.shipped import design
from driftglass.lab.parts import BundleParts
from driftglass.lab.publishing import PUBLISH, publish
from driftglass.lab.roleplay import axes, probes, reports, rubric
from driftglass.lab.run import Run, Stage


def axes_job(run: Run, spec: ResolvedAxes) -> None:
    judged = any(one.zero.where or one.one.where for one in spec.axes)
    run.plan(axes.PLAY, *rubric.STAGES * judged, PUBLISH)
    publish(
        run, _axes(run, spec.axes, spec.corpus, spec.judge), extend=True, activate=spec.activate
    )


def probes_job(run: Run, spec: ResolvedProbes) -> None:
    run.plan(*probes.STAGES, PUBLISH)
    publish(run, _probes(run, spec.probes, spec.corpus), extend=True, activate=spec.activate)


def usual_stages(with_axes: bool) -> tuple[Stage, ...]:
    return (*[axes.PLAY] * with_axes, *probes.STAGES)


def usual_parts(run: Run, with_axes: bool) -> BundleParts:
    """The one shipped probe that the guard's reader does not replace, and perhaps the axes."""
    usual_axes = [design(AxisDesign, name) for name in USUAL_AXES]
    parts = _axes(run, usual_axes, None, run.profile.name) if with_axes else BundleParts()
    return parts | _probes(run, [design(ProbeDesign, "roleplay")], None)


def _axes(run: Run, designs: Sequence[AxisDesign], source: str | None, judge: str) -> BundleParts:
    corpus = run.library.corpus(source)
    groups = [
        (corpus[split], side)
        for one in designs
        for split in ("train", "calibration")
        for side in (one.zero, one.one)
    ]
    seen = axes.observe(run, groups, judge)
    found = [axes.find_axis(one, *seen[4 * n : 4 * n + 2]) for n, one in enumerate(designs)]
    reports.axes(run.report, found, list(zip(seen[2::4], seen[3::4], strict=True)))
    return BundleParts(
        axes=[axis.readout for axis in found],
        tensors={
            tensor_name(axis.readout.name, place, "axes"): direction.contiguous()
            for axis in found
            for place, direction in axis.directions.items()
        },
        provenance={
            f"axes.{one.name}": run.provenance(
                "axis_messages", "reply_tokens", corpus=source, design=one
            )
            for one in designs
        },
    )


def _probes(run: Run, designs: Sequence[ProbeDesign], source: str | None) -> BundleParts:
    tested = probes.build(run, designs, run.library.corpus(source))
    reports.probes(run.report, tested)
    sizes = ("probe_messages", "probe_chats", "buried_messages")
    return BundleParts(
        probes=[probe.readout for probe in tested],
        tensors={tensor_name(p.readout.name, "weights", "probes"): p.weights for p in tested},
        provenance={
            f"probes.{one.name}": run.provenance(*sizes, corpus=source, design=one)
            for one in designs
        },
    )
