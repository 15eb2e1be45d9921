"""The cache of compiled templates never changes a page."""

import os

import pytest
from jinja2 import DictLoader, Environment

from bassette.report.compiled import CompiledTemplates


@pytest.fixture
def render(tmp_path):
    (tmp_path / "filters.py").touch()

    def in_a_new_process(cased, source="{{ 'Ab' | cased }}"):
        cache = CompiledTemplates(tmp_path / "cache", tmp_path)
        pages = Environment(loader=DictLoader({"page": source}), bytecode_cache=cache)
        pages.filters["cased"] = cased
        return pages.get_template("page").render()

    return in_a_new_process


def test_a_template_is_compiled_again_only_when_it_or_the_code_changes(render, tmp_path):
    assert render(str.upper) == render(str.lower) == "AB"
    os.utime(tmp_path / "filters.py", (1, 1))
    assert render(str.lower) == "ab"
    assert render(str.lower, "{{ 'Cd' | cased }}") == "cd"


def test_a_file_that_is_cut_short_is_made_again(render, tmp_path):
    render(str.upper)
    (kept,) = (tmp_path / "cache").iterdir()
    whole = kept.read_bytes()
    for length in range(0, len(whole), 17):
        kept.write_bytes(whole[:length])
        assert render(str.lower) == "ab"


def test_a_cache_that_cannot_be_written_stops_nothing(render, tmp_path):
    (tmp_path / "cache").touch()
    assert render(str.upper) == "AB"
