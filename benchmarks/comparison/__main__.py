"""Times metanav and its peers in turn, with equal threads, and checks each result against float64."""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from urllib.parse import quote

from comparison import chart, processes, report, rows
from comparison.contest import Contest
from comparison.results import Result
from peers import catalogue


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("benchmarks/compare", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", metavar="ROW", help=f"{', '.join(rows.NAMES)}; or a case, such as rooms,tasks=7,width=300")
    add("--peers", nargs="+", metavar="PEER", help="such as torch jax-tuned-vmap; each runs in the rows that it can do")
    add("--device", default="cpu", help="cpu (default), cuda or cuda:N")
    add("--precision", nargs="+", choices=catalogue.PRECISIONS, default=["fp32"])
    add("--threads", type=int, default=len(processes.processors()), help="for both sides (default: all)")
    add("--avx2", action="store_true", help="keep both sides from using AVX-512")
    add(
        "--quick", action="store_true", help="short timings; without --only, small shapes that only show that all works"
    )
    add("--seconds", type=float, help="for which each side is timed (default: 4, or 0.5 with --quick)")
    add("--keep", type=Path, metavar="DIR", help="holds inputs, references and JAX's programs, for later runs to reuse")
    add("--prepare", action="store_true", help="only fill --keep, and time nothing")
    add("--json", type=Path, metavar="FILE", help="also write the results here, as they come")
    add("--chart", type=Path, metavar="FILE", help="draw the ratios as SVG")
    return parser


def _peers_of(row: rows.Row, options: argparse.Namespace) -> list[str]:
    named = options.peers or (row.peers or catalogue.PEERS[row.work][options.device.partition(":")[0]]).split()
    return [peer for peer in named if catalogue.does(peer, row.work)]


def _rows(options: argparse.Namespace) -> list[rows.Row]:
    if not re.fullmatch(r"cpu|cuda(:\d+)?", options.device):
        raise ValueError(f"unknown device '{options.device}': use cpu, cuda or cuda:N")
    for peer in options.peers or []:
        if not any(catalogue.does(peer, work) for work in catalogue.PEERS):
            raise ValueError(f"unknown peer '{peer}': peers/catalogue.py lists them")
    chosen = rows.select(options.only) if options.only else rows.QUICK if options.quick else rows.STANDARD
    contested = [row for row in chosen if _peers_of(row, options)]
    if not contested:
        raise ValueError("none of these peers does the work of these rows")
    return contested


def _measure(contest: Contest, result: Result, peers: list[str]) -> Iterator[None]:
    """Yields whenever the result has grown."""
    contest.measure_metanav(result)
    yield
    if result.metanav:
        for peer in peers:
            contest.measure_peer(result, peer)
            yield
        contest.measure_share_of_peak(result)
        yield


def _folder(row: rows.Row, options: argparse.Namespace) -> AbstractContextManager[str]:
    if options.keep is None:
        return tempfile.TemporaryDirectory(prefix="metanav-compare")
    folder = options.keep / quote(row.name, safe=",=")
    folder.mkdir(parents=True, exist_ok=True)
    return nullcontext(str(folder))


def _compare(options: argparse.Namespace) -> bool:
    launcher = processes.Launcher(options.threads, options.avx2)
    machine = {"processor": processes.processor_name(), "threads": options.threads, "avx2": options.avx2}
    results: list[Result] = []

    def save() -> None:
        if options.json:
            options.json.write_text(json.dumps(machine | {"results": list(map(report.record, results))}, indent=1))
        if options.chart:
            devices = sorted({result.device for result in results if result.device})
            options.chart.write_text(chart.svg(results, "; ".join([processes.processor_name(), *devices])))

    chosen = _rows(options)
    seconds = options.seconds if options.seconds is not None else 0.5 if options.quick else 4
    if options.keep:
        os.environ["JAX_COMPILATION_CACHE_DIR"] = str(options.keep.resolve() / "jax")
    elif options.prepare:
        raise ValueError("--prepare needs --keep")
    save()
    for row in chosen:
        with _folder(row, options) as folder:
            contest = Contest(row, launcher, options.device, seconds, Path(folder))
            compiled = [peer for peer in _peers_of(row, options) if options.prepare and peer.startswith("jax")]
            try:
                contest.prepare([(peer, precision) for peer in compiled for precision in options.precision])
            except processes.ProcessError as error:
                results.append(Result(row, options.precision[0], failures={"the reference": str(error)}))
                save()
                print(report.text(results[-1]), end="\n\n", flush=True)
                continue
            if options.prepare:
                continue
            # The reductions are in double at every precision.
            for precision in ["fp32"] if row.work == "inequality" else options.precision:
                results.append(Result(row, precision))
                for _ in _measure(contest, results[-1], _peers_of(row, options)):
                    save()
                print(report.text(results[-1]), end="\n\n", flush=True)
    return all(result.succeeded for result in results)


if __name__ == "__main__":
    try:
        sys.exit(0 if _compare(_parser().parse_args()) else 1)
    except (ValueError, OSError) as failure:
        sys.exit(f"compare: {failure}")
