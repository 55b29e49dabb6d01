"""Bundle web/ with esbuild. ``python tasks.py web`` rewrites the helper's generated script."""

import json
import subprocess
import sys

from . import deno

WEB = deno.WEB
SCRIPT = deno.ROOT / "lsq_helpers" / "live" / "static" / "figures.js"
# Through its API, since the styles would not fit on a Windows command line.
_ESBUILD = """
import { build, stop } from "esbuild";
const { outputFiles } = await build(await new Response(Deno.stdin.readable).json());
await stop();
await new Blob([outputFiles[0].contents]).stream().pipeTo(Deno.stdout.writable);
"""


def bundle(entry: str, **options: object) -> str:
    """The file ``web/entry`` and all it imports, minified. ``options`` are esbuild's own."""
    deno.packages()
    usual = {"bundle": True, "minify": True, "write": False, "target": "es2022", "charset": "utf8"}
    request = json.dumps({"entryPoints": [str(WEB / entry)], **usual, **options}).encode()
    command = [deno.executable(), "eval", _ESBUILD]
    done = subprocess.run(
        command, input=request, cwd=WEB, env=deno.variables(), capture_output=True
    )
    if done.returncode:
        sys.exit(f"esbuild could not bundle web/{entry}:\n{done.stderr.decode()}")
    return done.stdout.decode()


def figures() -> str:
    """What ``SCRIPT`` should hold."""
    return bundle(
        "figures.js",
        globalName="lsqFigures",
        charset="ascii",  # It is pasted into pages whose encoding is not ours to choose.
        define={"FIGURE_STYLES": json.dumps(bundle("figures.css"))},
        banner={"js": "// Generated from web/ by `python tasks.py web`. Do not edit."},
    )


if __name__ == "__main__":
    SCRIPT.write_text(figures(), encoding="utf-8", newline="\n")
    print(f"Wrote {SCRIPT}")
