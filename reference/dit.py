"""Writes tiny models in test/fixtures/dit, with what transformers, timm and Pillow make of them.

Run from the repository's root: python reference/dit.py
"""

import json
from pathlib import Path
from unittest import mock

import numpy as np
import timm
import torch
import transformers
from PIL import Image
from safetensors.torch import save_file
from timm.data import auto_augment
from torchvision import transforms

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "dit"
LABELS = ["letter", "form", "scientific report"]
DEPTH = 2
SHAPE = {
    "hidden_size": 16,
    "num_hidden_layers": DEPTH,
    "num_attention_heads": 2,
    "intermediate_size": 24,
    "image_size": 32,
    "patch_size": 8,
    "id2label": dict(enumerate(LABELS)),
}
TIMM_SHAPE = {"img_size": 16, "patch_size": 4, "embed_dim": 64, "depth": 1, "num_heads": 1}


def scramble(model: torch.nn.Module) -> torch.nn.Module:
    """Starting values are mostly zeros and ones, which would hide a tensor in the wrong place."""
    for parameter in model.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    return model.eval()


def make_picture() -> Image.Image:
    """Its sizes are ones at which every version of Pillow resizes across before down."""
    blocks = np.random.default_rng(0).integers(0, 256, (13, 9, 3), dtype=np.uint8)
    picture = Image.fromarray(blocks).resize((57, 61), Image.Resampling.NEAREST)
    picture.save(OUT / "picture.png")
    picture.save(OUT / "picture.jpg")
    resized = {
        f"{kind.name.lower()} {width} {height}": torch.from_numpy(
            np.array(picture.resize((width, height), kind))
        )
        for kind in [Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS]
        for width, height in [(16, 16), (3, 70)]
    }
    save_file(resized, OUT / "resized.safetensors")
    return picture


def save_edits(picture: Image.Image) -> None:
    """Each of RandAugment's operations at magnitude 7, with the positive sign."""
    names = ["autoContrast", "equalize", "invert", "rotate", "posterize", "solarize"]
    names += ["solarizeAdd", "colour", "contrast", "brightness", "sharpness"]
    names += ["shearX", "shearY", "shiftX", "shiftY"]
    settings = {"interpolation": Image.Resampling.BICUBIC, "img_mean": (128, 128, 128)}
    edits = auto_augment.rand_augment_ops(
        7, 1.0, settings, auto_augment._RAND_INCREASING_TRANSFORMS
    )
    with mock.patch("random.random", return_value=0.0):
        results = [torch.from_numpy(np.array(edit(picture))) for edit in edits]
    save_file(dict(zip(names, results, strict=True)), OUT / "edited.safetensors")


def save_folder(name: str, model: torch.nn.Module, processor: object) -> dict[str, list[float]]:
    model.save_pretrained(OUT / name)
    processor.save_pretrained(OUT / name)
    scores = {}
    for file in ["picture.png", "picture.jpg"]:
        inputs = processor(Image.open(OUT / file), return_tensors="pt")
        scores[file] = model(**inputs).logits[0].softmax(-1).tolist()
    return scores


def train(model: transformers.BeitForImageClassification) -> None:
    """Three steps of AdamW with layer decay and clipping. Results are saved as model folders."""
    pixels, classes = torch.randn(4, 3, 32, 32), torch.tensor([0, 2, 1, 2])
    tall = torch.randn(1, 3, 48, 48)
    tensors = {"pixels": pixels, "logits": model(pixels).logits, "largePixels": tall}
    tensors["largeLogits"] = model(tall, interpolate_pos_encoding=True).logits
    groups = []
    for name, parameter in model.named_parameters():
        numbers = [int(part) + 1 for part in name.split(".") if part.isdigit()]
        layer = 0 if "embeddings" in name else numbers[0] if numbers else DEPTH + 1
        decays = parameter.ndim > 1 and not name.endswith(("cls_token", "position_embeddings"))
        rate = 0.01 * 0.75 ** (DEPTH + 1 - layer)
        groups.append({"params": [parameter], "lr": rate, "weight_decay": 0.05 * decays})
    optimizer = torch.optim.AdamW(groups)
    losses = []
    for step in range(3):
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(pixels).logits, classes, label_smoothing=0.1)
        loss.backward()
        losses.append(loss.item())
        if step == 0:
            gradients = {name: p.grad.clone() for name, p in model.named_parameters()}
            model.save_pretrained(OUT / "beit-gradients", state_dict=gradients)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
    model.save_pretrained(OUT / "beit-trained")
    tensors["losses"] = torch.tensor(losses)
    save_file({name: x.detach() for name, x in tensors.items()}, OUT / "training.safetensors")


def authors_file(picture: Image.Image) -> list[float]:
    """timm's BEiT has the names of DiT's authors, who score the middle of a page."""
    model = scramble(
        timm.models.beit.Beit(**TIMM_SHAPE, mlp_ratio=0.25, num_classes=16, init_values=0.1)
    )
    torch.save({"model": model.state_dict()}, OUT / "authors.pth")
    steps = [
        transforms.Resize(18, transforms.InterpolationMode.BICUBIC),
        transforms.CenterCrop(16),
        transforms.ToTensor(),
        transforms.Normalize(0.5, 0.5),
    ]
    return model(transforms.Compose(steps)(picture)[None])[0].softmax(-1).tolist()


def timm_folder(picture: Image.Image) -> list[float]:
    settings = {**TIMM_SHAPE, "mlp_ratio": 0.25, "num_classes": 3}
    overlay = {"input_size": (3, 16, 16), "crop_pct": 0.8}
    model = scramble(
        timm.create_model("vit_tiny_patch16_224", pretrained_cfg_overlay=overlay, **settings)
    )
    timm.models.save_for_hf(model, OUT / "timm", safe_serialization=True)
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return model(transform(picture)[None])[0].softmax(-1).tolist()


def main() -> None:
    torch.manual_seed(0)
    OUT.mkdir(parents=True, exist_ok=True)
    picture = make_picture()
    save_edits(picture)
    side = {"height": 32, "width": 32}
    config = transformers.BeitConfig(
        **SHAPE, use_absolute_position_embeddings=True, drop_path_rate=0
    )
    beit = scramble(transformers.BeitForImageClassification(config))
    vit = scramble(transformers.ViTForImageClassification(transformers.ViTConfig(**SHAPE)))
    config = transformers.BeitConfig(**SHAPE, use_mean_pooling=False, layer_scale_init_value=0.0)
    plain = scramble(transformers.BeitForImageClassification(config))
    cropping = transformers.BeitImageProcessorPil(
        size={"height": 40, "width": 40}, do_center_crop=True, crop_size=side, resample=3
    )
    whole = transformers.ViTImageProcessorPil(size=side, image_mean=[0.4, 0.5, 0.6])
    scores = {
        "beit": save_folder("beit", beit, cropping),
        "beit-plain": save_folder("beit-plain", plain, whole),
        "vit": save_folder("vit", vit, whole),
        "authors.pth": {"picture.png": authors_file(picture)},
        "timm": {"picture.png": timm_folder(picture)},
    }
    (OUT / "scores.json").write_text(json.dumps(scores) + "\n")
    train(beit)


if __name__ == "__main__":
    main()
