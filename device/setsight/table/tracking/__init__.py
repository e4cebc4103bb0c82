"""The one memory of the table: a track for each card, and whether it is visible, hidden or gone."""
