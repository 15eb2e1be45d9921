"""Run every benchmark, or those named: python tests/benchmarks/run.py [bassette ...]"""

import importlib
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))
    every = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    modules = [importlib.import_module(f"bench_{name}") for name in sys.argv[1:] or every]
    verdicts = [met for module in modules for met in module.run()]
    sys.exit(not all(verdicts))
