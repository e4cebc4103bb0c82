"""The way from one board to the next: taken cards fade out, then the rest close up and new ones come in."""

from setsight.sim.phone.view import ShownCard

FADE_SHARE = 0.4
DEALT_FROM_BELOW = 0.02


def between(before: tuple[ShownCard, ...], after: tuple[ShownCard, ...], progress: float) -> tuple[ShownCard, ...]:
    """The cards that can be seen, the topmost last."""
    faded = min(1.0, progress / FADE_SHARE)
    moved = max(0.0, (progress - FADE_SHARE) / (1 - FADE_SHARE))
    staying = {shown.card for shown in after}
    origins = {shown.card: shown for shown in before}
    cards = [old._replace(opacity=old.opacity * (1 - faded)) for old in before if old.card not in staying]
    for goal in after:
        origin = origins.get(goal.card) or ShownCard(goal.card, goal.box.lowered(DEALT_FROM_BELOW), opacity=0.0)
        opacity = origin.opacity + (1 - origin.opacity) * moved
        cards.append(goal._replace(box=origin.box.towards(goal.box, moved), opacity=opacity))
    return tuple(shown for shown in cards if shown.opacity > 0)
