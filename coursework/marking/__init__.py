"""Written marks, totals, and what goes back to the course site."""
