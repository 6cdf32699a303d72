"""Writes models, images and torchvision's results into a folder, for TorchvisionTest."""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torchvision import ops
from torchvision.transforms import functional

from extraction import images, models
from peers import tensorfile

SIZES = ((300, 300), (640, 480), (333, 517), (57, 41), (256, 259), (1283, 720))
SEGMENTED = ((160, 120), (131, 150), (200, 110))
SEMANTIC_SIDE = 100
MIN_SCORE = 0.3


def class_map(labels: torch.Tensor) -> torch.Tensor:
    shares = torch.nn.functional.one_hot(labels, models.LABELS).permute(2, 0, 1).double()
    return torch.nn.functional.adaptive_avg_pool2d(shares, 10).argmax(0).flatten().byte()


def paint(found: dict[str, torch.Tensor]) -> torch.Tensor:
    boxes, labels, scores, masks = found["boxes"], found["labels"], found["scores"], found["masks"][:, 0]
    weights = (ops.box_iou(boxes, boxes) > 0.5) * (labels[:, None] == labels) * scores
    painted = torch.zeros(masks.shape[1:], dtype=torch.long)
    for kept in reversed(ops.batched_nms(boxes, scores, labels, 0.3)):
        if scores[kept] >= MIN_SCORE:
            painted[torch.tensordot(weights[kept] / weights[kept].sum(), masks, 1) > 0.5] = labels[kept]
    return painted


def write_scenes(folder: Path, sizes: tuple[tuple[int, int], ...]) -> list[Image.Image]:
    folder.mkdir()
    for index, size in enumerate(sizes):
        images.scene(index, *size).save(folder / f"{index}.{'jpg' if index % 2 else 'png'}")
    return [Image.open(file).convert("RGB") for file in sorted(folder.iterdir())]


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    (folder / "kinds").mkdir()
    images.write_kinds(folder / "kinds")
    expected = {
        file.name: torch.from_numpy(np.array(Image.open(file).convert("RGB"))) for file in (folder / "kinds").iterdir()
    }

    resnet = models.resnet()
    inputs = torch.stack([models.PREPROCESS(scene) for scene in write_scenes(folder / "scenes", SIZES)])
    models.export(resnet, inputs[:1], folder / "resnet50.onnx")
    expected |= {"inputs": inputs, "features": resnet(inputs), "shifted": resnet(inputs[:1].roll(1, 3))}

    scenes = write_scenes(folder / "segmented", SEGMENTED)
    semantic = models.semantic()
    resized = [functional.to_tensor(functional.resize(scene, [SEMANTIC_SIDE])) for scene in scenes]
    batches = [functional.normalize(image, models.PREPROCESS.mean, models.PREPROCESS.std)[None] for image in resized]
    models.export(semantic, batches[0], folder / "semantic.onnx", [2, 3])
    expected["semantic"] = torch.stack([class_map(semantic(batch)["out"][0].argmax(0)) for batch in batches])

    mask_rcnn = models.mask_rcnn()
    tensors = [functional.to_tensor(scene) for scene in scenes]
    expected["instances"] = torch.stack([class_map(paint(mask_rcnn([image])[0])) for image in tensors])
    models.export(mask_rcnn, [tensors[0]], folder / "instances.onnx", [1, 2])

    (folder / "classes.txt").write_text("\n".join(["__background__", *"abcdefghij"[: models.LABELS - 1]]))
    tensorfile.write(folder / "expected.safetensors", {name: value.numpy() for name, value in expected.items()}, {})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
