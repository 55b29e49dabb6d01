"""Figures that refit as you drag them, in JupyterLab and in a page with no kernel."""

from ._error_bowl import ErrorBowl
from ._figure import needs_kernel
from ._output_curves import OutputCurves
from ._output_planes import OutputPlanes
from ._playground import Playground
from ._projection import Projection
from ._trace_explorer import TraceExplorer

__all__ = [
    "ErrorBowl",
    "OutputCurves",
    "OutputPlanes",
    "Playground",
    "Projection",
    "TraceExplorer",
    "needs_kernel",
]
