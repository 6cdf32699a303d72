"""Checks and times metanav and its peers on one device, and ends with one table."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from comparison.report import table
from gpu.schedule import run_all
from gpu.steps import Steps


def main() -> int:
    parser = argparse.ArgumentParser("run", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT_DIR", help="gets the table, the log and the measurements")
    parser.add_argument("--device", default="cuda", help="cuda (default), cuda:N, or cpu to rehearse on small shapes")
    parser.add_argument("--minutes", type=float, default=7.75, help="the time for all steps (default: %(default)s)")
    parser.add_argument("--steps", default="", metavar="REGEX", help="only the steps whose names match")
    options = parser.parse_args()
    out = options.out.resolve()
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / "log.txt").write_text("")
    except OSError as error:
        parser.error(str(error))

    with tempfile.TemporaryDirectory(prefix="metanav-gpu") as scratch:
        # A step that is cut short can't clean up, so all that it writes goes here.
        os.environ["TMPDIR"] = scratch
        folders = f"-Djava.io.tmpdir={scratch} -Dorg.bytedeco.javacpp.cachedir={scratch}/natives"
        os.environ["METANAV_OPTS"] = f"{folders} {os.environ.get('METANAV_OPTS', '')}"
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # Several JAX processes share the GPU while they compile.
        steps = [
            step for step in Steps(options.device, out, Path(scratch)).all() if re.search(options.steps, step.name)
        ]
        outcomes = run_all(steps, 60 * options.minutes, out / "log.txt")

    lines = [["step", "status", "s", f"found on {options.device}"]]
    for outcome in outcomes:
        first, *others = outcome.findings or [""]
        lines += [
            [outcome.name, outcome.status, f"{outcome.seconds:.0f}", first],
            *(["", "", "", line] for line in others),
        ]
    summary = table(lines, "<<><")
    (out / "summary.txt").write_text(summary + "\n")
    print(summary)
    return int(any(outcome.is_failure for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
