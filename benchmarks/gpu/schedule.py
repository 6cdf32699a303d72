"""Runs steps within one time budget. A step that fails or hangs doesn't stop the next."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from comparison.libraries import with_cuda_libraries

_LEAST_SECONDS_FOR_AN_EXTRA = 15


class StepError(Exception):
    """The step ended early, with this status."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass
class Job:
    """A step's means: it runs commands until its deadline, and notes what it found."""

    log: Path
    deadline: float
    findings: list[str] = field(default_factory=list)

    def run(self, *command: object) -> str:
        """Returns the standard output."""
        words = list(map(str, command))
        environment = dict(os.environ) if words[0] == sys.executable else with_cuda_libraries(dict(os.environ))
        with self.log.open("a") as log, tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            print("$", shlex.join(words), file=log, flush=True)
            child = subprocess.Popen(words, stdout=out, stderr=err, env=environment, start_new_session=True)
            try:
                status = child.wait(max(0, self.deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                status = None
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
                child.wait()
            out.seek(0)
            err.seek(0)
            output, errors = out.read(), err.read()
            print(errors + output, file=log)
        if status is None:
            raise StepError("TIMED OUT", "")
        if status != 0:
            last_line = (errors + output).strip().rpartition("\n")[2].strip()
            raise StepError("FAILED", last_line[:200] or f"status {status}")
        return output


@dataclass(frozen=True)
class Step:
    name: str
    share: float  # the seconds that it should need; an extra has none, and runs if time is left
    act: Callable[[Job], None]


@dataclass(frozen=True)
class Outcome:
    name: str
    status: str
    seconds: float
    findings: list[str]

    @property
    def is_failure(self) -> bool:
        return self.status in ("FAILED", "TIMED OUT")


def run_all(steps: Sequence[Step], seconds: float, log: Path) -> list[Outcome]:
    """Before each step, the time that is left is divided by the shares, with that step's own counted twice."""
    end = time.monotonic() + seconds
    outcomes = []
    for number, step in enumerate(steps):
        start = time.monotonic()
        reserved = sum(later.share for later in steps[number + 1 :])
        job = Job(log, start + (end - start) * (2 * step.share / (2 * step.share + reserved) if reserved else 1))
        print(f"{step.name} ...", file=sys.stderr, flush=True)
        outcomes.append(Outcome(step.name, _attempt(step, job), time.monotonic() - start, job.findings))
    return outcomes


def _attempt(step: Step, job: Job) -> str:
    try:
        if step.share == 0 and job.deadline - time.monotonic() < _LEAST_SECONDS_FOR_AN_EXTRA:
            raise StepError("skipped", "no time is left")
        step.act(job)
    except StepError as error:
        job.findings += filter(None, [str(error)])
        return "cut short" if step.share == 0 and error.status == "TIMED OUT" else error.status
    except Exception as error:
        job.findings.append(repr(error))
        return "FAILED"
    return "passed"
