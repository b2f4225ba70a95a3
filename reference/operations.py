"""Writes test/fixtures/operations.json: the value of each engine operation in PyTorch.

Run from the repository's root: python reference/operations.py
"""

import json
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torchvision import ops

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "operations.json"


def attention(qkv: Tensor) -> Tensor:
    q, k, v = (part.unflatten(-1, (2, -1)).transpose(1, 2) for part in qkv.chunk(3, -1))
    return functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)


def biased_attention(q: Tensor, k: Tensor, v: Tensor, bias: Tensor, mask: Tensor) -> Tensor:
    weights = (torch.einsum("bihd,bjhd->bhij", q, k) + bias).softmax(-1) * mask
    return torch.einsum("bhij,bjhd->bihd", weights, v).flatten(2)


def resize(x: Tensor, height: int, width: int) -> Tensor:
    planes = x.permute(2, 0, 1)[None]
    return functional.interpolate(planes, (height, width), mode="bicubic")[0].permute(1, 2, 0)


# Inside the map, over its edges, far outside it, thinner than a cell, and empty.
BOXES = [[1, 2, 9, 7], [-3, -4, 30, 11], [40, 40, 50, 50], [4.2, 3, 4.6, 9], [5, 5, 5, 5]]


def roi_align(x: Tensor) -> Tensor:
    return ops.roi_align(x, [torch.tensor(BOXES).double()], 3, 0.5, aligned=True)


ATTENTION_SHAPES = [[1, 3, 2, 4], [1, 3, 2, 4], [1, 3, 2, 2], [1, 2, 3, 3]]

CASES: dict[str, tuple[list[list[int]], Callable[..., Tensor]]] = {
    "add": ([[2, 3, 4], [3, 1]], lambda a, b: a + b),
    "sub": ([[3, 1], [2, 1, 4]], lambda a, b: a - b),
    "mul": ([[2, 3, 4], [4]], lambda a, b: a * b),
    "div": ([[2, 3], [3]], lambda a, b: a / (b * b + 1)),
    "greater": ([[2, 5], [5]], lambda a, b: (a > b).float()),
    "exp": ([[2, 3]], torch.exp),
    "gelu": ([[3, 5]], functional.gelu),
    "relu": ([[3, 5]], functional.relu),
    "softmax": ([[2, 3, 4]], lambda x: x.softmax(1)),
    "logSoftmax": ([[3, 4]], lambda x: x.log_softmax(-1)),
    "sum": ([[2, 3, 4]], lambda x: x.sum((0, 2))),
    "mean": ([[2, 3, 4]], lambda x: x.mean((0, -1), keepdim=True)),
    "max": ([[2, 3, 4]], lambda x: x.amax(1)),
    "reshape": ([[2, 3, 4]], lambda x: x.reshape(-1, 6)),
    "permute": ([[2, 3, 4]], lambda x: x.permute(2, 0, 1)),
    "expand": ([[3, 1]], lambda x: x.expand(2, 3, 4)),
    "slice": ([[2, 5]], lambda x: x[:, 1:4]),
    "pad": ([[2, 3]], lambda x: functional.pad(x, (1, 2))),
    "concat": ([[2, 3], [2, 1], [2, 2]], lambda *parts: torch.cat(parts, 1)),
    "matmul": ([[2, 1, 3, 4], [2, 4, 2]], torch.matmul),
    "linear": ([[2, 3, 4], [5, 4], [5]], functional.linear),
    "layerNorm": ([[2, 3, 6], [6], [6]], lambda x, w, b: functional.layer_norm(x, [6], w, b, 1e-5)),
    "selfAttention": ([[2, 3, 12]], attention),
    "conv2d": ([[2, 2, 4, 5], [3, 2, 3, 3], [3]], lambda *xs: functional.conv2d(*xs, padding=1)),
    "stridedConv2d": ([[1, 2, 7, 6], [2, 2, 4, 4], [2]], lambda *xs: functional.conv2d(*xs, 2, 1)),
    "resizeBicubic": ([[4, 4, 2]], lambda x: resize(x, 7, 3)),
    "crossEntropy": (
        [[3, 4], [3, 4]],
        lambda x, t: functional.cross_entropy(x, t.softmax(-1), label_smoothing=0.1),
    ),
    "log": ([[2, 3]], lambda x: (x * x + 1).log()),
    "sqrt": ([[2, 3]], lambda x: (x * x + 1).sqrt()),
    "abs": ([[2, 3]], torch.abs),
    "sigmoid": ([[2, 3]], torch.sigmoid),
    "binaryCrossEntropy": (
        [[3, 4], [3, 4]],
        lambda x, t: functional.binary_cross_entropy_with_logits(x, t.sigmoid(), reduction="none"),
    ),
    "gather": ([[4, 3]], lambda x: x[[2, 0, 2]]),
    "maxPool": (
        [[1, 2, 4, 6]],
        lambda x: functional.max_pool2d(x + torch.arange(24).reshape(4, 6) / 37, 2),
    ),
    "upsampleNearest": ([[1, 2, 2, 3]], lambda x: functional.interpolate(x, scale_factor=2)),
    "subsample": ([[1, 2, 5, 4]], lambda x: x[:, :, ::2, ::2]),
    "roiAlign": ([[1, 2, 5, 6]], roi_align),
    "roiAlignByMatrices": ([[1, 2, 5, 6]], roi_align),
    "overlappingMaxPool": (
        [[1, 2, 4, 5]],
        lambda x: functional.max_pool2d(x + torch.arange(20).reshape(4, 5) / 10, 3, 2, 1),
    ),
    "takeColumns": ([[2, 4]], lambda x: x[:, [2, 0, 2]]),
    "addAtColumns": ([[2, 4], [2, 3]], lambda x, y: x.index_add(1, torch.tensor([2, 0, 2]), y)),
    "biasedAttention": (ATTENTION_SHAPES, lambda *xs: biased_attention(*xs, torch.ones(3))),
    "maskedAttention": (ATTENTION_SHAPES, lambda *xs: biased_attention(*xs, torch.arange(3))),
    "convTranspose2d": (
        [[2, 2, 3, 2], [2, 3, 4, 4], [3]],
        lambda *xs: functional.conv_transpose2d(*xs, 2, 1),
    ),
}


def describe(tensor: Tensor) -> dict[str, list[float]]:
    return {"shape": list(tensor.shape), "data": [round(x, 7) for x in tensor.flatten().tolist()]}


def main() -> None:
    torch.manual_seed(0)
    cases = {}
    for name, (shapes, function) in CASES.items():
        # Odd multiples of 1/16 keep finite differences clear of ReLU's kink.
        inputs = [(torch.randn(shape) * 8).floor().double() / 8 + 1 / 16 for shape in shapes]
        cases[name] = {
            "inputs": [describe(x) for x in inputs],
            "result": describe(function(*inputs)),
        }
    OUT.write_text(json.dumps(cases, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
