"""Writes the tiny weight files in test/fixtures/weight-files with PyTorch and safetensors.

Run from the repository's root: python reference/weight_files.py
"""

import argparse
import json
import os
import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from safetensors.torch import save_file

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "weight-files"

Tensors = dict[str, torch.Tensor]


class Command:
    """An object whose unpickling in Python would create a file."""

    def __reduce__(self) -> tuple[object, ...]:
        return os.system, ("touch pickle-was-run",)


def typed_tensors() -> Tensors:
    values = torch.tensor([[0.0, -1.5, 0.1], [65504.0, 6e-8, -3.14159]], dtype=torch.float64)
    integers = torch.tensor([-128, 0, 127])
    return {
        "float32": values.float(),
        "float16": values.half(),
        "bfloat16": values.bfloat16(),
        "float64": values,
        "int64": torch.tensor([-(2**40), 0, 2**40 + 1]),
        "int32": integers.int(),
        "int16": integers.short(),
        "int8": integers.to(torch.int8),
        "uint8": torch.tensor([0, 128, 255], dtype=torch.uint8),
        "bool": torch.tensor([True, False, True]),
        "scalar": torch.tensor(7),
        "empty": torch.zeros(0, 3),
    }


def views() -> Tensors:
    block = torch.arange(24.0).reshape(2, 3, 4)
    tagged = torch.ones(2)
    tagged.note = "an attribute changes how a tensor is pickled"
    return {
        "whole": block,
        "tied": block,
        "offset": block[1],
        "permuted": block.permute(2, 0, 1),
        "stepped": block[:, 1:, ::2],
        "expanded": torch.arange(3).expand(2, 3),
        "half_transposed": block[0].half().t(),
        "parameter": torch.nn.Parameter(torch.tensor([0.5, 0.25])),
        "tagged": tagged,
    }


def describe(tensors: Tensors) -> dict[str, object]:
    """What a reader should give: floats of every width as float32."""
    return {
        name: {
            "shape": list(tensor.shape),
            "values": (tensor.float() if tensor.is_floating_point() else tensor.long())
            .flatten()
            .tolist(),
        }
        for name, tensor in tensors.items()
    }


def save_both_kinds(name: str, value: object) -> None:
    torch.save(value, OUT / f"{name}.zip.pth")
    torch.save(value, OUT / f"{name}.legacy.pth", _use_new_zipfile_serialization=False)


def repack(source: Path, target: Path) -> None:
    """The same members, compressed, as ZIP64 and under another top folder."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            with new.open("other/" + name.split("/", 1)[1], "w", force_zip64=True) as member:
                member.write(old.read(name))


def write_checkpoints() -> Tensors:
    model = torch.nn.Sequential(
        OrderedDict(stem=torch.nn.Sequential(torch.nn.Linear(3, 2)), norm=torch.nn.BatchNorm1d(2))
    )
    optimizer = torch.optim.AdamW(model.parameters())
    model(torch.randn(4, 3)).square().sum().backward()
    optimizer.step()
    weights = model.state_dict()
    training = {
        "optimizer": optimizer.state_dict(),
        "args": argparse.Namespace(lr=1e-3, data=Path("pages"), layers={1, 2}),
        "best": np.float64(0.9),
        "history": np.arange(3),
        "hook": Command(),
        "model": weights,
        "model_ema": {name: torch.zeros_like(tensor) for name, tensor in weights.items()},
    }
    save_both_kinds("training", training)
    # The older kind would embed the source and path of each of PyTorch's own classes.
    with mock.patch("torch.serialization.get_source_lines_and_file", return_value=([], 0, "a.py")):
        save_both_kinds("whole-module", model)
    torch.save({"module": weights}, OUT / "under-module.pth", pickle_protocol=4)
    torch.save({"epoch": 3, "state_dict": weights}, OUT / "under-state-dict.pth", pickle_protocol=5)
    torch.save({"loss": torch.tensor(0.1), "net": weights}, OUT / "under-own-name.pth")
    torch.save({"student": weights, "teacher": weights}, OUT / "two-models.pth")
    return weights


def write_refused_files() -> None:
    torch.save({"weight": torch.zeros(1).expand(2**20, 2**20)}, OUT / "vast.pth")
    torch.save({"weight": torch.eye(2).to_sparse()}, OUT / "sparse.pth")
    torch.save({"weight": torch.zeros(2, dtype=torch.complex64)}, OUT / "complex.pth")
    torch.save({"epoch": 3}, OUT / "no-tensors.pth")
    cycle: dict[str, object] = {}
    cycle["model"] = cycle
    torch.save(cycle, OUT / "cycle.pth")


def write_plain_pickles() -> None:
    shared = [1]
    value = {
        "integers": [0, 255, 256, 65536, -1, 2**31, -(2**40), 2**70],
        "others": (None, True, False, -0.125, "Größe", (), (1,), (1, 2), (1, 2, 3)),
        "shared": [shared, shared],
        "command": Command(),
    }
    for protocol in range(1, 6):
        (OUT / f"protocol-{protocol}.pickle").write_bytes(pickle.dumps(value, protocol))


def main() -> None:
    torch.manual_seed(0)
    OUT.mkdir(parents=True, exist_ok=True)
    save_file(typed_tensors(), OUT / "types.safetensors", metadata={"format": "pt"})
    save_both_kinds("types", typed_tensors())
    save_both_kinds("views", views())
    repack(OUT / "views.zip.pth", OUT / "views.repacked.pth")
    weights = write_checkpoints()
    write_refused_files()
    write_plain_pickles()
    expected = {"types": typed_tensors(), "views": views(), "model": weights}
    text = json.dumps({name: describe(tensors) for name, tensors in expected.items()})
    (OUT / "expected.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
