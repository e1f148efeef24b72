from collections.abc import Callable

Progress = Callable[[int, int], None]  # takes how many are done, and of how many


def no_progress(done: int, total: int) -> None:
    """For work that nobody is watching."""
