"""Writes two tiny detectors in test/fixtures/detectors, with what detectron2 makes of them.

Run from the repository's root, where detectron2 is installed: python reference/detectors.py
"""

import json
from pathlib import Path

import numpy as np
import torch
from detectron2.structures import Boxes, Instances, PolygonMasks
from detectron2.structures.masks import rasterize_polygons_within_box
from detectron2.utils.events import EventStorage
from PIL import Image
from torch import Tensor, nn

from dit_rcnn import Shape, build, sample_of, settings

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "detectors"
TINY = Shape(width=24, depth=6, heads=1, mlp=16, taps=(1, 2, 3, 5), pyramid=8, box_head=16)
FILES = {
    "publaynet_tiny_cascade.pth": {"classes": 5, "cascade": True},
    "publaynet_tiny_mrcnn.pth": {"classes": 5, "cascade": False},
    "funsd_tiny_mrcnn.pth": {"classes": 1, "cascade": False, "words": True},
}
# In a picture of 494 by 640. Their sizes reach every level of the pyramid.
OBJECTS = [
    (3, [[12.3, 9.1, 481.2, 14.4, 476.8, 520.6, 250.0, 470.2, 18.9, 526.0]]),
    (0, [[41.5, 301.2, 290.4, 310.8, 285.1, 575.7, 44.4, 560.3]]),
    (4, [[300.2, 400.5, 380.0, 410.1, 310.7, 555.3], [390.3, 450.6, 462.9, 402.2, 455.1, 561.8]]),
    (1, [[101.1, 601.4, 146.6, 599.2, 144.3, 623.9, 103.8, 625.5]]),
]
# All anchors and proposals are taught, so that nothing is left to chance.
SAMPLING = {"anchors": 200000, "proposalsPerLevel": 300, "proposals": 400, "boxes": 512}
MASKS = 4


def listed(values: Tensor) -> list[float]:
    return [float(f"{value:.7g}") for value in values.flatten().tolist()]


def scramble(model: nn.Module) -> None:
    """Starting values are mostly zeros and ones, which would hide a tensor in the wrong place."""
    for name, tensor in model.state_dict().items():
        if not tensor.is_floating_point():
            continue
        spread = 0.6 / tensor[0].numel() ** 0.5 if tensor.dim() > 1 else 0.1
        if "anchor_deltas" in name:
            spread /= 4
        tensor.copy_((tensor + spread * torch.randn_like(tensor)).half())


def detections(model: nn.Module, picture: np.ndarray) -> dict[str, list[float]]:
    with torch.no_grad():
        found = model.inference([sample_of(picture)], do_postprocess=False)[0]
    found = found[found.pred_boxes.nonempty()]
    return {
        "count": [len(found)],
        "boxes": listed(found.pred_boxes.tensor[:100]),
        "scores": listed(found.scores[:100]),
        "classes": listed(found.pred_classes[:100]),
        "masks": [round(value, 5) for value in listed(found.pred_masks[:MASKS])],
    }


def lesson(model: nn.Module, picture: np.ndarray, classes: int) -> dict[str, object]:
    sample = sample_of(picture, 640, 640)
    masks = PolygonMasks([polygons for _, polygons in OBJECTS])
    sample["instances"] = Instances(
        tuple(sample["image"].shape[1:]),
        gt_boxes=Boxes(masks.get_bounding_boxes().tensor),
        gt_classes=torch.tensor([label % classes for label, _ in OBJECTS]),
        gt_masks=masks,
    )
    with EventStorage():
        losses = model.train()([sample])
    sum(losses.values()).backward()
    gradients = {}
    for name, parameter in model.named_parameters():
        slope = parameter.grad.flatten().double()
        waves = [torch.sin(rate * torch.arange(len(slope)).double()) for rate in (1, 2.3)]
        gradients[name] = listed(torch.stack([slope.norm(), *(slope @ wave for wave in waves)]))
    norm = model.backbone.bottom_up.backbone.fpn1[1]
    return {
        "losses": {name: loss.item() for name, loss in losses.items()},
        "gradients": gradients,
        "statistics": [listed(norm.running_mean), listed(norm.running_var)],
    }


def filled_outlines() -> list[dict[str, object]]:
    """Star-shaped polygons that reach past their boxes, filled by pycocotools."""
    random = np.random.default_rng(0)
    cases = []
    for _ in range(30):
        angles = np.sort(random.uniform(0, 2 * np.pi, random.integers(3, 9)))
        reach = random.uniform(10, 60, len(angles))
        corners = (100 + reach * np.array([np.cos(angles), np.sin(angles)])).T.round(2)
        box = (100 + random.uniform(15, 55, 4) * [-1, -1, 1, 1]).round(2)
        mask = rasterize_polygons_within_box([corners.flatten()], box, 28)
        bits = np.packbits(mask.numpy()).tobytes().hex()
        cases.append({"corners": corners.tolist(), "box": box.tolist(), "mask": bits})
    return cases


def main() -> None:
    picture = np.array(Image.open(OUT / "page.png").convert("RGB"))
    expected = {"objects": OBJECTS, "sampling": SAMPLING, "outlines": filled_outlines()}
    for name, kind in FILES.items():
        torch.manual_seed(0)
        cfg = settings(TINY, **kind)
        cfg.MODEL.RPN.update(
            BATCH_SIZE_PER_IMAGE=SAMPLING["anchors"],
            PRE_NMS_TOPK_TRAIN=SAMPLING["proposalsPerLevel"],
            POST_NMS_TOPK_TRAIN=SAMPLING["proposals"],
        )
        model = build(cfg)
        scramble(model)
        weights = model.state_dict()
        halves = {key: x.half() if x.is_floating_point() else x for key, x in weights.items()}
        torch.save({"model": halves, "iteration": 0}, OUT / name)
        expected[name] = {"detections": detections(model, picture)}
        if not kind.get("words"):
            expected[name] |= lesson(model, picture, kind["classes"])
    (OUT / "expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
