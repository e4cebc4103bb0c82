"""The commands that need no picture."""

from collections.abc import Callable

from setsight.cli.maths.count import count
from setsight.cli.maths.reach import reach
from setsight.cli.maths.sets import sets
from setsight.cli.maths.stats import stats

COMMANDS: tuple[Callable[..., None], ...] = (sets, count, stats, reach)
CONTEXT_SETTINGS: dict[Callable[..., None], dict[str, bool]] = {
    reach: {"ignore_unknown_options": True},  # Or a negative target is taken for an option.
}
