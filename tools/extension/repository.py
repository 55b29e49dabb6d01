"""Show the source and Binder buttons once _config.yml gives the repository's address."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from tools import copies


def _switch_buttons(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    if options.get("repository_url"):
        options |= {"use_repository_button": True, "use_source_button": True}
        options["launch_buttons"] |= {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        }


def _launch_copies(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Binder opens the .ipynb that .binder/postBuild made, not the chapter's Markdown."""
    copy = f"{copies.FOLDER.name}/{page.rpartition('/')[2]}.ipynb"
    for group in context.get("header_buttons", []):
        if group.get("label") == "launch-buttons":
            for button in group["buttons"]:
                button["url"] = button["url"].replace(f"{page}.md", copy)


def connect(app: Sphinx) -> None:
    app.connect("html-page-context", _launch_copies, priority=900)
    app.connect("config-inited", _switch_buttons)
