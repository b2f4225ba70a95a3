"""Times a small detector from files to boxes.

Usage: detect.py rapid-layout|rapidocr, with a JSON list of paths on standard input.
"""

import json
import sys
import time
from collections.abc import Callable

Finder = Callable[[str], list[dict[str, object]]]


def rapid_layout() -> Finder:
    from rapid_layout import RapidLayout

    engine = RapidLayout()

    def find(path: str) -> list[dict[str, object]]:
        result = engine(path)
        return [
            {"label": label, "score": float(score), "box": [float(x) for x in box]}
            for label, score, box in zip(
                result.class_names, result.scores, result.boxes, strict=True
            )
        ]

    return find


def rapidocr() -> Finder:
    """Its detector alone, which finds runs of words and not single ones."""
    from rapidocr import RapidOCR

    engine = RapidOCR()

    def find(path: str) -> list[dict[str, object]]:
        result = engine(path, use_cls=False, use_rec=False)
        quads = [] if result.boxes is None else result.boxes
        return [
            {"label": "word", "score": 1, "box": [*quad.min(0).tolist(), *quad.max(0).tolist()]}
            for quad in quads
        ]

    return find


def main() -> None:
    find = {"rapid-layout": rapid_layout, "rapidocr": rapidocr}[sys.argv[1]]()
    paths = json.load(sys.stdin)
    find(paths[0])
    start = time.perf_counter()
    found = [find(path) for path in paths]
    print(json.dumps({"seconds": time.perf_counter() - start, "found": found}))


if __name__ == "__main__":
    main()
