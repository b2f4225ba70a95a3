"""Makes the benchmark's DiT-B from ViT-B's real weights, and its int8 ONNX as a user would by hand.

Usage: prepare.py <output folder>, with a JSON list of [path, label] on standard input.
"""

import json
import sys
from pathlib import Path

import onnx
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from PIL import Image


def dit_from_vit(labels: list[str]) -> transformers.BeitForImageClassification:
    """ViT is DiT with every layer scale at 1, and with a bias on its keys that has no effect."""
    config = transformers.BeitConfig(
        use_absolute_position_embeddings=True,
        layer_scale_init_value=1.0,
        id2label=dict(enumerate(labels)),
    )
    model = transformers.BeitForImageClassification(config).eval()
    vit = transformers.ViTModel.from_pretrained("google/vit-base-patch16-224")
    missing = model.beit.load_state_dict(vit.state_dict(), strict=False).missing_keys
    assert all("lambda" in name or "pooler" in name for name in missing), missing
    return model


def fit_head(head: torch.nn.Linear, features: torch.Tensor, classes: torch.Tensor) -> None:
    mean = features.mean(0)
    deviation = (features - mean).std()
    optimizer = torch.optim.Adam(head.parameters(), 0.01)
    for _ in range(300):
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(head((features - mean) / deviation), classes)
        (loss + 10 / len(classes) * head.weight.square().sum()).backward()
        optimizer.step()
    head.weight.data /= deviation
    head.bias.data -= head.weight.data @ mean


def export_int8(model: transformers.BeitForImageClassification, out: Path) -> None:
    """The fastest form found: plain attention, a fixed batch, and none of the BERT fusions."""
    plain = out / "fp32.onnx"
    model.set_attn_implementation("eager")
    example = (torch.zeros(1, 3, 224, 224),)
    torch.onnx.export(model, example, plain, input_names=["pixels"], external_data=False)
    graph = onnx.load(plain)
    del graph.graph.value_info[:]
    quantize_dynamic(
        graph,
        out / "int8.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    plain.unlink()


def main() -> None:
    out, pages = Path(sys.argv[1]), json.load(sys.stdin)
    labels = sorted({label for _, label in pages})
    model = dit_from_vit(labels)
    processor = transformers.BeitImageProcessor(
        size={"height": 224, "width": 224}, do_center_crop=False, resample=2
    )
    rows = []
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        for start in range(0, len(pages), 8):
            images = [Image.open(path).convert("RGB") for path, _ in pages[start : start + 8]]
            rows.append(model.beit(**processor(images, return_tensors="pt")).pooler_output.float())
    fit_head(model.classifier, torch.cat(rows), torch.tensor([labels.index(x) for _, x in pages]))
    model.save_pretrained(out)
    processor.save_pretrained(out)
    export_int8(model, out)
    print("{}")


if __name__ == "__main__":
    main()
