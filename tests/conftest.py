import os
import shutil
import signal
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from hypothesis import settings

from bassette.claims.registry import judge, read_statements
from support import ROOT, SHARED, Checkout, end_all

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")

PIPELINE_SECONDS = 600
ON_DEMAND_SECONDS = 3600

# These take longest, so they go first and the two workers end together.
SLOW_FOLDERS = ("pipeline", "real", "review", "scan")


def pytest_configure():
    # Each worker has one core. Idle threads of BLAS would spin on the other's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # So that tests still end what they started when the suite is told to stop.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _group_of(item):
    """One worker takes a group's tests in order, and so makes what they share only once."""
    if "built" in item.fixturenames:
        return "built"
    folder = item.path.parent.name
    return folder if folder == "real" else f"{folder}.{item.path.stem}"


# First, because xdist reads the groups in the same hook.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "on_demand":
            item.add_marker(pytest.mark.timeout(ON_DEMAND_SECONDS))
        if item.path.parent.name == "real" and not (SHARED / "tables").is_dir():
            item.add_marker(pytest.mark.skip(reason=f"the real files are not in {SHARED}"))
        if "built" in item.fixturenames:
            item.add_marker(pytest.mark.timeout(PIPELINE_SECONDS))
        item.add_marker(pytest.mark.xdist_group(_group_of(item)))
    items.sort(
        key=lambda one: (_group_of(one) != "built", one.path.parent.name not in SLOW_FOLDERS)
    )


@pytest.fixture(autouse=True)
def _no_process_outlives_its_test():
    yield
    end_all()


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
        before = path.read_text("utf-8")
        assert old in before
        path.write_text(before.replace(old, new, 1), "utf-8")
        try:
            yield
        finally:
            path.write_text(before, "utf-8")

    return edit


@pytest.fixture
def interest(tmp_path):
    """The docs' example, with 1.6100 for 1.6010 (row 12, 4 per c.) in the first witness alone."""
    folder = shutil.copytree(ROOT / "docs/example", tmp_path / "interest")
    second = folder / "second.csv"
    second.write_text(second.read_text().replace("1.6100", "1.6010"))
    return folder


@pytest.fixture
def recogniser(monkeypatch):
    """Stands in for the reading of pixels. Each page gets the next of its `tables`."""
    pytest.importorskip("cv2")
    stand_in = SimpleNamespace(tables=[], asked=[])

    def read_page(image, region=None, rotation=None):
        stand_in.asked.append((image, region, rotation))
        table = stand_in.tables.pop(0)
        return [table] if table else []

    monkeypatch.setattr("bassette.scan.page.read_page", read_page)
    monkeypatch.setattr("bassette.scan.scanner._remembered", {})
    return stand_in


@pytest.fixture
def claims_file(tmp_path):
    """Writes statements s1, s2 and so on, each given as its check and keys in YAML's flow style."""

    def write(*statements):
        lines = ["format_version: 1", "source: A test", "claims:"]
        for number, keys in enumerate(statements, 1):
            lines.append(f"  - {{id: s{number}, statement: So it says., check: {keys}}}")
        path = tmp_path / "claims.yaml"
        path.write_text("\n".join(lines), "utf-8")
        return path

    return write


@pytest.fixture
def judged(claims_file):
    """The row of the first statement."""

    def first_row(*statements, **evidence):
        return judge(read_statements(claims_file(*statements)), evidence)[0]

    return first_row
