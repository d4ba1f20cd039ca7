"""The rows that scripts/bench measures, as a table and as data."""
import csv
import json
from dataclasses import asdict, dataclass, fields

from chart import chart


@dataclass
class Row:
    device: str
    workload: str
    subject: str
    subject_ms: float | None
    peer: str
    peer_ms: float | None
    limit: float | None
    wrong: bool = False
    peer_wrong: bool = False
    unit: str = "ms"  # of both figures; MiB in a contest of memory

    @property
    def ratio(self):
        return self.subject_ms / self.peer_ms if self.subject_ms and self.peer_ms else None

    @property
    def is_missed(self):
        return bool(self.limit and self.ratio and round(self.ratio, 3) > self.limit)

    @property
    def name(self):
        return ", ".join(filter(None, [self.workload.partition("/")[0], self.subject.removeprefix("falx").strip()]))

    @property
    def size(self):
        size = self.workload.partition("/")[2]
        is_power = size.isdigit() and int(size) > 1000 and int(size).bit_count() == 1
        return f"2^{int(size).bit_length() - 1}" if is_power else size

    @property
    def label(self):
        return ", ".join(filter(None, [self.name, self.size]))

    @property
    def verdict(self):
        if self.wrong:
            return "**wrong result**"
        if self.ratio is None:
            return "peer not installed"
        verdict = "" if not self.limit else f"**missed**: {self.limit:g}" if self.is_missed else f"met: {self.limit:g}"
        return verdict + " (the peer's result is wrong)" * self.peer_wrong


def by_device(rows):
    return [(device, [row for row in rows if row.device == device]) for device in dict.fromkeys(row.device for row in rows)]


def target_lines(rows):
    def figure(value, unit):
        return f"{value:.4g}" + f" {unit}" * (unit != "ms") if value else ""

    yield from ["| Workload | Falx, ms | Peer | Peer, ms | Ratio | Target |", "|---|--:|---|--:|--:|---|"]
    for row in rows:
        ratio = f"{row.ratio:.3f}" if row.ratio else ""
        yield (f"| {row.label} | {figure(row.subject_ms, row.unit)} | {row.peer} | {figure(row.peer_ms, row.unit)} "
               f"| {ratio} | {row.verdict} |")


def other_lines(rows):
    """One line for all sizes of a workload."""
    yield from ["| Workload without a target | Peer | Ratio at each size |", "|---|---|---|"]
    for name, peer in dict.fromkeys((row.name, row.peer) for row in rows):
        sizes = [f"{row.size}: {row.ratio:.2f}" for row in rows if (row.name, row.peer) == (name, peer)]
        yield f"| {name} | {peer} | {'; '.join(sizes)} |"


def table(rows):
    lines = []
    for device, own in by_device(rows):
        lines += [f"### {device}", "", *target_lines([row for row in own if row.limit or row.verdict]), ""]
        if others := [row for row in own if not row.limit and not row.verdict]:
            lines += [*other_lines(others), ""]
    return "\n".join(lines)


def write_csv(rows, file):
    """Comparisons with a peer that is not installed are left out."""
    with file.open("w", newline="") as output:
        lines = csv.DictWriter(output, [*(each.name for each in fields(Row)), "ratio"], lineterminator="\n")
        lines.writeheader()
        for row in filter(lambda row: row.ratio, rows):
            values = asdict(row) | {"ratio": row.ratio}
            lines.writerow({key: f"{value:.5g}" if isinstance(value, float) else value for key, value in values.items()})


def read_csv(file):
    with file.open(newline="") as lines:
        return [Row(line["device"], line["workload"], line["subject"], float(line["subject_ms"]), line["peer"],
                    float(line["peer_ms"]), float(line["limit"] or 0), line["wrong"] == "True",
                    line["peer_wrong"] == "True", line["unit"]) for line in csv.DictReader(lines)]


def write_reports(rows, means, folder):
    """Gives the table. Only that has the `means`, so that the data holds nothing but measurements."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.json").write_text(json.dumps([asdict(row) for row in rows], indent=1) + "\n")
    (folder / "results.md").write_text(table(rows + means))
    write_csv(rows, folder / "results.csv")
    (folder / "ratios.svg").write_text(chart(by_device(rows), lambda row: f"{row.name} / {row.peer}"))
    return table(rows + means)
