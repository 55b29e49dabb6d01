"""The book's one palette, shared by the matplotlib plots and the live figures.

The class colours are Okabe and Ito's, which stay distinct under the common kinds of colour
blindness. Every colour is a mid tone, so that it shows on a light page and on a dark one.
"""

from .models import MODELS

CLASS_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00")
# Circle, triangle up, square, diamond, triangle down, in matplotlib's notation.
CLASS_MARKERS = ("o", "^", "s", "D", "v")
# In equations as in pictures. These are names that TeX's \textcolor, CSS and matplotlib all know.
ROLE_COLOURS = {"target": "darkcyan", "output": "mediumorchid", "residual": "crimson"}

# The book's two main models. ``models.MODELS`` has them all.
_PAIR = (MODELS["least_squares"], MODELS["logistic"])
MODEL_COLOURS = {row.key: row.colour for row in _PAIR}
MODEL_LINES = {row.key: row.line for row in _PAIR}
