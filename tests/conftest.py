import os

import pytest

WORKER = "PYTEST_XDIST_WORKER" in os.environ
if WORKER:
    # The workers already fill the cores, and numpy's own threads would only fight them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_modifyitems(items):
    """One worker starts on the site, while the others take the files that need not wait for it."""
    waiting = list(dict.fromkeys(item.path for item in items if "site" in item.fixturenames))
    turn = dict.fromkeys(waiting[:1], 0) | dict.fromkeys(waiting[1:], 2)
    items.sort(key=lambda item: turn.get(item.path, 1))


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built book, brought up to date once for all workers. The unit tests never ask for it."""
    from filelock import FileLock

    from tools import book

    shared = tmp_path_factory.getbasetemp().parent if WORKER else tmp_path_factory.getbasetemp()
    built = shared / "site-is-built"
    with FileLock(shared / "site.lock"):
        if not built.exists():
            try:
                book.build()
            except SystemExit as stop:
                pytest.fail(str(stop))
            built.touch()
    return book.ROOT / "_build" / "html"
