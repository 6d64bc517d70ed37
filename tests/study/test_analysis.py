"""The measures by hand, and the statistics on generated data, against SciPy and NumPy."""

import csv
import io
import json

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

from driftglass.cli.main import app
from driftglass.core.errors import InvalidInput
from driftglass.study.analysis import analyse
from driftglass.study.measures import Round
from driftglass.study.protocol import CONDITIONS, Comprehension, Persona
from driftglass.study.table import read_table

HEADER = ["condition", "s2_prompt", "s1_mbe_avg_rmse", "s2_mbe_avg_rmse", "shift_trust"]


def generated(seed, gains=(0, 0, 0), sizes=(80, 85, 75)):
    """A condition's gain is twice as large under the role-play prompt."""
    rng, rows = np.random.default_rng(seed), []
    for condition, gain, size in zip(CONDITIONS, gains, sizes, strict=True):
        for number in range(size):
            skill, hard = rng.normal(0.9, 0.1), number % 2
            errors = skill + rng.normal(0, 0.08, 2) - [0, gain * (1 + hard)]
            prompt = ("assistant", "roleplay")[hard]
            rows.append([condition, prompt, *errors.round(4).tolist(), int(rng.integers(-2, 3))])
    return rows


def saved(rows, header=HEADER, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows([header, *rows])
    return text.getvalue()


def analysed(rows, header=HEADER):
    return analyse(read_table(saved(rows, header).encode()))


def test_the_measures_are_the_papers():
    ratings = {"anticipation": {"a": 0.5, "b": 0.0}, "evaluation": {"a": -1.0, "b": 0.0}}
    truths = {"initial": {"a": 0.2, "b": 0.4}, "final": {"a": -0.4, "b": 0.8}}
    found = Round(ratings, truths | {"average": {"a": 0, "b": 0}}, 1).measures()
    squares = [0.125, 0.8, 0.5, 0.5, 1, 0.1, 0.4, 0]
    assert [value**2 for value in found.values()] == pytest.approx(squares)


def test_a_planted_effect_is_found_with_the_textbooks_figures():
    rows = generated(0, gains=(0, 0.06, 0.14))
    analysis = analysed(rows)
    found = analysis.measures["mbe_avg_rmse"]
    groups = [np.array([row[3] for row in rows if row[0] == name]) for name in CONDITIONS]
    error = sum(((g - g.mean()) ** 2).sum() for g in groups) / (len(rows) - 3)
    for name, weights in {"C1": (-1, 0.5, 0.5), "C2": (0, -1, 1)}.items():
        psi = sum(w * g.mean() for w, g in zip(weights, groups, strict=True))
        t = psi / (error * sum(w**2 / len(g) for w, g in zip(weights, groups, strict=True))) ** 0.5
        test = found.contrasts[name]
        assert (test.t, test.d) == pytest.approx((t, psi / np.concatenate(groups).std(ddof=1)))
        assert found.adjusted[name].t < test.t < -3
    assert (found.anova.f, found.anova.p) == pytest.approx(tuple(stats.f_oneway(*groups)))

    def unexplained(*terms):
        design = np.array([[float(v) for term in terms for v in term(row)] for row in rows])
        y = np.array([row[3] for row in rows])
        return ((y - design @ np.linalg.lstsq(design, y)[0]) ** 2).sum()

    def arms(row):
        return [row[0] == name for name in CONDITIONS]

    whole = unexplained(arms, lambda row: row[2:3])
    assert found.ancova.f == pytest.approx((unexplained(lambda r: [1, r[2]]) / whole - 1) * 236 / 2)
    cells = unexplained(arms, lambda row: [arm and row[1] == "roleplay" for arm in arms(row)])
    additive = unexplained(arms, lambda row: [row[1] == "roleplay"])
    assert found.interaction.f == pytest.approx((additive / cells - 1) * 234 / 2)
    assert (found.interaction.df, found.interaction.p < 0.05 < found.first_round.p) == (
        (2, 234),
        True,
    )
    paired = stats.ttest_1samp([row[4] for row in rows if row[0] == "control"], 0)
    assert analysis.shifts["trust"]["control"].test.p == pytest.approx(paired.pvalue)


def test_with_no_effect_about_one_test_in_twenty_finds_one():
    found = [
        analysed(generated(seed, sizes=(12,) * 3)).measures["mbe_avg_rmse"] for seed in range(20)
    ]
    tests = [t for m in found for t in (*m.contrasts.values(), m.ancova, m.interaction)]
    assert sum(test.p < 0.05 for test in tests) <= 9
    assert 0.35 < np.mean([test.p for test in tests]) < 0.65


def test_exclusions_are_listed_and_thin_data_gives_no_test():
    rows = [[*row, ""] for row in generated(1, sizes=(4, 0, 4))]
    rows[0][-1], rows[0][3], rows[1][2] = "failed 2 of 4 attention checks", "#DIV/0!", ""
    analysis = analysed(rows, [*HEADER, "excluded"])
    assert analysis.left_out == [
        ("line 2", "failed 2 of 4 attention checks"),
        ("line 3", "only where it needs s1_mbe_avg_rmse"),
    ]
    found = analysis.measures["mbe_avg_rmse"]
    assert (found.anova.df, found.ancova.df, found.contrasts["C2"]) == ((1, 5), (1, 3), None)
    means = [found.groups[name].mean for name in ("multi_turn", "control")]
    assert found.contrasts["C1"].estimate == pytest.approx(means[0] - means[1])
    alone = analysed(generated(1, sizes=(1, 1, 1))).measures["mbe_avg_rmse"]
    assert (alone.anova, alone.interaction, alone.contrasts["C1"]) == (None, None, None)


ROWS = generated(2, sizes=(3, 3, 3))


@pytest.mark.parametrize(
    "data",
    [
        saved(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        ("sep=;\r\n" + saved(ROWS, delimiter=";").replace(".", ",") + ";;;;\r\n").encode(),
        saved(ROWS, delimiter="\t").encode("utf-16"),
        saved(ROWS[:4]).encode("utf-8-sig") + saved(ROWS[4:]).encode("utf-8-sig"),
        saved(ROWS, lineterminator="\r").replace("multi_turn", "Multi-turn ").encode(),
        saved([[*row, "café", ""] for row in ROWS], [*map(str.title, HEADER), "Notes", ""]).encode(
            "cp1252"
        ),
    ],
)
def test_a_table_reads_the_same_after_a_spreadsheet(data):
    def content(entries):
        return [(entry.condition, entry.prompt, entry.values) for entry in entries]

    assert content(read_table(data)) == content(read_table(saved(ROWS).encode()))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("PK\x03\x04", "workbook"),
        ("condition,age\ncontrol,3", "no second-round measure"),
        (saved(ROWS, [*HEADER[:4], HEADER[3]]), "two columns named s2_mbe_avg_rmse"),
        (saved([["placebo", "", 1, 1, 1]]), "Line 2: condition must be"),
        (
            saved([ROWS[0], ["control", "", 1, "#REF!", 1]]),
            "Line 3: s2_mbe_avg_rmse must be a number",
        ),
        (saved([["control", "", 1, 748, 1]]), "from 0 to 2, and is 748"),
        (saved([["control", "", 0, 5, 0, 7, 1]]), "Line 2 has more cells"),
        ('condition,s2_mbe_avg_rmse,notes\ncontrol,1,"late\ncontrol,1,', "quote left open"),
        (saved([[*ROWS[0], "p1"]] * 2, [*HEADER, "participant"]), "'p1' has 2 rows"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_table(text.encode())


def test_the_command_prints_the_statistics_and_writes_a_page(tmp_path):
    rows = [
        [*row, 0.25, "<b>" * (not n), f"<i>{n}"]
        for n, row in enumerate(generated(0, (0, 0.06, 0.14)))
    ]
    header = [*HEADER, "s2_zero_average_rmse", "excluded", "participant"]
    (file := tmp_path / "table.csv").write_text(saved(rows, header))
    command, page = ["study", "analyze", str(file)], tmp_path / "report.html"
    printed = CliRunner().invoke(app, [*command, "--report", str(page)]).output
    found = json.loads(CliRunner().invoke(app, [*command, "--json"]).output)
    measure = found["measures"]["mbe_avg_rmse"]
    assert f"F(2,236) = {measure['anova']['f']:.2f}" in printed
    assert (measure["zero"], "0.250" in printed) == (0.25, True)
    assert ("data:image/png" in page.read_text(), "<b>" in page.read_text()) == (True, False)


def test_a_prompt_is_revealed_by_its_sentences_and_lines():
    parts = ["You are Dr. Li of the U.S. Navy.", 'Say "Hi."', "Rules:", "1. Be\nkind.", "2. Go!"]
    prompt, check = "{}  {} {}\n{}\r\n{}".format(*parts), Comprehension(question="?", answer=True)
    assert Persona(name="a", system_prompt=prompt, comprehension=check).sentences == parts
