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

    @property
    def ratio(self):
        return self.subject_ms / self.peer_ms if self.subject_ms and self.peer_ms else None

    @property
    def is_missed(self):
        return bool(self.limit and self.ratio and round(self.ratio, 3) > self.limit)

    @property
    def label(self):
        name, _, size = self.workload.partition("/")
        if size.isdigit() and int(size) > 1000 and int(size).bit_count() == 1:
            size = f"2^{int(size).bit_length() - 1}"
        return ", ".join(filter(None, [name, self.subject.removeprefix("falx").strip(), size]))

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


def table(rows):
    def number(value, form):
        return format(value, form) if value else ""

    lines = []
    for device, own in by_device(rows):
        lines += [f"### {device}", "", "| Workload | Falx, ms | Peer | Peer, ms | Ratio | Target |", "|---|--:|---|--:|--:|---|"]
        lines += [f"| {row.label} | {number(row.subject_ms, '.4g')} | {row.peer} | {number(row.peer_ms, '.4g')} "
                  f"| {number(row.ratio, '.3f')} | {row.verdict} |" for row in own]
        lines.append("")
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
