"""Times `metanav extract` against torchvision, and at ten times the frames and ten times the pixels."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import torch
from torchvision.datasets import ImageFolder

from extraction import images, models
from peers import tensorfile

_DISTINCT_IMAGES = 20
_TOLERANCE = 1e-4


def write_frames(root: Path, count: int, size: tuple[int, int]) -> Path:
    scene = root / f"{count}-{size[0]}" / "scene"
    scene.mkdir(parents=True)
    for index in range(count):
        file = scene / f"{index:06}.png"
        if index < _DISTINCT_IMAGES:
            images.scene(index, *size).save(file)
        else:
            file.hardlink_to(scene / f"{index % _DISTINCT_IMAGES:06}.png")
    return scene.parent


def ours(command: list[str], frames: Path, model: Path, threads: int) -> tuple[float, torch.Tensor]:
    """From a cold JVM: loading the model, fingerprints and writing are timed too."""
    out = frames / ".out"
    options = ["--features", str(model), "--out", str(out), "--threads", str(threads), "--json"]
    done = subprocess.run([*command, "extract", str(frames), *options], stdout=subprocess.PIPE, check=True)
    features = tensorfile.read(out / "scene" / "frames.safetensors").tensors["features"]
    shutil.rmtree(out)
    return json.loads(done.stdout)["seconds"], torch.tensor(features)


def theirs(
    network: torch.nn.Module, frames: Path, batch: int, workers: int, layout: object
) -> tuple[float, torch.Tensor]:
    """Warm, with the network already in memory."""
    network(torch.zeros(batch, 3, 224, 224).to(memory_format=layout))
    started = time.perf_counter()
    loader = torch.utils.data.DataLoader(ImageFolder(frames, models.PREPROCESS), batch, num_workers=workers)
    features = torch.cat([network(inputs.to(memory_format=layout)) for inputs, _ in loader])
    return time.perf_counter() - started, features


def compare(command: list[str], frames: Path, network: torch.nn.Module, model: Path, threads: int) -> None:
    seconds, features = ours(command, frames, model, threads)
    for name, batch, workers, layout in (
        ("batches of 32", 32, threads, torch.contiguous_format),
        ("batches of 8, channels last", 8, 0, torch.channels_last),
    ):
        peer_seconds, expected = theirs(network.to(memory_format=layout), frames, batch, workers, layout)
        error = float((features - expected).abs().max())
        if not error < _TOLERANCE:
            raise SystemExit(f"the features differ by {error}")
        print(
            f"{model.stem}, {len(features)} frames: metanav {seconds:.2f} s; torchvision ({name}) {peer_seconds:.2f} s;"
            f" {peer_seconds / seconds:.2f} times as fast; largest difference {error:.1e}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default=shlex.quote(str(Path(__file__).parents[2] / "metanav")))
    parser.add_argument("--frames", type=int, default=200, help="of the usual scene (default: 200)")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--only", choices=("scaling", "resnet50"))
    options = parser.parse_args()
    command = shlex.split(options.command)
    torch.set_num_threads(options.threads)
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        example = torch.zeros(1, 3, 224, 224)
        usual = write_frames(root, options.frames, (300, 300))
        if options.only != "resnet50":
            tiny = torch.nn.Sequential(torch.nn.AvgPool2d(32), torch.nn.Flatten())
            model = root / "tiny.onnx"
            models.export(tiny, example, model)
            compare(command, usual, tiny, model, options.threads)
            for count, side in ((10 * options.frames, 300), (options.frames, 949)):
                seconds, _ = ours(command, write_frames(root, count, (side, side)), model, options.threads)
                print(f"tiny, {count} frames of {side} x {side}: metanav {seconds:.2f} s", flush=True)
        if options.only != "scaling":
            resnet = models.resnet()
            models.export(resnet, example, root / "resnet50.onnx")
            compare(command, usual, resnet, root / "resnet50.onnx", options.threads)


if __name__ == "__main__":
    main()
