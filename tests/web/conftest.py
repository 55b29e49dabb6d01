import pytest

from tools import deno, web


@pytest.fixture(scope="session")
def script_command(tmp_path_factory):
    """A command that runs ``code``, with each module of web/ as a variable of that name."""

    def write(modules, code):
        path = tmp_path_factory.mktemp("deno") / "script.cjs"
        bundles = [web.bundle(entry, globalName=name) for name, entry in modules.items()]
        path.write_text("".join([*bundles, code]), encoding="utf-8")
        return [deno.executable(), "run", "--quiet", "--allow-read", "--allow-env", path]

    return write
