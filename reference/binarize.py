"""Writes test/fixtures/binarize.json: small stained pages, binarised by OpenCV.

Run from the repository's root: python reference/binarize.py
"""

import base64
import json
from pathlib import Path

import cv2
import numpy as np

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "binarize.json"
# (height, width, channels); all but the first are smaller than the kernel one way or both.
SHAPES = [(70, 101, 1), (21, 50, 3), (60, 3, 1), (1, 1, 1)]


def stained_page(shape: tuple[int, int, int], random: np.random.Generator) -> np.ndarray:
    """Strokes on shaded paper, with enough grain to put many pixels near the threshold."""
    y, x, _ = np.indices(shape)
    paper = 170 + 50 * np.sin(x / 17) * np.cos(y / 23) + random.normal(0, 10, shape)
    ink = 90 * ((y % 19 < 3) & (x % 13 < 8))
    return (paper - ink).clip(0, 255).astype(np.uint8)


def binarize(page: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY) if page.shape[2] == 3 else page[..., 0]
    method = cv2.ADAPTIVE_THRESH_GAUSSIAN_C
    return cv2.adaptiveThreshold(grey, 255, method, cv2.THRESH_BINARY, 45, 11)


def encode(pixels: np.ndarray) -> str:
    return base64.b64encode(pixels.tobytes()).decode()


def main() -> None:
    random = np.random.default_rng(0)
    cases = []
    for shape in SHAPES:
        page = stained_page(shape, random)
        size = dict(zip(("height", "width", "channels"), shape, strict=True))
        cases.append({**size, "pixels": encode(page), "expected": encode(binarize(page))})
    OUT.write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    main()
