"""Times DiT-B Cascade R-CNN on detectron2, from a file to boxes and masks.

Usage: time_cascade.py <weights.pth> <image> <runs> plain|fused, where detectron2 is installed.
Weights that are not there are written first: ViT-B's real ones, which try int8 harder than random
ones, under untrained heads.
"""

import json
import resource
import sys
import time
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file

from dit_rcnn import Dit, Shape, build, sample_of, settings

LAYERS = {
    "norm1": "layernorm_before",
    "attn.proj": "attention.output.dense",
    "norm2": "layernorm_after",
    "mlp.fc1": "intermediate.dense",
    "mlp.fc2": "output.dense",
}


def fill_from_vit(dit: Dit) -> None:
    vit = load_file(hf_hub_download("google/vit-base-patch16-224", "model.safetensors"))
    weights = {
        "cls_token": vit["vit.embeddings.cls_token"],
        "pos_embed": vit["vit.embeddings.position_embeddings"],
    }
    for part in ["weight", "bias"]:
        weights[f"patch_embed.proj.{part}"] = vit[
            f"vit.embeddings.patch_embeddings.projection.{part}"
        ]
    for index in range(len(dit.blocks)):
        ours, theirs = f"blocks.{index}", f"vit.encoder.layer.{index}"
        for name, source in LAYERS.items():
            for part in ["weight", "bias"]:
                weights[f"{ours}.{name}.{part}"] = vit[f"{theirs}.{source}.{part}"]
        q, k, v = (f"{theirs}.attention.attention.{name}" for name in ["query", "key", "value"])
        weights[f"{ours}.attn.qkv.weight"] = torch.cat([vit[f"{x}.weight"] for x in (q, k, v)])
        weights[f"{ours}.attn.q_bias"] = vit[f"{q}.bias"]
        weights[f"{ours}.attn.v_bias"] = vit[f"{v}.bias"]
        weights[f"{ours}.gamma_1"] = weights[f"{ours}.gamma_2"] = torch.ones_like(vit[f"{q}.bias"])
    missing = dit.load_state_dict(weights, strict=False).missing_keys
    assert all(name.startswith("fpn") for name in missing), missing


def main() -> None:
    path, image, runs = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    torch.manual_seed(0)
    model = build(settings(Shape(fused_attention=sys.argv[4] == "fused"), classes=5, cascade=True))
    if not path.exists():
        fill_from_vit(model.backbone.bottom_up.backbone)
        # ViT's features are large, and would make untrained heads sure of everything.
        for lateral in model.backbone.lateral_convs:
            lateral.weight.data /= 20
        torch.save({"model": model.state_dict()}, path)
    model.load_state_dict(torch.load(path, mmap=True)["model"], assign=True)
    seconds = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        with torch.no_grad():
            [result] = model([sample_of(np.array(Image.open(image).convert("RGB")))])
        seconds.append(time.perf_counter() - start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    detections = len(result["instances"])
    print(json.dumps({"seconds": seconds[1:], "megabytes": megabytes, "detections": detections}))


if __name__ == "__main__":
    main()
