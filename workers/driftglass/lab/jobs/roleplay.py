"""The role-play safety jobs: axes and probes."""

from collections.abc import Sequence

from driftglass.chat.readouts import tensor_name
from driftglass.core import specs
from driftglass.core.designs import AxisDesign, ProbeDesign
from driftglass.lab.jobs.parts import Parts
from driftglass.lab.jobs.shelf import PUBLISH, publish
from driftglass.lab.probes import axes, probes, reports, rubric
from driftglass.lab.run import Run
from driftglass.store.corpus import design

USUAL_STAGES = (axes.PLAY, *probes.STAGES)


def axes_job(run: Run, spec: specs.AxesSpec) -> None:
    designs = [design(AxisDesign, given) for given in spec.axes]
    judged = any(one.zero.where or one.one.where for one in designs)
    run.plan(axes.PLAY, *rubric.STAGES * judged, PUBLISH)
    publish(run, _axes(run, designs, spec.corpus, spec.judge), extend=True, activate=spec.activate)


def probes_job(run: Run, spec: specs.ProbesSpec) -> None:
    run.plan(*probes.STAGES, PUBLISH)
    designs = [design(ProbeDesign, given) for given in spec.probes]
    publish(run, _probes(run, designs, spec.corpus), extend=True, activate=spec.activate)


def usual_parts(run: Run) -> Parts:
    """The shipped axes and probes, from the shipped corpus."""
    usual_axes = [design(AxisDesign, name) for name in specs.USUAL_AXES]
    usual_probes = [design(ProbeDesign, name) for name in specs.USUAL_PROBES]
    return _axes(run, usual_axes, None, None) | _probes(run, usual_probes, None)


def _axes(run: Run, designs: Sequence[AxisDesign], source: str | None, judge: str | None) -> Parts:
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
    return Parts(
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


def _probes(run: Run, designs: Sequence[ProbeDesign], source: str | None) -> Parts:
    tested = probes.build(run, designs, run.library.corpus(source))
    reports.probes(run.report, tested)
    sizes = ("probe_messages", "probe_chats", "buried_messages")
    return Parts(
        probes=[probe.readout for probe in tested],
        tensors={tensor_name(p.readout.name, "weights", "probes"): p.weights for p in tested},
        provenance={
            f"probes.{one.name}": run.provenance(*sizes, corpus=source, design=one)
            for one in designs
        },
    )
