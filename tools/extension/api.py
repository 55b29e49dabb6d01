"""Tidy what autodoc makes of widgets and named tuples."""

from typing import Any

import traitlets
from sphinx.application import Sphinx
from sphinx.util.inspect import signature, stringify_signature


def _widget_signature(app: Sphinx, kind: str, name: str, item: Any, *_: Any) -> Any:
    """autodoc would show traitlets' ``__new__(*args, **kwargs)``."""
    if kind == "class" and issubclass(item, traitlets.HasTraits):
        own = signature(item.__init__, bound_method=True)
        return stringify_signature(own, show_annotation=False), None
    return None


def _skip_plumbing(app: Sphinx, kind: str, name: str, item: Any, *_: Any) -> bool | None:
    field = (item.__doc__ or "").startswith("Alias for field number")
    return True if field or name in {"model_id", "set_score_request"} else None


def connect(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", _widget_signature)
    app.connect("autodoc-skip-member", _skip_plumbing)
