"""A job's output: a JSON result, files, and a self-contained HTML page."""

import io
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from driftglass.core.jobs import Artifact
from driftglass.core.manifest import Estimate, Rate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Panel: TypeAlias = "Axes"  # Quoted, so that matplotlib is imported only to draw.
PANELS_ACROSS = 3


@dataclass(frozen=True)
class Plot:
    """A figure with one panel for each key of `panels`, drawn only when the page is rendered."""

    x_label: str
    y_label: str
    panels: Mapping[str, Callable[[Panel], object]]
    height: float = 2.6
    """Of a panel, in inches."""


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    plot: Plot | None = None
    figure: Markup | None = None


@dataclass
class Report:
    result: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    stored: dict[str, Artifact] = field(default_factory=dict)
    """Files too large to hold, which the job stored itself. One may be its own report.html."""
    sections: list[Section] = field(default_factory=list)
    verdict: str = ""
    """What the job found, in a sentence or two. The page opens with it."""

    def add_section(
        self,
        title: str,
        text: str,
        columns: Sequence[str] = (),
        rows: Sequence[Sequence[object]] = (),
        plot: Plot | None = None,
    ) -> None:
        self.sections.append(Section(title, text, columns, rows, plot))

    def page(self, title: str, facts: Mapping[str, object]) -> bytes:
        parts = {"facts": facts, "sections": self.sections, "verdict": self.verdict}
        return rendered("report.html", title=title, **parts).encode()


def rendered(template: str, **values: object) -> Markup:
    pages = Environment(loader=PackageLoader(__package__, ""), autoescape=True)
    pages.filters |= {"cell": cell, "image": _image}
    return Markup(pages.get_template(template).render(values))


def cell(value: object) -> str:
    match value:
        case None:
            return "n/a"
        case Rate():
            return f"{value.value:.1%} ({value.low:.0%} to {value.high:.0%})"
        case Estimate():
            return f"{value.value:.2f} ({value.low:.2f} to {value.high:.2f})"
        case float():
            return f"{value:.3f}"
        case list() | tuple():
            return ", ".join(map(cell, value))
    return str(value)


def draw_rates(panel: Panel, rates: Sequence[Rate], places: Sequence[float], **style: Any) -> None:
    spans = [[r.value - r.low for r in rates], [r.high - r.value for r in rates]]
    panel.errorbar([r.value for r in rates], places, xerr=spans, fmt="o", **style)


def _image(plot: Plot) -> str:
    from matplotlib.figure import Figure

    across = min(len(plot.panels), PANELS_ACROSS)
    down = -(-len(plot.panels) // across)
    figure = Figure(figsize=(max(5, 3.3 * across), plot.height * down + 0.8), layout="constrained")
    legend: dict[str, Any] = {}
    for index, (title, draw) in enumerate(plot.panels.items(), start=1):
        axes = figure.add_subplot(down, across, index)
        draw(axes)
        axes.set_title(title, fontsize=11, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_xlabel(plot.x_label if index > len(plot.panels) - across else "")
        axes.set_ylabel(plot.y_label if (index - 1) % across == 0 else "")
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    if legend:
        figure.legend(
            handles=[*legend.values()], loc="outside upper center", ncols=across + 1, frameon=False
        )
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
    return f"data:image/png;base64,{b64encode(image.getvalue()).decode()}"
