"""Writes test/fixtures/muon.json: three steps of PyTorch's Muon, on a wide and a tall matrix.

Run from the repository's root: python reference/muon.py
"""

import json
from pathlib import Path
from unittest import mock

import torch

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "muon.json"


def steps(shape: list[int]) -> dict[str, object]:
    start = torch.randn(shape).round(decimals=3)
    gradients = torch.randn(3, *shape).round(decimals=3)
    weight = torch.nn.Parameter(start.clone())
    optimizer = torch.optim.Muon(
        [weight], lr=0.1, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"
    )
    for gradient in gradients:
        weight.grad = gradient.clone()
        optimizer.step()
    return {
        "shape": shape,
        "start": start.flatten().tolist(),
        "gradients": gradients.flatten(1).tolist(),
        "end": weight.flatten().tolist(),
    }


def main() -> None:
    torch.manual_seed(0)
    # PyTorch orthogonalises in bfloat16, which is too coarse to check against.
    with mock.patch.object(torch, "bfloat16", torch.float32):
        cases = [steps([3, 8]), steps([6, 4])]
    OUT.write_text(json.dumps(cases, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
