"""A module for each part of the page. A refusal is an HTTPException, whose one line the page shows."""
