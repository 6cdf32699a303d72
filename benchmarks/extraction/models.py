"""torchvision's networks with seeded weights, exported as docs/perception.md exports the trained ones."""

import warnings
from pathlib import Path
from typing import Any

import torch
from torchvision import models

from extraction import images

PREPROCESS = models.ResNet50_Weights.IMAGENET1K_V1.transforms()
LABELS = 6


def resnet() -> Any:  # noqa: ANN401
    torch.manual_seed(1)
    network = models.resnet50()
    network.fc = torch.nn.Identity()
    _calibrate(network)
    return network


def semantic() -> Any:  # noqa: ANN401
    torch.manual_seed(2)
    network = models.segmentation.lraspp_mobilenet_v3_large(weights_backbone=None, num_classes=LABELS)
    _calibrate(network)
    return network


def mask_rcnn() -> Any:  # noqa: ANN401
    """On small images and few proposals, for speed."""
    torch.manual_seed(3)
    network = models.detection.maskrcnn_resnet50_fpn(
        weights_backbone=None, num_classes=LABELS, min_size=96, rpn_post_nms_top_n_test=40, box_detections_per_img=24
    )
    _calibrate(network.backbone)
    # As it is initialised, every label scores alike, and masks are mostly empty.
    torch.nn.init.normal_(network.roi_heads.box_predictor.cls_score.weight, std=0.15)
    torch.nn.init.constant_(network.roi_heads.mask_predictor.mask_fcn_logits.bias, 1)
    return network.eval()


def _calibrate(network: torch.nn.Module) -> None:
    """Gives batch norm the statistics of real activations. With its initial ones, all images look alike."""
    for name, layer in network.named_modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = None
            # Small residual branches keep rounding from being amplified, as in a trained network.
            torch.nn.init.uniform_(layer.weight, *((0.2, 0.4) if name.endswith("bn3") else (0.5, 1.5)))
            torch.nn.init.normal_(layer.bias, std=0.1)
    with torch.no_grad():
        network.train()(torch.stack([PREPROCESS(images.scene(seed, 64, 64)) for seed in (100, 101)]))
    network.eval()


def export(network: torch.nn.Module, example: object, file: Path, free_axes: list[int] | None = None) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        axes = {"image": free_axes} if free_axes else None
        torch.onnx.export(network, (example,), file, input_names=["image"], dynamic_axes=axes, dynamo=False)
