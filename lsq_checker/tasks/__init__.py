"""Exercises: a start, a goal and milestones, and how far a derivation has got."""
