"""Simulated odds as a picture."""

import importlib.util
import io
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from setsight.arrays import Array
from setsight.errors import SetsightError, UsageError, failing_as
from setsight.files import write_atomically
from setsight.game.estimate import Estimate
from setsight.game.odds import DealOdds, GameOdds
from setsight.installation import how_to_install

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def check_destination(path: Path) -> None:
    """Fail before a long run rather than after it."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UsageError("the name must end in .png, .svg or .pdf", "--plot")
    if not importlib.util.find_spec("matplotlib"):
        raise SetsightError(f"--plot needs matplotlib. {how_to_install('plot')}")
    with failing_as(SetsightError, "cannot write", path):
        if path.is_dir():
            raise SetsightError("cannot write: it is a folder", path)
        # Matplotlib names itself in each of the three formats.
        if path.is_file() and (old := path.read_bytes()) and b"Matplotlib" not in old:
            raise SetsightError("exists, and is no chart: delete it or choose another name", path)
        tempfile.TemporaryFile(dir=next(folder for folder in path.absolute().parents if folder.exists())).close()


def save(path: Path, fresh: DealOdds | None, games: GameOdds | None) -> None:
    from matplotlib.figure import Figure

    layout: list[Any] = [["fresh"] * bool(fresh) + ["left"] * bool(games)]
    if games:
        layout.append(["no set"] * len(layout[0]))
    figure = Figure(figsize=(9, 3.5 * len(layout)), layout="constrained")
    axes = figure.subplot_mosaic(layout)
    if fresh:
        _bars(axes["fresh"], fresh.sets, width=0.8)
        axes["fresh"].locator_params("x", integer=True, min_n_ticks=1)
        axes["fresh"].set(title=f"{fresh.deals:,} deals of {fresh.cards} cards", xlabel="Sets", ylabel="Deals, %")
    if games:
        _bars(axes["left"], games.left_at_end, width=2.4)
        axes["left"].set(title=f"{games.games:,} games, {games.take} set taken", xticks=list(games.left_at_end))
        axes["left"].set(xlabel="Cards left at the end", ylabel="Games, %")
        for cards, by_turn in games.no_set.items():
            values, errors = _percents(by_turn)
            axes["no set"].errorbar(list(by_turn), values, errors, marker="o", markersize=4, label=f"{cards} cards")
        axes["no set"].set(title="No set on the table as the game goes on", xlabel="Sets taken", ylabel="Tables, %")
        axes["no set"].set_ylim(bottom=0)
        axes["no set"].legend(loc="center right", frameon=False)
    for chart in axes.values():
        chart.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Simulated; whiskers are 95% confidence intervals", fontsize="small")
    content = io.BytesIO()
    figure.savefig(content, format=path.suffix[1:].lower(), dpi=120)
    write_atomically(path, content.getvalue())


def _bars(chart: "Axes", shares: Mapping[int, Estimate], width: float) -> None:
    values, errors = _percents(shares)
    chart.bar(list(shares), values, width, yerr=errors)


def _percents(shares: Mapping[int, Estimate]) -> tuple[Array, Array]:
    """The values, and how far their intervals reach below and above."""
    values, low, high = 100 * np.array([(share.value, share.low, share.high) for share in shares.values()]).T
    return values, np.array([values - low, high - values])
