"""The largest difference between a model's logits in PyTorch and those of Pagewise's export of it.

Usage: exported.py <model folder> <file.onnx>, with a JSON list of image paths on standard input.
"""

import json
import sys
from pathlib import Path

from classify import on_onnx_runtime, on_pytorch, read


def main() -> None:
    pixels = read(json.load(sys.stdin))
    expected = on_pytorch(Path(sys.argv[1]), in_bf16=False)(pixels)
    print(abs(on_onnx_runtime(Path(sys.argv[2]))(pixels) - expected).max())


if __name__ == "__main__":
    main()
