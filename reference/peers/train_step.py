"""Times steps of fine-tuning with PyTorch's fused AdamW, after one that warms up.

Usage: train_step.py <model folder> <batch size> <steps>
"""

import json
import os
import sys
import time

import torch
import transformers


def main() -> None:
    folder, size, steps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    torch.set_num_threads(os.cpu_count())
    model = transformers.BeitForImageClassification.from_pretrained(folder).train()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)
    pixels, classes = torch.rand(size, 3, 224, 224), torch.zeros(size, dtype=torch.long)
    seconds = []
    for _ in range(steps + 1):
        start = time.perf_counter()
        optimizer.zero_grad()
        model(pixels, labels=classes).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        seconds.append(time.perf_counter() - start)
    print(json.dumps(seconds[1:]))


if __name__ == "__main__":
    main()
