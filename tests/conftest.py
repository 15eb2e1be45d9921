import os
from contextlib import contextmanager

import pytest
from hypothesis import settings

from support import Checkout

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A checkout after a quick run, in an awkward path."""
    checkout = Checkout(tmp_path_factory.mktemp("run") / "mes tables à vérifier")
    done = checkout.snakemake()
    assert done.returncode == 0, done.stderr
    return checkout


@pytest.fixture
def edited(built):
    """Changes a file of that checkout for the length of a `with` block."""

    @contextmanager
    def edit(name, old, new):
        path = built.root / name
        before, times = path.read_text("utf-8"), path.stat()
        assert old in before
        path.write_text(before.replace(old, new, 1), "utf-8")
        try:
            yield
        finally:
            path.write_text(before, "utf-8")
            os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))

    return edit
