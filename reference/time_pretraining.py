"""Times steps of pre-training with PyTorch's fused AdamW, after one that warms up.

Standard input: {"config": a model's config.json, "steps": how many, "parts": the shapes of the
inputs of each part of a batch, by Pagewise's names}.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from pretraining import Dvae, Pretrainer, beit, masked_loss

Shapes = dict[str, list[int]]
Trial = tuple[nn.Module, Callable[[], Tensor]]


def joined(parts: list[Shapes], name: str) -> Tensor:
    return torch.cat([torch.rand(part[name]) for part in parts])


def tokenizer(config: dict[str, Any], parts: list[Shapes]) -> Trial:
    model, pixels = Dvae(config["architecture"]), joined(parts, "pixels")
    cells = (len(pixels), pixels.shape[2] // 8, pixels.shape[3] // 8, len(model.codebook))
    return model, lambda: sum(model(pixels, torch.rand(cells), 1).values())


def dit(config: dict[str, Any], parts: list[Shapes]) -> Trial:
    frozen = Dvae(config["tokenizer"])
    model = beit(config["architecture"], len(frozen.codebook))
    pixels, view, draws = (joined(parts, name) for name in ["pixels", "view", "mask"])
    return model, lambda: masked_loss(model, frozen, pixels, view, draws < 75 / 196)


def docformer(config: dict[str, Any], parts: list[Shapes]) -> Trial:
    model, pixels = Pretrainer(config["architecture"]), joined(parts, "pixels")
    windows = []
    for part in parts:
        pieces, asked = list(range(part["tokens"][0] - 2)), list(range(part["asked"][0]))
        boxes = [[piece, piece, piece + 9, piece + 9] for piece in pieces]
        window = {"pieces": pieces, "boxes": boxes, "asked": asked, "answers": asked}
        windows.append(window | {"isMatched": True})
    return model, lambda: sum(model(windows, pixels).values())


TRIALS = {"tokenizer": tokenizer, "pretrain-dit": dit, "pretrain-docformer": docformer}


def main() -> None:
    request = json.load(sys.stdin)
    torch.set_num_threads(os.cpu_count())
    torch.set_flush_denormal(True)
    model, loss = TRIALS[request["config"]["task"]](request["config"], request["parts"])
    optimizer = torch.optim.AdamW(model.train().parameters(), 1e-5, fused=True)
    seconds = []
    for _ in range(request["steps"] + 1):
        start = time.perf_counter()
        optimizer.zero_grad()
        loss().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        seconds.append(time.perf_counter() - start)
    print(json.dumps(seconds[1:]))


if __name__ == "__main__":
    main()
