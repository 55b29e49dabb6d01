"""What the reader enters in the chapters' exercises that have neither code nor a derivation.

Each function is filed under its exercise's title, and works its answers out with the book's fits.
The chapter's own words must ask the whole question, since a notebook has only those.
"""

from . import failures, method

ENTERED = method.ENTERED | failures.ENTERED
