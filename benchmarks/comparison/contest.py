"""Measures one row: makes its inputs and its reference, and runs each side on them."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from comparison.processes import COMMAND_LINE, Launcher, Output, ProcessError
from comparison.results import Entry, Result
from comparison.rows import Row

_CONTENDER = "org.metanav.benchmarks.Contender"


@dataclass(frozen=True)
class Contest:
    row: Row
    launcher: Launcher
    device: str
    seconds: float
    folder: Path

    def prepare(self, compiled: Sequence[tuple[str, str]] = ()) -> None:
        """Makes what the folder lacks. Meanwhile each (peer, precision) runs once, to fill its compiler's cache."""
        self._announce("inputs and reference")
        inputs = self._file("inputs")
        if self.row.work == "meta-gradient":
            self._make("inputs", partial(self.launcher.peers, "case", self.row.subject))
        else:
            self._make(
                "inputs", partial(self.launcher.metanav, _CONTENDER, self.row.work, self.row.subject, "--inputs")
            )
        with ThreadPoolExecutor() as pool:
            for peer, precision in compiled:  # One that fails here fails again, and is reported, when it is timed.
                pool.submit(self.launcher.peers, "time", self.row.work, inputs, peer, *self._options(precision, 0))
            self._make("reference", partial(self.launcher.peers, "reference", self.row.work, inputs))

    def _make(self, name: str, write: Callable[[Path], Output]) -> None:
        if not self._file(name).exists():
            write(self._file("unfinished"))
            self._file("unfinished").rename(self._file(name))

    def measure_metanav(self, result: Result) -> None:
        self._announce(f"metanav, {result.precision}")
        try:
            output = self._time_metanav(result.precision)
            result.metanav, result.device = self._checked("metanav", output), output.values["device"]
            if self.row.work == "meta-gradient" and result.precision != "fp32":
                result.fp32_ms = self._time_metanav("fp32").values["median_ms"]
        except ProcessError as error:
            result.failures["metanav"] = str(error)

    def measure_share_of_peak(self, result: Result) -> None:
        if self.row.work != "meta-gradient" or result.metanav is None:
            return
        options = ["--json", "--device", self.device, "--precision", result.precision, "--trace", self.folder / "trace"]
        try:
            profile = self.launcher.metanav(COMMAND_LINE, "profile", self._file("inputs"), *options).values
            result.share_of_peak = profile["gflop"] / (result.metanav.median_ms / 1e3) / profile["peak_gflops"]
        except ProcessError as error:
            result.failures["metanav profile"] = str(error)

    def measure_peer(self, result: Result, peer: str) -> None:
        self._announce(f"{peer}, {result.precision}")
        try:
            output = self.launcher.peers(
                "time",
                self.row.work,
                self._file("inputs"),
                peer,
                *self._options(result.precision, self.seconds),
                *self._out,
            )
            result.peers.append(self._checked(peer, output))
        except ProcessError as error:
            result.failures[peer] = str(error)

    def _time_metanav(self, precision: str) -> Output:
        subject = self._file("inputs") if self.row.work == "meta-gradient" else self.row.subject
        contender = partial(self.launcher.metanav, _CONTENDER, self.row.work, subject)
        if not self.row.work.startswith("log-"):
            return contender(*self._options(precision, self.seconds), *self._out)
        # Exporting the result grows the heap by copies of all the weights, so another process does it.
        contender(*self._options(precision, 0), *self._out)
        return contender(*self._options(precision, self.seconds))

    def _options(self, precision: str, seconds: float) -> list[object]:
        return ["--device", self.device, "--precision", precision, "--seconds", seconds]

    @property
    def _out(self) -> list[object]:
        return ["--out", self._file("result")]

    def _checked(self, name: str, output: Output) -> Entry:
        errors = self.launcher.peers("check", self._file("result"), self._file("reference")).values
        self._file("result").unlink()
        return Entry(name, output.values["median_ms"], output.values["device_bytes"] or output.peak_bytes, errors)

    def _file(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def _announce(self, step: str) -> None:
        print(f"{self.row.name}: {step}", file=sys.stderr, flush=True)
