"""Install into a clean environment, and run in a folder of the user's own."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT

PYTHONS = {"this_python": sys.executable, "python3.13": shutil.which("python3.13")}
# Root ignores file permissions unless it gives up the right to.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def succeed(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source, python", [("wheel", "this_python"), ("git", "python3.13")])
def test_install_and_run(tmp_path, source, python):
    if not PYTHONS[python]:
        pytest.skip(f"needs {python} on the PATH")
    venv, home, work = (
        tmp_path / "mon dossier à moi" / name for name in ("un venv", "home", "café")
    )
    succeed(PYTHONS[python], "-m", "venv", venv)
    pip = [venv / "bin/python", "-m", "pip"]
    if source == "wheel":
        succeed(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    succeed(*pip, "install", "--constraint", ROOT / "constraints.txt", package)

    home.mkdir()
    shutil.copytree(ROOT / "docs/example", work / "data/interest")
    (work / "config.yaml").write_text((ROOT / "workflow/quick.yaml").read_text() + "seed: 7\n")
    succeed("chmod", "-R", "a-w", venv, home)
    try:
        options = {"cwd": work, "env": {"HOME": str(home), "PATH": "/usr/bin:/bin"}}
        assert subprocess.run([*AS_A_USER, "touch", home / "probe"], capture_output=True).returncode
        findings = succeed(*AS_A_USER, venv / "bin/bassette", "run", **options)
        succeed(*AS_A_USER, venv / "bin/bassette", "verify", **options)
    finally:
        succeed("chmod", "-R", "u+w", venv, home)
        shutil.rmtree(venv)
    assert "has no misprint" in findings and "The amount of £1" in findings
    assert json.loads((work / "results/manifest.json").read_text("utf-8"))["seed"] == 7
    assert (work / "results/README.md").is_file()
