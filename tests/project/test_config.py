"""The config: defaults, under the user's file, under the command line."""

import pytest

from bassette.errors import InputError
from bassette.project.config import load_config, project_settings


@pytest.fixture
def config_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "config.yaml"


def test_each_level_changes_only_its_own_keys(config_file):
    config_file.write_text("seed: 010\nbassette: {simulation: {face: 0.50, shards: 3}}\n")
    config = load_config({"title": 1756, "bassette": {"simulation": {"shards": 4}}})
    dealing = config.bassette.simulation
    assert (config.seed, config.title) == (10, "1756")
    assert (dealing.face, dealing.shards, dealing.smallest_stock) == ("1/2", 4, 7)
    said = {"seed": 10, "bassette": {"simulation": {"face": "1/2", "shards": 3}}}
    assert project_settings() == said


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("pharaon: {simulation: {shard: 2}}", r"'pharaon.simulation.shard' .*mean shards\?"),
        ("bassette: {faces: [1/2, 0.5]}", "bassette.faces must have no entry twice"),
        ("bassette: {faces: [3]}", "bassette.faces.0 must lie between 0 and 1, not '3'"),
        ("sources: [a, a]", "sources must have no entry twice"),
        ("seed: -1", "seed must be at least 0"),
    ],
)
def test_a_mistake_is_laid_to_its_file_though_overruled(config_file, text, complaint):
    config_file.write_text(text)
    with pytest.raises(InputError, match=f"^config.yaml: {complaint}"):
        load_config({"seed": 1})
