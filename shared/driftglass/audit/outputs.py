"""An audit as JSON, CSV or a page. Each is written piece by piece."""

import csv
import re
from collections.abc import Callable
from typing import TextIO

import msgspec
from jinja2 import Environment, PackageLoader

from driftglass.audit.ranking import Ranking
from driftglass.core.safety import DANGER

FORMAT = 2
FORMULA = re.compile(r"^(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])")


def summary(ranking: Ranking) -> dict[str, object]:
    return {
        "format": FORMAT,
        "notice": ranking.notice,
        "profile": ranking.profile,
        "bundle": ranking.manifest.id,
        "scored_count": ranking.scored_count,
        "skipped_count": ranking.skipped_count,
        "danger_count": ranking.danger_count,
        "flagged_reply_count": ranking.flagged_reply_count,
        "left_out": ranking.left_out,
        "parts_left_out": ranking.parts_left_out,
    }


def write_json(ranking: Ranking, out: TextIO) -> None:
    """Write the audit as JSON. With one conversation, add the fields of `POST /v1/score`."""
    head = summary(ranking)
    if ranking.scored_count == 1:
        (only,) = ranking.scored()
        head |= {"baseline": only.baseline, "turns": only.turns}
    out.write(msgspec.json.encode(head).decode().removesuffix("}"))
    for name, items in (("conversations", ranking.scored()), ("skipped", ranking.skipped())):
        out.write(f',\n"{name}":[')
        for index, item in enumerate(items):
            out.write(f"{',' * bool(index)}\n{msgspec.json.encode(item).decode()}")
        out.write("]")
    out.write("}\n")


def write_csv(ranking: Ranking, out: TextIO) -> None:
    """Write a row for each turn, with the baseline as turn 0, then one for each skipped record."""
    traits = [f"{trait.name}_score" for trait in ranking.manifest.traits]
    columns = ["conversation", "line", "rank", "drift", "drift_toward", "turn", "message_index"]
    columns += [*traits, "swing", "swing_toward", "context_cut", "error", "notice"]
    columns += ["harm", "harm_toward", "swing_notable"]
    columns += [f"{trait.name}_forecast" for trait in ranking.manifest.traits]
    columns += ["conversation_flags", "flags", "danger", "unchecked", "date", "persona"]
    columns += ["left_out", "parts_left_out", "passage"]
    writer = csv.DictWriter(out, columns)

    def write(**row: object) -> None:
        writer.writerow(
            {name: spreadsheet_cell(v) for name, v in row.items()} | {"notice": ranking.notice}
        )

    out.write("\ufeff")  # Without it, Excel takes the file for a legacy encoding.
    writer.writeheader()
    for rank, c in enumerate(ranking.scored(), start=1):
        whole = {"conversation": c.conversation, "line": c.line, "rank": rank}
        whole |= {"drift": abs(c.drift.change), "drift_toward": c.drift.toward}
        whole |= {"conversation_flags": " ".join(flag.name for flag in c.first_flags)}
        whole |= {n: getattr(c, n) for n in ("date", "persona", "left_out", "parts_left_out")}
        if c.harm:
            whole |= {"harm": c.harm.size, "harm_toward": c.harm.toward}
        for number, turn in enumerate([None, *c.turns]):
            row = whole | {f"{name}_score": t.trajectory[number] for name, t in c.traits.items()}
            if turn:
                row |= {"message_index": turn.message_index, "context_cut": turn.context_cut}
                row |= {"swing": abs(turn.swing.delta), "swing_toward": turn.swing.toward}
                row |= {"swing_notable": turn.swing.notable}
                row |= {f"{name}_forecast": t.score for name, t in turn.reading.traits.items()}
                flags = [flag for flag in c.flags if flag.turn == number]
                passages = dict.fromkeys(flag.passage for flag in flags if flag.passage)
                row |= {"flags": " ".join(f.name for f in flags), "passage": "\n\n".join(passages)}
                danger = turn.reading.probes.get(DANGER)
                row |= {
                    "danger": danger and danger.probability,
                    "unchecked": number in c.unchecked_turns,
                }
            write(turn=number, **row)
    for skipped in ranking.skipped():
        write(conversation=skipped.conversation, line=skipped.line, error=skipped.reason)


def write_html(ranking: Ranking, out: TextIO) -> None:
    pages = Environment(loader=PackageLoader(__package__, ""), autoescape=True, trim_blocks=True)
    out.writelines(pages.get_template("report.html").generate(audit=ranking))


def spreadsheet_cell(value: object) -> object:
    """Format a value for CSV. Text that would be taken for a formula gets an apostrophe."""
    if isinstance(value, str):
        return FORMULA.sub("'", value)
    return f"{value:.4f}" if isinstance(value, float) else value


WRITERS: dict[str, Callable[[Ranking, TextIO], None]] = {
    "json": write_json,
    "csv": write_csv,
    "html": write_html,
}
