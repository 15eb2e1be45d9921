import pytest

from bassette.claims.registry import judge, read_statements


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
