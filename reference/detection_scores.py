"""Writes test/fixtures/detection-scores.json: random pages, and their scores.

COCO's mAP comes from pycocotools; cTDaR's and FUNSD's F1 are worked out with Shapely.
Run from the repository's root: python reference/detection_scores.py
"""

import json
import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "detection-scores.json"
LABELS = ["text", "table", "crowded", "absent"]

Record = dict[str, Any]
Shapes = list[shapely.Polygon]


def xywh(box: list[float]) -> list[float]:
    return [box[0], box[1], box[2] - box[0], box[3] - box[1]]


def judged(page: Record) -> list[Record]:
    return [one for one in page["found"] if one["label"] in page["known"]]


def coco_of(objects_by_page: list[list[Record]]) -> COCO:
    annotations = [
        {
            "image_id": image,
            "category_id": LABELS.index(one["label"]),
            "bbox": xywh(one["box"]),
            "area": math.prod(xywh(one["box"])[2:]),
            "iscrowd": int(one.get("isCrowd", False)),
            "score": one.get("score"),
        }
        for image, objects in enumerate(objects_by_page)
        for one in objects
    ]
    coco = COCO()
    coco.dataset = {
        "images": [{"id": image} for image in range(len(objects_by_page))],
        "categories": [{"id": index} for index in range(len(LABELS))],
        "annotations": [{"id": index + 1, **one} for index, one in enumerate(annotations)],
    }
    coco.createIndex()
    return coco


def coco_precisions(pages: list[Record], cap: int) -> np.ndarray:
    """[threshold, recall, class]; -1 for a class without truths."""
    truths = coco_of([page["truths"] for page in pages])
    evaluation = COCOeval(truths, coco_of([judged(page) for page in pages]), "bbox")
    evaluation.params.maxDets = [cap]
    evaluation.evaluate()
    evaluation.accumulate()
    return evaluation.eval["precision"][..., 0, 0]


def ranked_boxes(page: Record, label: str, least: float) -> list[list[float]]:
    ranked = sorted(judged(page), key=lambda one: -one["score"])
    return [one["box"] for one in ranked if one["label"] == label and one["score"] >= least]


def ctdar_shapes(page: Record, label: str) -> tuple[Shapes, Shapes]:
    truths = [
        shapely.Polygon(one["polygons"][0]) if "polygons" in one else shapely.box(*one["box"])
        for one in page["truths"]
        if one["label"] == label
    ]
    whole = [map(int, xywh(box)) for box in ranked_boxes(page, label, 0.7)]
    return truths, [shapely.box(x, y, x + w, y + h) for x, y, w, h in whole]


def funsd_shapes(page: Record, label: str) -> tuple[Shapes, Shapes]:
    truths = [shapely.box(*one["box"]) for one in page["truths"] if one["label"] == label]
    boxes = ranked_boxes(page, label, 0.5)
    found = [shapely.box(*(math.floor(value + 0.5) for value in box)) for box in boxes]
    return [one for one in truths if one.area], [one for one in found if one.area]


def iou(a: shapely.Polygon, b: shapely.Polygon) -> float:
    shared = a.intersection(b).area if a.area and b.area else 0
    return shared and shared / (a.area + b.area - shared)


def pooled(groups: list[tuple[Shapes, Shapes]], accepts: Callable[[float], bool]) -> Record:
    matches = 0
    for truths, found in groups:
        free = list(found)
        for truth in truths:
            first = next((at for at, one in enumerate(free) if accepts(iou(truth, one))), None)
            if first is not None:
                del free[first]
                matches += 1
    if matches == 0:
        return {"precision": 0, "recall": 0, "f1": 0}
    precision = matches / sum(len(found) for _, found in groups)
    recall = matches / sum(len(truths) for truths, _ in groups)
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": precision, "recall": recall, "f1": f1}


def f1_scores(pages: list[Record], labels: list[str]) -> Record:
    ctdar = [ctdar_shapes(page, label) for page in pages for label in labels]
    funsd = [funsd_shapes(page, label) for page in pages for label in labels]
    weighted = sum(t * pooled(ctdar, t.__le__)["f1"] for t in (0.6, 0.7, 0.8, 0.9)) / 3
    return {"weightedF1": weighted, **pooled(funsd, lambda overlap: overlap > 0.5)}


def scores_of(pages: list[Record], cap: int) -> Record:
    precisions = coco_precisions(pages, cap)
    present = [index for index in range(len(LABELS)) if precisions[0, 0, index] >= 0]
    classes = {}
    for index in present:
        label = LABELS[index]
        own = f1_scores(pages, [label])
        classes[label] = {
            "objects": sum(one["label"] == label for page in pages for one in page["truths"]),
            "ap": precisions[..., index].mean(),
            "ap50": precisions[0, :, index].mean(),
            "weightedF1": own["weightedF1"],
            "f1": own["f1"],
        }
    return {
        "samples": len(pages),
        "map": precisions[..., present].mean(),
        "map50": precisions[0][:, present].mean(),
        "map75": precisions[5][:, present].mean(),
        **f1_scores(pages, LABELS),
        "classes": classes,
    }


def random_truth(label: str, room: int) -> Record:
    """Coordinates are coarse, so that overlaps tie with each other and with the thresholds."""
    x, y = (5 * random.randrange(room // 5) for _ in range(2))
    x2, y2 = x + random.choice([10, 20, 40]), y + random.choice([10, 20, 40])
    truth: Record = {"label": label, "box": [x, y, x2, y2]}
    if label == "crowded" or random.random() < 0.1:
        truth["isCrowd"] = True
    if label == "table":
        truth["polygons"] = [[[x, y + 1], [x + 2, y2], [x2, y2 - 1], [x2 - 1, y]]]
    return truth


def random_found(truth: Record) -> Record:
    shifts = [0, 0, 0, 0, 0, 0, 0.25, -0.5, 0.75, -1, 2, -2, 5, -5]
    return {
        "label": truth["label"] if random.random() < 0.9 else random.choice(LABELS),
        "score": random.randint(3, 10) / 10,
        "box": [value + random.choice(shifts) for value in truth["box"]],
    }


def random_page(labels: list[str], truths: int, found: int, room: int) -> Record:
    objects = [random_truth(random.choice(labels), room) for _ in range(truths)]
    decoys = [random_truth("text", room) for _ in range(1 + truths // 5)]
    guesses = [random_found(random.choice(objects + decoys)) for _ in range(found)]
    return {"truths": objects, "found": guesses, "known": [*labels, "absent"]}


def main() -> None:
    random.seed(0)
    sizes = [(0, 3), (4, 0), (0, 0), (12, 20), (12, 20), (15, 25)]
    mixed = [random_page(["text", "table", "crowded"], *size, 30) for size in sizes]
    mixed += [random_page(["text"], 15, 30, 10), random_page(["table"], 6, 14, 60)]
    cases = {
        "mixed pages": (mixed, 100),
        "more detections than the cap": ([random_page(["text"], 60, 140, 200)], 100),
        "more truths than the cap": ([random_page(["text"], 110, 150, 300)], 10_000),
    }
    described = [
        {"name": name, "labels": LABELS, "pages": pages, "scores": scores_of(pages, cap)}
        for name, (pages, cap) in cases.items()
    ]
    OUT.write_text(json.dumps(described, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
