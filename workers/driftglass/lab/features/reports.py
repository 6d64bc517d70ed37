"""Results and report sections for the feature jobs."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from statistics import median

import msgspec
from markupsafe import Markup

from driftglass.core.atlas import EVIDENCE, PLACES, Atlas, AtlasEntry
from driftglass.core.features import feature_name
from driftglass.lab.features.effects import COHERENCE_MARGIN, Effect
from driftglass.lab.features.fidelity import Fit
from driftglass.lab.features.graphs import DRAWN, Worded, drawing
from driftglass.lab.features.neurons import Screened
from driftglass.lab.report import Panel, Plot, Report, Section, rendered


def dictionary(report: Report, fits: Sequence[Fit], losses: Sequence[float]) -> None:
    """Report fidelity. `losses` are unspliced, then with each layer spliced in, then with all."""
    clean, *each, together = losses
    rows = [
        msgspec.structs.asdict(fit) | {"spliced_loss": loss}
        for fit, loss in zip(fits, each, strict=True)
    ]
    report.result |= {"layers": rows, "loss": clean, "spliced_loss": together}
    layers = [fit.layer for fit in fits]
    report.verdict = (
        f"The dictionary explains {median(fit.variance_explained for fit in fits):.0%} of the "
        "variance, as the median of the layers measured. With all of their reconstructions "
        f"spliced in, the model's loss goes from {clean:.3f} to {together:.3f} nats a token."
    )

    def explained(axes: Panel) -> None:
        axes.plot(layers, [fit.variance_explained for fit in fits], "o")

    def added(axes: Panel) -> None:
        axes.plot(layers, [loss - clean for loss in each], "o")

    report.add_section(
        "Fidelity",
        "On the calibration split. Each loss has only that layer's reconstruction spliced in.",
        ("Layer", "Variance explained", "L0", "Spliced-in loss"),
        [list(row.values()) for row in rows],
        Plot("Layer", "", {"Variance explained": explained, "Loss added": added}),
    )


def atlas(report: Report, found: Atlas) -> None:
    """Add atlas.json and atlas.html, for any job that makes an atlas or adds evidence to one."""

    def facets(entry: AtlasEntry) -> dict[str, object]:
        effects = [(effect.contrast, effect.place) for effect in entry.effects]
        return {"sets": entry.sets, "evidence": entry.evidence, "effects": effects}

    script = files(__package__).joinpath("atlas.js").read_text("utf-8")
    report.files["atlas.json"] = msgspec.json.encode(found)
    report.files["atlas.html"] = rendered(
        "features/atlas.html",
        atlas=found,
        places=PLACES,
        levels=EVIDENCE,
        facets=facets,
        script=Markup(script),
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
    ).encode()
    report.result["atlas"] = sha256(report.files["atlas.json"]).hexdigest()


def contrasts(report: Report, found: Atlas) -> None:
    sets: dict[str, list[str]] = {}
    for entry in found.features:
        for name in entry.sets:
            sets.setdefault(name, []).append(entry.feature)
    report.result |= {
        "conversations": found.conversations,
        "contrasts": found.contrasts,
        "sets": sets,
    }
    tallies = [tally for one in found.contrasts for tally in one.places.values()]
    report.verdict = (
        f"Held-out characters confirmed {sum(t.confirmed for t in tallies)} of the "
        f"{sum(t.found for t in tallies)} effects found, against "
        f"{sum(one.shuffled.confirmed for one in found.contrasts)} with shuffled tags. "
        "An effect is an association, and does not show a cause."
    )
    report.add_section(
        "Contrasts",
        "The effects that half of the characters confirmed, of those that the other half "
        f"found. atlas.html describes {len(found.features)} features, and can be searched.",
        ("Contrast", *map(str.capitalize, PLACES), "With shuffled tags"),
        [
            (
                c.contrast,
                *(f"{t.confirmed} of {t.found}" for t in (*c.places.values(), c.shuffled)),
            )
            for c in found.contrasts
        ],
    )


def neurons(report: Report, target: str, conditions: Sequence[str], found: Screened) -> None:
    report.result |= {"conditions": conditions} | msgspec.structs.asdict(found)
    promoter, suppressor = (
        f"the strongest direct {role} is {some[0].neuron}" if some else f"no {role} was found"
        for role, some in (("promoter", found.promoters), ("suppressor", found.suppressors))
    )
    report.verdict = f"For {target} at the decision token, {promoter}, and {suppressor}."
    if found.filtered:
        report.verdict += " That leaves out neurons that write mostly to massive dimensions."
    columns = [f"{title}: {name}" for title in ("Adds", "Fires") for name in conditions]
    for title, some in {"Promoters": found.promoters, "Suppressors": found.suppressors}.items():
        report.add_section(
            f"{title} of {target}",
            "What each neuron adds to it directly, and how it fires, at the decision token."
            if some
            else "There are none.",
            ("Neuron", *columns, "Promotes"),
            [
                (n.neuron, *n.contributions, *n.activations, [*map(repr, n.promotes[:5])])
                for n in some
            ],
        )
    report.add_section(
        "Filtered out",
        "These would have been listed, but write mostly to massive dimensions.",
        ("Massive dimensions", "Neurons"),
        [(found.massive_dimensions or "none", found.filtered or "none")],
    )


def effects(report: Report, profile: str, found: Sequence[Effect]) -> None:
    rows = [msgspec.structs.asdict(one) | {"profile": profile} for one in found]
    report.result.setdefault("effects", []).extend(rows)

    def row(one: Effect) -> tuple[object, ...]:
        shift = min(one.shifts, key=lambda s: (s.q, -abs(s.over_baseline)))
        verdict = "changes replies" if one.established else "no effect shown"
        moved = (f"{100 * points:+.0f}" for points in (shift.over_baseline, shift.over_control))
        about = f"{shift.criterion.replace('_', ' ')}, {shift.condition}"
        return one.arm, verdict if one.coherent else "incoherent", about, *moved, shift.q

    report.add_section(
        f"Causal edits on {profile}",
        "An edit counts if it moves a rate past both no edit and its random control, and "
        f"costs at most {100 * COHERENCE_MARGIN:.0f} points of coherence.",
        ("Edit", "Verdict", "Clearest shift", "Points over no edit", "Over random", "q"),
        [*map(row, found)],
    )


def graph(report: Report, worded: Worded) -> None:
    found = worded.graph
    nodes = [*zip(found.nodes, found.influences, strict=True)]
    features = [
        {
            "feature": feature_name(node.layer, node.index),
            "position": node.position,
            "token": worded.tokens[node.position],
            "activation": node.value,
            "influence": influence,
            "label": worded.labels[node],
        }
        for node, influence in nodes
        if node.kind == "feature"
    ]
    report.result |= {
        "logits": {worded.labels[node]: chance for node, chance in nodes if node.kind == "logit"},
        "error_share": found.shares["error"],
        "shares": found.shares,
        "largest_gap": found.largest_gap,
        "active_features": found.active_features,
        "features": features,
    }
    report.verdict = (
        f"Traced features carry {found.shares['traced']:.0%} of the influence on the next token, "
        f"and the prompt's embeddings {found.shares['embedding']:.0%}. The graph does not explain "
        f"the {found.shares['error']:.0%} in error nodes, or the {found.shares['untraced']:.0%} in "
        "features that were not traced."
    )
    report.sections += [
        Section(
            "The graph",
            f"Pruning kept {len(features)} of {found.active_features} active features, and the "
            "strongest are drawn. Influence runs upwards, from the prompt's tokens to the next "
            "one. A solid edge excites, and a dashed one inhibits. graph.json has it all, for "
            "Neuronpedia.",
            figure=drawing(worded),
        ),
        Section(
            "Its strongest features",
            f"Edges and bias add up to each traced node within {found.largest_gap:.1e}.",
            ("Feature", "Position", "Token", "Activation", "Influence", "Label"),
            [
                list((row | {"token": repr(row["token"])}).values())
                for row in features[: DRAWN["feature"]]
            ],
        ),
    ]
