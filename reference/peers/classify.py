"""Classifies image files, decoding the next while the model runs. Loading is not timed.

Usage: classify.py <model folder> fp32|bf16|onnx, with a JSON list of paths on standard input.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

Predictor = Callable[[np.ndarray], np.ndarray]


def on_pytorch(folder: Path, in_bf16: bool) -> Predictor:
    import torch
    import transformers

    dtype = torch.bfloat16 if in_bf16 else torch.float32
    model = transformers.BeitForImageClassification.from_pretrained(folder, dtype=dtype).eval()
    torch.set_grad_enabled(False)
    torch.set_num_threads(os.cpu_count())
    return lambda pixels: model(torch.from_numpy(pixels).to(dtype)).logits.float().numpy()


def on_onnx_runtime(path: Path) -> Predictor:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count()
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(
        path, options, disabled_optimizers=["SkipLayerNormFusion"]
    )
    return lambda pixels: session.run(None, {"pixels": pixels})[0]


def read(paths: list[str]) -> np.ndarray:
    """Resizes before it converts, which for a grey scan is a third of the work."""
    size = (224, 224), Image.Resampling.BILINEAR
    images = [Image.open(path) for path in paths]
    images = [image if image.mode == "L" else image.convert("RGB") for image in images]
    pixels = np.stack([np.asarray(image.resize(*size).convert("RGB")) for image in images])
    return pixels.transpose(0, 3, 1, 2).astype(np.float32, order="C") / 127.5 - 1


def main() -> None:
    folder, kind, paths = Path(sys.argv[1]), sys.argv[2], json.load(sys.stdin)
    labels = json.loads((folder / "config.json").read_text())["id2label"]
    if kind == "onnx":
        predict, size = on_onnx_runtime(folder / "int8.onnx"), 1
    else:
        predict, size = on_pytorch(folder, kind == "bf16"), 8
    batches = [paths[start : start + size] for start in range(0, len(paths), size)]
    if len(paths) > 1:
        predict(read(batches[0]))
    start = time.perf_counter()
    with ThreadPoolExecutor(1) as reader:
        classes = [
            index for pixels in reader.map(read, batches) for index in predict(pixels).argmax(1)
        ]
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "labels": [labels[str(index)] for index in classes]}))


if __name__ == "__main__":
    main()
