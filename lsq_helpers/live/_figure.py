"""What every live figure shares: one script that runs with a kernel or without."""

import json
import os
from pathlib import Path
from string import Template
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import anywidget
import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython

from .. import palette

_STATIC = Path(__file__).parent / "static"
_SCRIPT = (_STATIC / "figures.js").read_text(encoding="utf-8")

# The notebook cell that made each figure, and which run of that cell.
_ORIGINS: "WeakKeyDictionary[Figure, tuple[str, str]]" = WeakKeyDictionary()


class Figure(anywidget.AnyWidget):
    """A widget drawn by ``web/figures/<_name>/``.

    A subclass sets ``_name``, adds traits tagged ``sync=True`` and writes ``still``.
    """

    _esm = f"{_SCRIPT}export default {{...lsqFigures}};"
    _script = traitlets.Any().tag(sync=True, **ipywidgets.widget_serialization)
    _lender: ClassVar[Any] = None
    _name: str
    _kind = traitlets.Unicode().tag(sync=True)
    _retired = False

    _palette = traitlets.Dict(
        {
            "colours": palette.CLASS_COLOURS,
            "markers": palette.CLASS_MARKERS,
            "roles": palette.ROLE_COLOURS,
        }
    ).tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        if unknown := sorted(set(traits) - set(self.trait_names())):
            raise TypeError(f"{type(self).__name__} has no option {unknown[0]!r}.")
        if hasattr(get_ipython(), "kernel"):
            if Figure._lender is None or Figure._lender.comm is None:
                Figure._lender = ipywidgets.Label(Figure._esm)
            self._esm = (_STATIC / "loader.js").read_text(encoding="utf-8")
            traits["_script"] = Figure._lender
        # A count asks the browser to keep it up to date.
        super().__init__(_kind=self._name, _view_count=0, **traits)
        self._retire_earlier_runs()

    @property
    def model_id(self) -> str:
        """The widget's name in the browser. Asking for it reconnects a retired figure."""
        if self._retired:
            self._retired = False
            self._model_id = self.layout._model_id = None
            self.layout.open()
            self.open()
        return str(super().model_id)

    def _retire_earlier_runs(self) -> None:
        """Disconnect the figures that earlier runs of this cell made and that nothing shows.

        ipywidgets keeps every connected widget for ever, in the kernel and in the browser.
        """
        request = getattr(get_ipython(), "parent_header", {})
        if not (cell := request.get("metadata", {}).get("cellId")):
            return
        run = request["header"]["msg_id"]
        for figure, (its_cell, its_run) in list(_ORIGINS.items()):
            if its_cell == cell and its_run != run and figure.comm and not figure._view_count:
                figure.close()
                figure.layout.close()
                del figure._repr_mimebundle_  # close() hides the method; this figure may return.
                figure._retired = True
        _ORIGINS[self] = (cell, run)

    def still(self) -> str:
        """HTML for a still picture of the figure as it is now."""
        raise NotImplementedError

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write the figure as one page that needs no kernel, no network and no other file."""
        title = self._name.replace("_", " ").capitalize()
        page = Template((_STATIC / "page.html").read_text(encoding="utf-8"))
        Path(path).write_text(page.substitute(title=title, figure=self._html()), encoding="utf-8")

    def page_state(self) -> dict[str, Any]:
        """What ``lsqFigures.start`` needs to draw the figure with no kernel."""
        plumbing = {"_esm", "_script", "_anywidget_id", *ipywidgets.DOMWidget.class_trait_names()}
        return dict(self.get_state([key for key in self.keys if key not in plumbing]))

    def _html(self) -> str:
        """The still, and a script that replaces it with the live figure at once."""
        # With no "<" in it, the reader's text cannot end the script.
        data = json.dumps(self.page_state(), allow_nan=False, separators=(",", ":"))
        data = data.replace("<", "\\u003c")
        return (
            '<div class="lsq-host tex2jax_ignore mathjax_ignore">'
            f'<div class="lsq-still">{self.still()}</div>'
            f"<script data-lsq-script>{_SCRIPT}</script>"
            f"<script>lsqFigures.start({data}, document.currentScript.parentElement)</script></div>"
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        forms = {"text/plain": f"<{type(self).__name__}>", "text/html": self._html()}
        return data | forms, metadata


class _KernelOnly:
    def __init__(self, widget: ipywidgets.Widget, fallback: str) -> None:
        self.widget, self.fallback = widget, fallback

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        bundle = self.widget._repr_mimebundle_(**kwargs)
        data = bundle[0] if isinstance(bundle, tuple) else bundle
        return {**data, "text/html": self.fallback}


def needs_kernel(widget: ipywidgets.Widget, still_html: str) -> object:
    """Something to display: ``widget`` under a kernel, else ``still_html`` and a note saying so.

    Args:
        widget: any ipywidget, such as a box of sliders or the result of ``interactive``.
        still_html: a picture to stand in for it, from ``plots.picture`` or a figure's ``still``.
    """
    if not isinstance(widget, ipywidgets.Widget):
        raise TypeError(f"needs_kernel takes an ipywidget, not {type(widget).__name__}.")
    if not isinstance(still_html, str):
        raise TypeError(f"still_html must be HTML text, not {type(still_html).__name__}.")
    note = (
        "This is a still picture. Its controls run Python, so they need a kernel: "
        "open this page as a notebook in JupyterLab to use them."
    )
    look = "margin:.4em 1.5em;font-size:.875em;font-style:italic;text-align:center"
    return _KernelOnly(
        widget, f'<div class="lsq-needs-kernel">{still_html}<p style="{look}">{note}</p></div>'
    )
