"""What the bundle checks and times. On the CPU, which only rehearses it, the shapes are small."""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from comparison.processes import COMMAND_LINE, java
from comparison.report import millis
from gpu.schedule import Job, Step, StepError
from peers.catalogue import PRECISIONS

_COUPLED = "model=global,lambda=10,floor=no"  # an error in the index's Hessian can't hide here
_JMH = r"\.(MetaGradient|Rollout|Iteration|Adaptation|Inequality)Benchmark"  # each starts a JVM and checks its result
_STRONGEST = "torch-tuned-vmap-graph jax-tuned-vmap"
_COMPARISONS = {  # No two share a row, since they are prepared at once.
    "rooms": f"--only rooms --precision {' '.join(PRECISIONS)} --peers {_STRONGEST}",
    "iteration-paper": "--only iteration-paper --peers jax-tuned",
    "log-iteration": "--only log-iteration --peers torch-dual",
    "small": f"--only small --peers {_STRONGEST}",
    "buildings": f"--only buildings --peers {_STRONGEST}",
    "iteration-compact": "--only iteration-compact --peers jax-tuned",
    "log-acting": "--only log-acting --peers torch-dual",
    "dense": f"--only dense --peers {_STRONGEST}",
    "other work": "--only action theil gini",
}
_SHARES = {"rooms": 110, "iteration-paper": 30, "log-iteration": 30, "small": 30}


@dataclass
class Steps:
    device: str
    out: Path
    scratch: Path
    comparisons: list[Any] = field(default_factory=list)

    @property
    def _on_gpu(self) -> bool:
        return self.device != "cpu"

    def all(self) -> list[Step]:
        steps = [
            Step("conformance", 60, self._conformance),
            Step("sanitizer: memory", 25, partial(self._sanitise, "memcheck")),
            Step("sanitizer: races", 25, partial(self._sanitise, "racecheck")),
            Step("float64 reference", 35, self._reference),
            Step("training", 25, self._train),
            Step("JMH", 45, self._jmh),
            Step("profile", 15, self._profile),
        ]
        if not self._on_gpu:
            peers = "--peers torch torch-tuned-vmap jax-tuned-gather"
            return [*steps, Step("peers", 150, partial(self._compare, f"--only tiny iteration-compact {peers}"))]
        extras = {
            "plain PyTorch": "--only rooms --peers torch",
            "other styles": "--only rooms --peers jax-tuned-vmap-conv jax-tuned-vmap-gather jax-vmap torch-tuned-graph",
        }
        return [
            *steps,
            Step("peers: preparing", 120, self._prepare),
            *(
                Step(f"peers: {name}", _SHARES.get(name, 0), partial(self._compare, line))
                for name, line in (_COMPARISONS | extras).items()
            ),
        ]

    def _conformance(self, job: Job) -> None:
        for device in self._metanav(job, "doctor")["devices"]:
            found = f"{device['cases']} cases" if device["usable"] else device["reason"]
            job.findings += [f"{device['name']}: {found}", *device.get("notes", [])]

    def _sanitise(self, tool: str, job: Job) -> None:
        """A GPU's first use runs a few cases of every kernel, so one small meta-gradient reaches them all."""
        sanitizer = shutil.which("compute-sanitizer") or shutil.which("/usr/local/cuda/bin/compute-sanitizer")
        if not self._on_gpu or sanitizer is None:
            raise StepError("skipped", "there is no compute-sanitizer" if self._on_gpu else "it needs a GPU")
        case = self._case(job, f"tiny,{_COUPLED}")
        command = [
            *java(COMMAND_LINE),
            "meta-gradient",
            case,
            "--out",
            self.scratch / "result",
            "--device",
            self.device,
        ]
        output = job.run(sanitizer, "--tool", tool, "--error-exitcode", 1, "--report-api-errors", "no", *command)
        job.findings += [line.strip("= ") for line in output.splitlines() if "SUMMARY" in line]

    def _reference(self, job: Job) -> None:
        larger = {f"rooms,{_COUPLED}": 1e-2} if self._on_gpu else {"tiny,measure=gini": 1e-4}
        result, reference = self.scratch / "result", self.scratch / "reference"
        for shape, tolerance in ({f"tiny,{_COUPLED},inner_steps=3": 1e-4} | larger).items():
            case = self._case(job, shape)
            self._metanav(job, "meta-gradient", case, "--out", result)
            _peers(job, "reference", "meta-gradient", case, reference)
            errors = json.loads(_peers(job, "check", result, reference, "--tolerance", tolerance))
            job.findings.append(f"{shape}: error {max(errors.values()):.1e}")

    def _train(self, job: Job) -> None:
        """A study, since `train` ends with a report, whose Java modules would not fit in the bundle."""
        options = "--tables global --rows random,umaml --seeds 2 --episodes 10 --with=--targets=Sink,Bed,Television"
        budget = ["--steps", 500_000 if self._on_gpu else 100_000, "--out", self.scratch / "study"]
        rows = self._metanav(job, "study", *options.split(), *budget)["global"]
        trained, untrained = (rows[name]["sr"]["value"] for name in ("umaml", "random"))
        job.findings.append(f"SR {trained:.2f}, and {untrained:.2f} at random")
        if trained <= untrained:
            raise StepError("FAILED", "it has learned nothing")

    def _jmh(self, job: Job) -> None:
        sizes = "network=paper shape=rooms count=10000000" if self._on_gpu else "network=compact shape=small count=1000"
        parameters = [f"device={self.device}", "measure=theil,gini", *sizes.split()]
        file = self.out / "jmh.json"
        timing = [_JMH, "-wi", 1, "-w", "500ms", "-i", 2, "-r", "300ms", "-rf", "json", "-rff", file]
        output = job.run(
            *java("org.openjdk.jmh.Main"), *timing, *(word for pair in parameters for word in ("-p", pair))
        )
        for entry in json.loads(file.read_text()):
            name = entry["benchmark"].split(".")[-2].removesuffix("Benchmark")
            own = [value for key, value in entry["params"].items() if key not in ("device", "threads", "precision")]
            metric = entry["primaryMetric"]
            job.findings.append(f"{' '.join([name, *own])}: {millis(metric['score'])} {metric['scoreUnit']}")
        if failures := output.count("<failure>") + output.count("<forked VM failed"):
            raise StepError("FAILED", f"JMH reported {failures} failures")

    def _profile(self, job: Job) -> None:
        shape = "rooms" if self._on_gpu else "small"
        profile = self._metanav(job, "profile", self._case(job, shape), "--trace", self.out / "trace.json")
        share = profile["gflop"] / (profile["median_ms"] / 1e3) / profile["peak_gflops"]
        job.findings.append(
            f"{shape}: {millis(profile['median_ms'])} ms, {profile['launches']} launches, {share:.0%} of peak"
        )

    def _comparison(self, options: str) -> list[object]:
        shared = ["--device", self.device, "--seconds", 1.5, "--keep", self.scratch / "kept"]
        return [sys.executable, "-m", "comparison", *shared, *options.split()]

    def _prepare(self, job: Job) -> None:
        """References and JAX's compiler take minutes, and nothing is timed yet, so all run at once."""
        with ThreadPoolExecutor(len(_COMPARISONS)) as pool:
            list(pool.map(lambda line: job.run(*self._comparison(line), "--prepare"), _COMPARISONS.values()))

    def _compare(self, options: str, job: Job) -> None:
        file = self.scratch / "comparison.json"
        file.unlink(missing_ok=True)
        try:
            job.run(*self._comparison(options), "--json", file)
        finally:
            results = json.loads(file.read_text())["results"] if file.exists() else []
            job.findings += [line for result in results for line in _describe(result)]
            self.comparisons += results
            (self.out / "comparisons.json").write_text(json.dumps(self.comparisons, indent=1))
        if any(result["failures"] for result in results):
            raise StepError("FAILED", "")

    def _case(self, job: Job, shape: str) -> Path:
        file = self.scratch / f"{shape}.safetensors"
        if not file.exists():
            _peers(job, "case", shape, file)
        return file

    def _metanav(self, job: Job, *arguments: object) -> dict[str, Any]:
        return dict(json.loads(job.run(*java(COMMAND_LINE), *arguments, "--device", self.device, "--json")))


def _peers(job: Job, *arguments: object) -> str:
    return job.run(sys.executable, "-m", "peers", *arguments)


def _describe(result: dict[str, Any]) -> list[str]:
    ours = result["metanav"]
    lines = [f"{name} failed: {reason[:200]}" for name, reason in result["failures"].items()]
    for side in [ours, *result["peers"]] if ours else []:
        ratio = "" if side is ours else f", {side['median_ms'] / ours['median_ms']:.2f}x metanav's"
        error = f"error {side['error']:.1e}" if side["right"] else "WRONG RESULT"
        lines.append(f"{side['name']} {millis(side['median_ms'])} ms{ratio}, {error}")
    return [f"{result['row']['name']}, {result['precision']}: {line}" for line in lines]
