"""The table, the JSON and the chart that scripts/bench writes."""
import json
import math
from dataclasses import asdict, dataclass
from html import escape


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


def chart(rows):
    """A bar for each ratio that has a target, on a logarithmic axis around 1."""
    width, left, step, least, most = 900, 400, 16, 1 / 16, 4

    def x_of(ratio):
        return left + (width - left - 50) * math.log(min(max(ratio, least), most) / least) / math.log(most / least)

    def text(x, y, words, extra=""):
        return f'<text x="{x:.0f}" y="{y}" {extra}>{escape(words)}</text>'

    shapes = [text(10, 20, "Falx's time over its peer's. Left of 1 is faster; a black tick is the target.")]
    y = 44
    for device, own in by_device([row for row in rows if row.limit and row.ratio]):
        shapes.append(text(10, y + 12, device, 'font-weight="bold"'))
        bottom = y + step * (len(own) + 1)
        for mark in (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4):
            shapes.append(text(x_of(mark), y + 12, f"{mark:g}", 'text-anchor="middle" fill="#666"'))
            shapes.append(f'<path d="M{x_of(mark):.0f} {y + step}V{bottom}" stroke="#ddd"/>')
        for row in own:
            y += step
            start, end = sorted((x_of(1), x_of(row.ratio)))
            colour = "#d55e00" if row.is_missed else "#0072b2"
            shapes.append(text(left - 8, y + 12, f"{row.label} / {row.peer}", 'text-anchor="end"'))
            shapes.append(f'<rect x="{start:.0f}" y="{y + 3}" width="{max(end - start, 1):.0f}" height="11" fill="{colour}"/>')
            shapes.append(f'<path d="M{x_of(row.limit):.0f} {y + 1}v15" stroke="black"/>')
            shapes.append(text(width - 8, y + 12, f"{row.ratio:.2f}", f'text-anchor="end" fill="{colour}"'))
        y += 2 * step
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" font-family="sans-serif" font-size="12">\n'
            f'<rect width="{width}" height="{y}" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n")


def write_reports(rows, folder):
    """Gives the table."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.json").write_text(json.dumps([asdict(row) for row in rows], indent=1) + "\n")
    (folder / "results.md").write_text(table(rows))
    (folder / "ratios.svg").write_text(chart(rows))
    return table(rows)
