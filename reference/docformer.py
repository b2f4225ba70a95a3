"""DocFormer in PyTorch, term by term, and the maker of test/fixtures/docformer.

`DocFormer` takes the `architecture` of a Pagewise config.json, and may be imported as a peer.
Run from the repository's root: python reference/docformer.py
"""

import json
import math
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import save_file
from timm.models import resnet as timm_resnet
from torch import Tensor, nn
from torch.nn import functional

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "docformer"
Architecture = dict[str, Any]


def log_bucket(distance: Tensor, steps: int) -> Tensor:
    share = torch.log1p(distance.abs().double() / 6) / math.log1p(1000 / 6)
    return distance.sign() * (steps * share).round().long()


def table(*shape: int) -> nn.Parameter:
    return nn.Parameter(0.02 * torch.randn(shape))


def resnet_config(kind: str, stem: int) -> transformers.ResNetConfig:
    is_deep = kind == "resnet50"
    return transformers.ResNetConfig(
        embedding_size=stem,
        hidden_sizes=[stem * 2**stage * (4 if is_deep else 1) for stage in range(4)],
        depths=[3, 4, 6, 3] if is_deep else [2, 2, 2, 2],
        layer_type="bottleneck" if is_deep else "basic",
    )


class Spatial(nn.Module):
    """Equations 1 and 2."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture["width"]
        self.is_fine = architecture["spatialTables"] == "fine"
        rows, offsets = (1024, 2049) if self.is_fine else (64, 63)
        self.x, self.y, self.w, self.h = (table(rows, width) for _ in range(4))
        self.dx, self.dy = table(offsets, width), table(offsets, width)
        self.positions = table(512, width)

    def forward(self, boxes: Tensor, has_next: Tensor) -> Tensor:
        x1, y1, x3, y3 = boxes.T
        total = self.positions[: len(boxes)]
        # The four corners, clockwise from the top left, and the centre.
        xs = torch.stack([x1, x3, x3, x1, (x1 + x3) // 2])
        ys = torch.stack([y1, y1, y3, y3, (y1 + y3) // 2])
        for points, edges, extents, offsets in [
            (xs, self.x, self.w, self.dx),
            (ys, self.y, self.h, self.dy),
        ]:
            ends, extent = points[[0, 2]], points[2] - points[0]
            steps = (points.roll(-1, 1) - points) * has_next
            if self.is_fine:
                steps = steps + 1024
            else:
                ends, extent = ends * 64 // 1001, log_bucket(extent, 63)
                steps = log_bucket(steps, 31) + 31
            total = total + edges[ends].sum(0) + extents[extent] + offsets[steps].sum(0)
        return total


class Geometry(nn.Module):
    def __init__(self, heads: int) -> None:
        super().__init__()
        self.vertical, self.horizontal = table(heads, 31), table(heads, 31)
        self.joint = table(heads, 11, 11)

    def forward(self, boxes: Tensor) -> Tensor:
        left, top, right, bottom = boxes.T
        middle = (top + bottom) // 2
        gap = (left - right[:, None]).clamp(min=0) - (left[:, None] - right).clamp(min=0)
        down, across, indent = (
            log_bucket(offset, 15) + 15
            for offset in [middle - middle[:, None], gap, left - left[:, None]]
        )
        joint = self.joint[:, (indent + 1) // 3, (down + 1) // 3]
        return 10 * (self.vertical[:, down] + self.horizontal[:, across] + joint)


class Branch(nn.Module):
    """Equations 6 and 7."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width, self.heads = architecture["width"], architecture["heads"]
        self.qkv = nn.Linear(width, 3 * width)
        if architecture["spatialAttention"]:
            self.relative = table(17, width // self.heads)

    def split(self, x: Tensor, parts: int) -> Tensor:
        return x.unflatten(1, (parts, self.heads, -1)).permute(1, 2, 0, 3)

    def forward(self, x: Tensor, spatial_qk: Tensor | None, bias: Tensor | None) -> Tensor:
        q, k, v = self.split(self.qkv(x), 3)
        root = math.sqrt(q.shape[-1])
        scores = q @ k.mT / root
        if spatial_qk is not None:
            qs, ks = self.split(spatial_qk, 2)
            order = torch.arange(len(x))
            rows = ((order - order[:, None]).clamp(-8, 8) + 8).expand_as(scores)
            scores = scores + (q @ self.relative.T).gather(2, rows)
            scores = scores + (k @ self.relative.T).mT.gather(1, rows)
            scores = scores + qs @ ks.mT / root
        if bias is not None:
            scores = scores + bias
        return (scores.softmax(-1) @ v).transpose(0, 1).flatten(1)


def norm(architecture: Architecture) -> nn.LayerNorm:
    return nn.LayerNorm(architecture["width"], architecture["layerNormEpsilon"])


# A modality's features, its spatial features, and a bias on its scores.
Modality = tuple[Tensor, Tensor | None, Tensor | None]


class Layer(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width, inner = architecture["width"], architecture["mlpWidth"]
        self.text = Branch(architecture)
        if architecture["vision"]:
            self.visual = Branch(architecture)
        if architecture["spatialAttention"]:
            self.spatialQk = nn.Linear(width, 2 * width)
        self.projection = nn.Linear(width, width)
        self.fc1, self.fc2 = nn.Linear(width, inner), nn.Linear(inner, width)
        self.norm1, self.norm2 = norm(architecture), norm(architecture)

    def attend(self, branch: Branch, modality: Modality) -> Tensor:
        x, spatial, bias = modality
        return branch(x, None if spatial is None else self.spatialQk(spatial), bias)

    def forward(self, text: Modality, image: Modality | None) -> Tensor:
        mixed = self.attend(self.text, text)
        if image:
            mixed = mixed + self.attend(self.visual, image)
        x = self.norm1(text[0] + self.projection(mixed))
        return self.norm2(x + self.fc2(functional.gelu(self.fc1(x))))


class Text(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width, features = architecture["width"], architecture["wordFeatures"]
        self.is_warm = architecture["profile"] == "warm"
        self.words = table(architecture["vocabulary"], width)
        self.features = nn.Linear(features, width) if features else None
        self.norm = norm(architecture)
        self.spatial = Spatial(architecture)
        self.spatialNorm = norm(architecture) if architecture["spatialAttention"] else None
        self.geometry = Geometry(architecture["heads"]) if architecture["geometryBias"] else None

    def forward(
        self, tokens: Tensor, boxes: Tensor, has_next: Tensor, features: Tensor | None
    ) -> Modality:
        spatial = self.spatial(boxes, has_next)
        x = self.words[tokens] + spatial if self.is_warm else self.words[tokens]
        if self.features:
            x = x + self.features(features)
        normed = self.spatialNorm and self.spatialNorm(spatial)
        return self.norm(x), normed, self.geometry and self.geometry(boxes)


class Vision(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        vision = architecture["vision"]
        config = resnet_config(vision["resnet"], vision.get("stemWidth", 64))
        self.resnet = transformers.ResNetModel(config)
        self.channels = nn.Linear(config.hidden_sizes[-1], architecture["width"])
        cells = math.ceil(vision["height"] / 32) * math.ceil(vision["width"] / 32)
        self.grid = nn.Linear(cells, 512)
        self.norm = norm(architecture)
        self.spatial = Spatial(architecture) if architecture["spatialAttention"] else None
        self.spatialNorm = self.spatial and norm(architecture)

    def forward(self, pixels: Tensor, boxes: Tensor, has_next: Tensor) -> Modality:
        kernel = self.channels.weight[:, :, None, None]
        cells = functional.conv2d(self.resnet(pixels).last_hidden_state, kernel, self.channels.bias)
        features = self.grid(cells[0].flatten(1)).T[: len(boxes)]
        spatial = self.spatial and self.spatialNorm(self.spatial(boxes, has_next))
        return self.norm(features), spatial, None


class DocFormer(nn.Module):
    """One window, with no padding and no dropout."""

    def __init__(self, architecture: Architecture, cls: int = 101, sep: int = 102) -> None:
        super().__init__()
        self.cls, self.sep = cls, sep
        self.embeddings = Text(architecture)
        self.vision = Vision(architecture) if architecture["vision"] else None
        self.layers = nn.ModuleList(Layer(architecture) for _ in range(architecture["depth"]))

    def frame(self, pieces: list[int], boxes: list[list[int]]) -> tuple[Tensor, Tensor]:
        if self.embeddings.is_warm:
            framed = [self.cls, *pieces, self.sep], [[0] * 4, *boxes, [1000] * 4]
        else:
            framed = [self.cls, *pieces], [[0, 0, 1000, 1000], *boxes]
        return torch.tensor(framed[0]), torch.tensor(framed[1])

    def forward(
        self,
        pieces: list[int],
        boxes: list[list[int]],
        features: Tensor | None = None,
        pixels: Tensor | None = None,
    ) -> Tensor:
        """Takes one box and one row of features for each piece. Returns [tokens, width]."""
        tokens, corners = self.frame(pieces, boxes)
        order = torch.arange(len(tokens))
        has_next = (order > 0) & (order < len(pieces))
        if features is not None:
            features = functional.pad(features, (0, 0, 1, len(tokens) - len(pieces) - 1))
        x, spatial, bias = self.embeddings(tokens, corners, has_next, features)
        image = self.vision and self.vision(pixels, corners, has_next)
        for layer in self.layers:
            x = layer((x, spatial, bias), image)
        return x


VOCABULARY = [
    *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "total", "tot", "##al", "##s", "cafe", "Café"],
    *["a", "##a", "b", "##b", "9", "##9", ".", ",", ":", "$", "[", "]", "—", "中", "文", "𠀀"],
    *["ο", "##σ", "##ς", "ᄒ", "##ᅡ", "##ᆫ", "i", "sep", "Tot", "##€", "#"],
]
WORDS = [
    *["Total:", "TOTALS", "Totals", "totalx", "Café", "CAFE\u0301", "$9.99,", "a—b", "9€", "##a"],
    *["a中文b", "a𠀀b", "한", "ΟΣ", "ος", "İ", "a😀", "a" * 100, "a" * 101, "[SEP]", "constructor"],
    *["a\x00b", "a\u200bb", "a\ufffdb", "a\x85b", "a\tb", "a\xa0b", "a\u2028b", "a\uf0b7b"],
    *["", " ", "\u200b", "\u0301"],
]
PLAIN = {
    "family": "docformer",
    "width": 8,
    "depth": 2,
    "heads": 2,
    "mlpWidth": 12,
    "vocabulary": len(VOCABULARY),
    "layerNormEpsilon": 1e-12,
    "profile": "warm",
    "spatialTables": "coarse",
    "spatialAttention": False,
    "geometryBias": False,
    "wordFeatures": 0,
    "vision": None,
}
CASES = {
    "paper": PLAIN
    | {
        "profile": "paper",
        "spatialTables": "fine",
        "spatialAttention": True,
        "vision": {"resnet": "resnet18", "width": 100, "height": 90, "stemWidth": 2},
    },
    "warm": PLAIN | {"spatialAttention": True, "geometryBias": True, "wordFeatures": 3},
    "plain": PLAIN | {"depth": 1},
}


def waves(*shape: int) -> Tensor:
    """Numbers that the tests can make too, and so need not be stored."""
    return torch.arange(math.prod(shape)).double().square().sin().reshape(shape)


def scramble(model: nn.Module) -> nn.Module:
    """Starting values would hide a misplaced tensor. The new ones survive half precision."""
    for name, tensor in model.state_dict().items():
        # Kernels are random already, and more noise would compound over fifty layers.
        if tensor.is_floating_point() and tensor.ndim < 4:
            noise = 0.2 * torch.randn_like(tensor)
            tensor += noise.abs() if name.endswith("running_var") else noise
    return model.half().double().eval()


def make_window() -> dict[str, Any]:
    """Long enough for keys beyond the relative tables' reach, on both sides."""
    corners = torch.randint(0, 1001, (21, 2, 2)).sort(1).values.flatten(1)
    corners[5:10] = torch.tensor([100, 200, 140, 212]) + torch.randint(-9, 10, (5, 2)).repeat(1, 2)
    corners[3], corners[11], corners[12] = corners[2], 0, 1000
    return {"pieces": torch.randint(5, len(VOCABULARY), (21,)).tolist(), "boxes": corners.tolist()}


def save_case(name: str, architecture: Architecture, window: dict[str, Any]) -> None:
    """Of a long table, only the rows that the window reads are stored, with their numbers."""
    model = scramble(DocFormer(architecture, 2, 3))
    features, pixels = waves(len(window["pieces"]), 3), waves(1, 3, 90, 100)
    tensors = {"output": model(**window, features=features, pixels=pixels)}
    tensors["emptyOutput"] = model([], [], features[:0], pixels)
    weights = {key: x.clone() for key, x in model.state_dict().items() if x.is_floating_point()}
    output = model.train()(**window, features=features, pixels=pixels)
    (output * waves(*output.shape)).sum().backward()
    for key, parameter in model.named_parameters():
        tensors[f"gradient.{key}"] = gradient = parameter.grad
        if len(gradient) >= 512:
            rows = gradient.reshape(len(gradient), -1).any(1).nonzero()[:, 0]
            tensors[f"rows.{key}"], tensors[f"gradient.{key}"] = rows, gradient[rows]
            weights[key] = weights[key][rows]
    tensors |= {f"gradient.{key}": x for key, x in model.named_buffers() if "running" in key}
    tensors = {key: x.detach().float().contiguous() for key, x in tensors.items()}
    tensors |= {f"weight.{key}": x.half() for key, x in weights.items()}
    save_file(tensors, OUT / f"{name}.safetensors")


def save_text_encoders(window: dict[str, Any]) -> dict[str, Tensor]:
    shape = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    shape |= {"intermediate_size": 12, "vocab_size": len(VOCABULARY)}
    bert = scramble(transformers.BertForMaskedLM(transformers.BertConfig(**shape)))
    layoutlm = scramble(transformers.LayoutLMModel(transformers.LayoutLMConfig(**shape)))
    tokens, boxes = (x[None] for x in DocFormer(PLAIN, 2, 3).frame(**window))
    outputs = {"bert": bert.bert(tokens)[0], "layoutlm": layoutlm(tokens, boxes)[0]}
    for name, model in [("bert", bert), ("layoutlm", layoutlm)]:
        model.half().save_pretrained(OUT / name)
        (OUT / name / "vocab.txt").write_text("\n".join(VOCABULARY) + "\n")
    return outputs


def save_resnets() -> dict[str, Tensor]:
    config = resnet_config("resnet50", 2)
    deep = scramble(transformers.ResNetForImageClassification(config))
    # timm fixes the stem's width, so the narrow network is put together from its parts.
    shallow = timm_resnet.resnet18(num_classes=0)
    shallow.conv1, shallow.bn1 = nn.Conv2d(3, 2, 7, 2, 3, bias=False), nn.BatchNorm2d(2)
    blocks = (timm_resnet.BasicBlock,) * 4
    for name, stage in timm_resnet.make_blocks(blocks, (2, 4, 8, 16), (2, 2, 2, 2), 2)[0]:
        setattr(shallow, name, stage)
    pixels = waves(1, 3, 90, 100)
    outputs = {"resnet50": deep.resnet(pixels)[0]}
    outputs["resnet18"] = scramble(shallow).forward_features(pixels)
    for name, model in [("resnet50", deep), ("resnet18", shallow)]:
        weights = {key: x.half() for key, x in model.state_dict().items() if x.is_floating_point()}
        save_file(weights, OUT / f"{name}.safetensors")
    return outputs


def tokenize(lower_case: bool) -> list[list[int]]:
    tokenizer = transformers.BertTokenizer(
        {piece: i for i, piece in enumerate(VOCABULARY)},
        do_lower_case=lower_case,
        split_special_tokens=True,
    )
    return [tokenizer.encode(word, add_special_tokens=False) for word in WORDS]


def main() -> None:
    torch.manual_seed(0)
    OUT.mkdir(parents=True, exist_ok=True)
    window = make_window()
    for name, architecture in CASES.items():
        save_case(name, architecture, window)
    outputs = save_text_encoders(window) | save_resnets()
    save_file(
        {name: x.detach().float() for name, x in outputs.items()}, OUT / "outputs.safetensors"
    )
    tokens = {"words": WORDS, "uncased": tokenize(True), "cased": tokenize(False)}
    cases = {"architectures": CASES, "window": window, "tokens": tokens}
    (OUT / "cases.json").write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    main()
