"""Lays out shares against trials or dates, for a template to draw."""

import math
from collections.abc import Iterable

LEFT, TOP, BOTTOM = 46, 14, 40


class Plot:
    left, top = LEFT, TOP

    def __init__(
        self, *, width: int, height: int, gutter: int, x_end: float, shares: Iterable[float]
    ) -> None:
        """x runs from 0 to `x_end`, and y spans `shares`. `gutter` is room for labels."""
        self.width, self.height = width, height
        self.right, self.bottom = width - gutter, height - BOTTOM
        ends = [0.0, *shares]
        step = next(s for s in (0.02, 0.05, 0.1, 0.2, 0.5) if (max(ends) - min(ends)) / s < 7)
        first, last = math.floor(min(ends) / step), math.ceil(max(ends) / step)
        self._x_end, self._low, self._high = x_end, first * step, last * step
        self.rules = [
            (self.y(n * step), f"{n * step * 100:.0f}".replace("-", "−"))
            for n in range(first, last + 1)
        ]

    def x(self, value: float) -> float:
        return round(LEFT + value / self._x_end * (self.right - LEFT), 1)

    def y(self, share: float) -> float:
        along = (share - self._low) / (self._high - self._low)
        return round(self.bottom - along * (self.bottom - TOP), 1)

    def points(self, pairs: Iterable[tuple[float, float]]) -> str:
        return " ".join(f"{self.x(value)},{self.y(share)}" for value, share in pairs)
