"""The chart of intervals as a picture that needs no style sheet."""

from collections.abc import Callable, Iterator
from html import escape

from reports.charts.cues import Chart
from reports.packs.documents.blocks import Picture, capital
from reports.stats.results import Report, Result

_INK, _MUTED, _RULE, _EDGE, _WASH = "#1b242c", "#56626d", "#dce1e5", "#8793a0", "#e8f0f7"
_TONES = {Result.PASS: "#1c6b43", Result.FAIL: "#a3271f"}
_UNSETTLED = "#7a5400"


def picture(report: Report, shown: Callable[[str], str]) -> Picture:
    """`shown` makes a cue's name fit for the fonts at hand."""
    chart = Chart(report)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {chart.width} {chart.height}" '
        'role="img" aria-label="Each cue\'s intervals against the margin" '
        f'font-family="Libertinus Serif, sans-serif">{"".join(_shapes(chart, shown))}</svg>'
    )
    return Picture(svg, chart.caption)


def _shapes(chart: Chart, shown: Callable[[str], str]) -> Iterator[str]:
    yield (
        f'<rect x="{chart.margin_left}" y="{chart.top}" width="{chart.margin_width}" '
        f'height="{chart.plot_height}" fill="{_WASH}" stroke="{_EDGE}" stroke-dasharray="3 3"/>'
    )
    yield _text("within the margin", chart.zero, chart.top - 8, "middle")
    yield _line(chart.zero, chart.zero, chart.top, chart.bottom, _EDGE)
    for x, tick in chart.ticks:
        yield _text(tick, x, chart.bottom + 17, "middle")
    yield _text("verdicts in 100", chart.right, chart.bottom + 36, "end")
    for row in chart.rows:
        name, tone = shown(capital(row.cue.cue)), _TONES.get(row.cue.verdict, _UNSETTLED)
        yield _line(0, chart.right, row.top, row.top, _RULE)
        yield _text(name if len(name) < 13 else f"{name[:11]}…", 0, row.middle + 5, size=17)
        for bar in row.bars:
            yield _text(bar.name, chart.left - 10, bar.y + 4, "end")
            yield _line(bar.low, bar.high, bar.y, bar.y, tone, 2)
            yield _line(bar.estimate_low, bar.estimate_high + 0.1, bar.y, bar.y, tone, 7)
        if not row.bars:
            yield _text("not tested", chart.left, row.middle + 4)
    yield _line(0, chart.right, chart.bottom, chart.bottom, _RULE)


def _text(words: str, x: float, y: float, anchor: str = "start", size: int = 13) -> str:
    style = f'font-size="{size}" fill="{_INK if size > 13 else _MUTED}" text-anchor="{anchor}"'
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


def _line(x1: float, x2: float, y1: float, y2: float, colour: str, width: int = 1) -> str:
    style = f'stroke="{colour}" stroke-width="{width}" stroke-linecap="round"'
    return f'<line x1="{x1:g}" x2="{x2:g}" y1="{y1:g}" y2="{y2:g}" {style}/>'
