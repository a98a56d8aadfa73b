"""Every speed benchmark, one after another. It needs an idle machine."""

import subprocess
import sys

for name in (
    "fastest",
    "search",
    "baselines",
    "search_options",
    "dense_rate",
    "banded",
    "fit",
    "robust",
    "large",
    "commands",
    "interfaces",
    "workers",
    "time_left",
    "resume",
    "reading",
    "statistics",
):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
