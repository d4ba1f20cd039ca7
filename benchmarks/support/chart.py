"""Draws each ratio as a dot, on a logarithmic axis around 1."""
import math
import statistics
from html import escape

WIDTH, LEFT, RIGHT, STEP = 960, 330, 830, 18
MARKS = [2**power for power in range(-6, 6)]


def x_of(ratio):
    least, most = MARKS[0], MARKS[-1]
    return LEFT + (RIGHT - LEFT) * math.log(min(max(ratio, least), most) / least) / math.log(most / least)


def text(x, y, words, extra='text-anchor="end"'):
    return f'<text x="{x:.0f}" y="{y + 13}" {extra}>{escape(words)}</text>'


def strip(label, rows, y):
    ratios = [row.ratio for row in rows]
    mean = statistics.geometric_mean(ratios)
    yield text(LEFT - 10, y, f"{label} ({len(rows)})")
    for number, row in enumerate(rows):
        yield (f'<circle cx="{x_of(row.ratio):.1f}" cy="{y + 5 + number * 2 % 9}" r="2.5" fill-opacity="0.6" '
               f'fill="{"#d55e00" if row.is_missed else "#0072b2"}">'
               f"<title>{escape(row.label)} / {escape(row.peer)}: {row.ratio:.2f}</title></circle>")
    yield f'<path d="M{x_of(mean):.0f} {y + 1}v16" stroke="black" stroke-width="2"/>'
    yield text(WIDTH - 65, y, f"{mean:.2f}")
    yield text(WIDTH - 10, y, f"{max(ratios):.2f}")


def chart(sections, strip_of):
    """`sections` are pairs of a title and its rows. Rows for which `strip_of` gives the same label share a line."""
    shapes = [text(10, 6, "Falx's time over its peer's: left of 1 is faster. A dot is a comparison, orange if it misses "
                          "its target. The bar is the geometric mean.", "")]
    y = 2 * STEP
    for title, rows in sections:
        strips = {}
        for row in filter(lambda row: row.ratio, rows):
            strips.setdefault(strip_of(row), []).append(row)
        shapes += [text(10, y, title, 'font-weight="bold"'), text(WIDTH - 65, y, "mean"), text(WIDTH - 10, y, "worst")]
        for mark in MARKS[1:]:
            shapes.append(text(x_of(mark), y, f"1/{1 / mark:g}" if mark < 1 else str(mark), 'text-anchor="middle" fill="#666"'))
            shapes.append(f'<path d="M{x_of(mark):.0f} {y + STEP}v{STEP * len(strips)}" '
                          f'stroke="{"#666" if mark == 1 else "#ddd"}"/>')
        for label, members in strips.items():
            y += STEP
            shapes += strip(label, members, y)
        y += 2 * STEP
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" font-family="sans-serif" font-size="12">\n'
            f'<rect width="{WIDTH}" height="{y}" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n")
