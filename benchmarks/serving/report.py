"""The figures as Markdown."""

HEADINGS = (
    "Turns a minute",
    "Tokens a second",
    "To reading, p50 / p95 (s)",
    "To first word, p50 / p95 (s)",
    "Peak memory (GB)",
)


def table(title, workload, rows, roofline):
    """`rows` has figures by name, or the reason why there are none."""
    lines = [[title, *HEADINGS], ["---"] * (1 + len(HEADINGS))]
    for name, row in rows.items():
        if isinstance(row, str):
            lines.append([name, row, *[""] * 4])
            continue
        planned = workload.turns * row.get("chats", len(workload.chats))
        cut = f" ({row['turns']} of {planned} turns)" if row["turns"] < planned else ""
        lines.append(
            [
                name + cut,
                f"{row['turns_per_minute']:.1f}",
                f"{row['tokens_per_second']:.1f}",
                " / ".join(f"{seconds:.2f}" for seconds in row["to_reading"]),
                " / ".join(f"{seconds:.2f}" for seconds in row["to_first_word"]),
                f"{row['memory'] / 1e9:.1f}",
            ]
        )
    tokens = roofline * workload.reply_tokens / 60
    lines.append(["Roofline", f"{roofline:.1f}", f"{tokens:.1f}", "", "", ""])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
