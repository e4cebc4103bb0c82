"""Simulated odds, and the hands that reach a target, as plain tables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from setsight.game.reach import HandTally

if TYPE_CHECKING:  # They load numpy, which `reach` does not need.
    from setsight.game.estimate import Estimate
    from setsight.game.odds import DealOdds, GameOdds, SurvivalOdds


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Labels to the left and figures to the right. Unlike a Rich table, it never cuts a figure short to fit."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return "\n".join(
        "   ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip() for label, *cells in rows
    )


def describe(seed: int, fresh: DealOdds | None, survival: SurvivalOdds | None, games: GameOdds | None) -> str:
    blocks = [f"Simulated with seed {seed}. Brackets hold 95% confidence intervals."]
    if fresh:
        blocks += _fresh(fresh)
    if survival:
        blocks += _survival(survival)
    if games:
        blocks += _games(games)
    return "\n\n".join(blocks)


def _fresh(odds: DealOdds) -> list[str]:
    mean = f"{odds.mean.value:.3f} [{odds.mean.low:.3f}, {odds.mean.high:.3f}]" if odds.mean else "unknown"
    rows = [[str(sets), _percent(share)] for sets, share in odds.sets.items()]
    return [
        f"FRESH DEALS: {odds.deals:,} of {odds.cards} cards; the mean number of sets is {mean}",
        aligned([["Sets", "Deals, %"], *rows]),
    ]


def _survival(odds: SurvivalOdds) -> list[str]:
    rows = [
        ["Some set is left, %", _percent(odds.some_set_left)],
        ["One given other set survives, %", _percent(odds.other_set_survives)],
        ["Sets left over sets before, %", _percent(odds.left_over_before)],
    ]
    return ["AFTER A RANDOM SET IS TAKEN from a fresh deal", aligned(rows)]


def _games(odds: GameOdds) -> list[str]:
    needs = [[str(cards), _percent(share)] for cards, share in odds.needs.items()]
    left = [
        [str(cards), _percent(share), _percent(odds.left_after_last_set[cards])]
        for cards, share in odds.left_at_end.items()
    ]
    no_set = [
        [str(taken), *(_percent(by_turn.get(taken)) for by_turn in odds.no_set.values())]
        for taken in sorted(set().union(*odds.no_set.values()))
    ]
    return [
        f"WHOLE GAMES: {odds.games:,}, taking {'the first set found' if odds.take == 'first' else 'a random set'}",
        aligned([["Cards needed", "Games, %"], *needs]),
        aligned([["Cards left", "At the end, %", "Right after the last set, %"], *left]),
        aligned([["Sets taken", *(f"No set in {cards} cards, %" for cards in odds.no_set)], *no_set]),
    ]


def _percent(share: Estimate | None) -> str:
    if share is None:
        return "-"
    return f"{100 * share.value:.3f} [{100 * share.low:6.3f}, {100 * min(share.high, 1):6.3f}]"


def reach_table(tallies: Sequence[HandTally]) -> str:
    """How many hands of each size and highest card reach each target."""
    rows = [
        ["Values", *(f"1-{tally.top}" for tally in tallies)],
        ["Cards", *(str(tally.cards) for tally in tallies)],
        ["Hands", *(f"{tally.hands:,}" for tally in tallies)],
        *([f"Reach {target}", *(f"{tally.reach[target]:,}" for tally in tallies)] for target in tallies[0].reach),
    ]
    return aligned(rows)
