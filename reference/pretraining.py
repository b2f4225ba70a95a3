"""The three kinds of pre-training in PyTorch, and the maker of test/fixtures/pretraining.

Each class takes the `architecture` of a Pagewise config.json, and may be imported as a peer.
Run from the repository's root: python reference/pretraining.py
"""

import json
import math
import tempfile
from typing import Any

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from docformer import CASES, OUT, Architecture, DocFormer, norm, scramble, waves

FIXTURES = OUT.parent / "pretraining"
Terms = dict[str, Tensor]


class Residual(nn.Module):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, inner, 3, padding=1)
        self.second = nn.Conv2d(inner, inner, 3, padding=1)
        self.last = nn.Conv2d(inner, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.last(self.second(self.first(x).relu()).relu())


class Stage(nn.Module):
    def __init__(self, kind: type[nn.Module], inputs: int, width: int) -> None:
        super().__init__()
        self.entry, self.block = kind(inputs, width, 4, 2, 1), Residual(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return self.block(self.entry(x).relu())


class Strided(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width, channels = architecture["width"], architecture["channels"]
        self.encoder, self.decoder = (
            nn.Sequential(*(Stage(kind, inputs, width) for inputs in [first, width, width]))
            for kind, first in [
                (nn.Conv2d, channels),
                (nn.ConvTranspose2d, architecture["codeWidth"]),
            ]
        )
        self.logits = nn.Linear(width, architecture["codes"])
        self.pixels = nn.Conv2d(width, channels, 1)

    def encode(self, pixels: Tensor, _codebook: Tensor) -> Tensor:
        return self.logits(self.encoder(pixels).permute(0, 2, 3, 1))

    def decode(self, vectors: Tensor) -> Tensor:
        return self.pixels(self.decoder(vectors))


class Patches(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.encoder = Residual(architecture["codeWidth"], architecture["width"])
        self.decoder = Residual(architecture["codeWidth"], architecture["width"])

    def encode(self, pixels: Tensor, codebook: Tensor) -> Tensor:
        cells = self.encoder(functional.pixel_unshuffle(pixels, 8)).permute(0, 2, 3, 1)
        distances = cells.square().sum(-1, True) - 2 * cells @ codebook.T + codebook.square().sum(1)
        return -10 * distances

    def decode(self, vectors: Tensor) -> Tensor:
        return functional.pixel_shuffle(self.decoder(vectors), 8)


class Dvae(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.coders = (Strided if architecture["layout"] == "strided" else Patches)(architecture)
        shape = architecture["codes"], architecture["codeWidth"]
        self.codebook = nn.Parameter(0.02 * torch.randn(shape))
        self.register_buffer("lifts", torch.zeros(shape[0]))

    def logits(self, pixels: Tensor) -> Tensor:
        return self.coders.encode(pixels, self.codebook) + self.lifts

    def forward(self, pixels: Tensor, draws: Tensor, temperature: float) -> Terms:
        logits = self.logits(pixels)
        choices = ((logits - (-draws.log()).log()) / temperature).softmax(-1)
        drawn = self.coders.decode((choices @ self.codebook).permute(0, 3, 1, 2))
        shares = logits.softmax(-1).mean((0, 1, 2))
        perplexity = torch.special.entr(shares + 1e-20).sum().exp()
        return {
            "reconstruction": functional.mse_loss(drawn, pixels),
            "perplexity": 0.1 * (len(shares) - perplexity) / len(shares),
        }


def beit(architecture: Architecture, codes: int) -> transformers.BeitForMaskedImageModeling:
    config = transformers.BeitConfig(
        vocab_size=codes,
        hidden_size=architecture["width"],
        num_hidden_layers=architecture["depth"],
        num_attention_heads=architecture["heads"],
        intermediate_size=architecture["mlpWidth"],
        image_size=architecture["grid"] * architecture["patchSize"],
        patch_size=architecture["patchSize"],
        num_channels=architecture["channels"],
        layer_norm_eps=1e-6,
        use_mask_token=True,
        use_absolute_position_embeddings=True,
        drop_path_rate=0,
    )
    return transformers.BeitForMaskedImageModeling(config)


def masked_loss(
    model: nn.Module, tokenizer: Dvae, pixels: Tensor, view: Tensor, mask: Tensor
) -> Tensor:
    """As BEiT's own code, it applies the head to the hidden patches alone."""
    with torch.no_grad():
        codes = tokenizer.logits(view).argmax(-1).flatten(1)
    patches = model.beit(pixels, bool_masked_pos=mask).last_hidden_state[:, 1:]
    return functional.cross_entropy(model.lm_head(model.layernorm(patches[mask])), codes[mask])


class Words(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.dense = nn.Linear(architecture["width"], architecture["width"])
        self.norm = norm(architecture)
        self.bias = nn.Parameter(torch.zeros(architecture["vocabulary"]))

    def forward(self, x: Tensor, table: Tensor) -> Tensor:
        return self.norm(functional.gelu(self.dense(x))) @ table.T + self.bias


class Decoder(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.size = architecture["vision"]["height"], architecture["vision"]["width"]
        self.cells = [math.ceil(side / 32) for side in self.size]
        first = min(256, math.ceil(architecture["width"] / 2))
        widths = [*(math.ceil(first / 2**stage) for stage in range(5)), 3]
        self.grid = nn.Linear(512, math.prod(self.cells))
        self.channels = nn.Linear(architecture["width"], first)
        self.stages = nn.ModuleList(nn.Conv2d(*widths[i : i + 2], 3, padding=1) for i in range(5))

    def forward(self, tokens: Tensor) -> Tensor:
        padded = functional.pad(tokens, (0, 0, 0, 512 - len(tokens)))
        x = self.grid(padded.T).unflatten(1, self.cells)[None]
        x = functional.conv2d(x, self.channels.weight[:, :, None, None], self.channels.bias)
        for stage in self.stages:
            x = stage(functional.interpolate(x.relu(), scale_factor=2))
        return x[:, :, : self.size[0], : self.size[1]]


class Pretrainer(nn.Module):
    def __init__(self, architecture: Architecture, cls: int = 101, sep: int = 102) -> None:
        super().__init__()
        self.encoder = DocFormer(architecture, cls, sep)
        match = nn.Linear(architecture["width"], 1)
        self.head = nn.ModuleDict(
            {"words": Words(architecture), "image": Decoder(architecture), "match": match}
        )

    def forward(self, windows: list[dict[str, Any]], pictures: Tensor) -> Terms:
        """Each window has `pieces`, `boxes`, `asked`, `answers` and `isMatched`."""
        words, errors, matches = [], [], []
        for window, picture in zip(windows, pictures, strict=True):
            tokens = self.encoder(window["pieces"], window["boxes"], pixels=picture[None])
            words.append(self.head.words(tokens[window["asked"]], self.encoder.embeddings.words))
            matches.append(self.head.match(tokens[0]))
            if window["isMatched"]:
                errors.append(functional.smooth_l1_loss(self.head.image(tokens), picture[None]))
        answers = torch.tensor([answer for window in windows for answer in window["answers"]])
        truths = torch.tensor([window["isMatched"] for window in windows], dtype=pictures.dtype)
        return {
            "mlm": 5 * functional.cross_entropy(torch.cat(words), answers),
            "ltr": sum(errors) / max(len(errors), 1),
            "tdi": 5 * functional.binary_cross_entropy_with_logits(torch.cat(matches), truths),
        }


TOKENIZER = {"family": "dvae", "width": 4, "codes": 6}
TOKENIZERS = {
    "strided": TOKENIZER | {"layout": "strided", "channels": 3, "codeWidth": 5},
    "patches": TOKENIZER | {"layout": "patches", "channels": 1, "codeWidth": 64},
}
DIT = {"width": 8, "depth": 2, "heads": 2, "mlpWidth": 12, "grid": 3, "patchSize": 4, "channels": 3}
DOCFORMER = CASES["paper"] | {"width": 32, "depth": 1, "profile": "warm", "spatialTables": "coarse"}
DOCFORMER |= {"spatialAttention": False}


def as_published(model: nn.Module, tensors: Terms) -> Terms:
    """transformers gives its tensors other names in memory than in its files."""
    if not isinstance(model, transformers.PreTrainedModel):
        return tensors
    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder, state_dict=tensors)
        return {key: x.clone() for key, x in load_file(f"{folder}/model.safetensors").items()}


def save_case(name: str, model: nn.Module, terms: Terms) -> None:
    sum(terms.values()).backward()
    state = {key: x for key, x in model.state_dict().items() if x.is_floating_point()}
    slopes = state | {key: x.grad for key, x in model.named_parameters()}
    state, slopes = as_published(model, state), as_published(model, slopes)
    tensors = {f"weight.{key}": x.half() for key, x in state.items()}
    tensors |= {f"gradient.{key}": x.float() for key, x in slopes.items()}
    tensors |= {f"term.{key}": x.detach().float() for key, x in terms.items()}
    tensors = {key: x.contiguous() for key, x in tensors.items()}
    save_file(tensors, FIXTURES / f"{name}.safetensors")


def make_window(length: int, asked: list[int], is_matched: bool) -> dict[str, Any]:
    boxes = torch.randint(0, 1001, (length, 2, 2)).sort(1).values.flatten(1).tolist()
    pieces, answers = (torch.randint(4, 30, (count,)).tolist() for count in [length, len(asked)])
    window = {"pieces": pieces, "boxes": boxes, "asked": asked, "answers": answers}
    return window | {"isMatched": is_matched}


def main() -> None:
    torch.manual_seed(0)
    FIXTURES.mkdir(exist_ok=True)
    tokenizers = {name: scramble(Dvae(shape)) for name, shape in TOKENIZERS.items()}
    # Far codes would make every choice certain, and its gradient zero.
    tokenizers["patches"].codebook.data.mul_(1 / 16)
    tokenizers["patches"].half().double()
    for name, tokenizer in tokenizers.items():
        pixels = waves(2, TOKENIZERS[name]["channels"], 16, 24)
        save_case(name, tokenizer, tokenizer(pixels, 0.5 + 0.49 * waves(2, 2, 3, 6), 0.7))

    model, mask = scramble(beit(DIT, 6)), torch.rand(2, 9) < torch.tensor([[0.3], [0.7]])
    views = waves(2, 1, 24, 24)
    loss = masked_loss(model, tokenizers["patches"], waves(2, 3, 12, 12), views, mask)
    save_case("dit", model, {"loss": loss})

    windows = [make_window(9, [1, 4, 9], True), make_window(5, [2], False)]
    windows.append(make_window(12, [3, 7], True))
    pretrainer = scramble(Pretrainer(DOCFORMER, 2, 3))
    save_case("docformer", pretrainer, pretrainer(windows, 2 * waves(3, 3, 90, 100)))
    cases = {"tokenizers": TOKENIZERS, "docformer": DOCFORMER, "windows": windows}
    (FIXTURES / "cases.json").write_text(json.dumps(cases | {"mask": mask.int().tolist()}) + "\n")


if __name__ == "__main__":
    main()
