"""DiT under detectron2's Mask R-CNN and Cascade R-CNN, with the tensor names of the authors' files.

It needs conda-forge's CPU build of detectron2. Everything above the backbone is detectron2's own.
"""

from dataclasses import dataclass

import numpy as np
import torch
from detectron2.config import CfgNode, get_cfg
from detectron2.data.transforms import ResizeShortestEdge
from detectron2.layers import ShapeSpec
from detectron2.modeling import BACKBONE_REGISTRY, FPN, Backbone, build_model
from detectron2.modeling.backbone.fpn import LastLevelMaxPool
from torch import Tensor, nn
from torch.nn import functional

PATCH = 16
GRID = 14
STRIDES = {"res2": 4, "res3": 8, "res4": 16, "res5": 32}


@dataclass
class Shape:
    width: int = 768
    depth: int = 12
    heads: int = 12
    mlp: int = 3072
    taps: tuple[int, ...] = (3, 5, 7, 11)
    pyramid: int = 256
    box_head: int = 1024
    # The authors write attention out. PyTorch's fused kernel is newer than their code.
    fused_attention: bool = False


class Attention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.is_fused = shape.fused_attention
        self.qkv = nn.Linear(shape.width, 3 * shape.width, bias=False)
        self.q_bias = nn.Parameter(torch.zeros(shape.width))
        self.v_bias = nn.Parameter(torch.zeros(shape.width))
        self.proj = nn.Linear(shape.width, shape.width)

    def forward(self, x: Tensor) -> Tensor:
        bias = torch.cat([self.q_bias, torch.zeros_like(self.q_bias), self.v_bias])
        parts = functional.linear(x, self.qkv.weight, bias).chunk(3, -1)
        q, k, v = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        if self.is_fused:
            mixed = functional.scaled_dot_product_attention(q, k, v)
        else:
            mixed = ((q * q.shape[-1] ** -0.5) @ k.transpose(-2, -1)).softmax(-1) @ v
        return self.proj(mixed.transpose(1, 2).flatten(2))


class Block(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.width
        self.norm1 = nn.LayerNorm(width, eps=1e-6)
        self.attn = Attention(shape)
        self.norm2 = nn.LayerNorm(width, eps=1e-6)
        self.mlp = nn.ModuleDict(
            {"fc1": nn.Linear(width, shape.mlp), "fc2": nn.Linear(shape.mlp, width)}
        )
        self.gamma_1 = nn.Parameter(torch.full((width,), 0.1))
        self.gamma_2 = nn.Parameter(torch.full((width,), 0.1))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.gamma_1 * self.attn(self.norm1(x))
        hidden = functional.gelu(self.mlp["fc1"](self.norm2(x)))
        return x + self.gamma_2 * self.mlp["fc2"](hidden)


class Dit(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.width

        def doubling() -> nn.Module:
            return nn.ConvTranspose2d(width, width, 2, stride=2)

        self.taps = shape.taps
        self.patch_embed = nn.ModuleDict({"proj": nn.Conv2d(3, width, PATCH, stride=PATCH)})
        self.cls_token = nn.Parameter(0.02 * torch.randn(1, 1, width))
        self.pos_embed = nn.Parameter(0.02 * torch.randn(1, 1 + GRID * GRID, width))
        self.blocks = nn.ModuleList(Block(shape) for _ in range(shape.depth))
        self.fpn1 = nn.Sequential(doubling(), nn.BatchNorm2d(width), nn.GELU(), doubling())
        self.fpn2 = nn.Sequential(doubling())
        self.fpn3 = nn.Identity()
        self.fpn4 = nn.MaxPool2d(2)

    def forward(self, pixels: Tensor) -> list[Tensor]:
        patches = self.patch_embed["proj"](pixels)
        grid = patches.shape[2:]
        table = self.pos_embed[:, 1:].transpose(1, 2).unflatten(2, (GRID, GRID))
        patches = patches + functional.interpolate(table, grid, mode="bicubic")
        first = self.cls_token + self.pos_embed[:, :1]
        x = torch.cat([first.expand(len(pixels), -1, -1), patches.flatten(2).transpose(1, 2)], 1)
        maps = []
        for index, block in enumerate(self.blocks):
            x = block(x)
            if index in self.taps:
                maps.append(x[:, 1:].transpose(1, 2).unflatten(2, grid).contiguous())
        adapters = [self.fpn1, self.fpn2, self.fpn3, self.fpn4]
        return [adapter(tapped) for adapter, tapped in zip(adapters, maps, strict=True)]


class BottomUp(Backbone):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.backbone = Dit(shape)
        self._out_features = list(STRIDES)
        self._out_feature_strides = STRIDES
        self._out_feature_channels = dict.fromkeys(STRIDES, shape.width)

    def forward(self, pixels: Tensor) -> dict[str, Tensor]:
        return dict(zip(STRIDES, self.backbone(pixels), strict=True))


@BACKBONE_REGISTRY.register()
def dit_fpn(cfg: CfgNode, _input: ShapeSpec) -> FPN:
    shape = Shape(**cfg.MODEL.DIT)
    return FPN(BottomUp(shape), list(STRIDES), shape.pyramid, top_block=LastLevelMaxPool())


def settings(shape: Shape, classes: int, cascade: bool, words: bool = False) -> CfgNode:
    cfg = get_cfg()
    model = cfg.MODEL
    model.DIT = CfgNode(vars(shape))
    model.DEVICE = "cpu"
    model.MASK_ON = True
    model.PIXEL_MEAN = model.PIXEL_STD = [127.5] * 3
    model.BACKBONE.NAME = "dit_fpn"
    sizes = [4, 8, 16, 32, 64] if words else [32, 64, 128, 256, 512]
    model.ANCHOR_GENERATOR.SIZES = [[size] for size in sizes]
    model.ANCHOR_GENERATOR.ASPECT_RATIOS = [[1.5, 3.5, 6.5] if words else [0.5, 1, 2]]
    model.RPN.IN_FEATURES = ["p2", "p3", "p4", "p5", "p6"]
    model.RPN.PRE_NMS_TOPK_TEST = model.RPN.POST_NMS_TOPK_TEST = 1000
    model.ROI_HEADS.NAME = "CascadeROIHeads" if cascade else "StandardROIHeads"
    model.ROI_HEADS.IN_FEATURES = ["p2", "p3", "p4", "p5"]
    model.ROI_HEADS.NUM_CLASSES = classes
    model.ROI_BOX_HEAD.update(
        NAME="FastRCNNConvFCHead",
        NUM_FC=2,
        FC_DIM=shape.box_head,
        POOLER_RESOLUTION=7,
        CLS_AGNOSTIC_BBOX_REG=cascade,
    )
    model.ROI_MASK_HEAD.update(NUM_CONV=4, CONV_DIM=shape.pyramid, POOLER_RESOLUTION=14)
    cfg.TEST.DETECTIONS_PER_IMAGE = 1000 if words else 100
    return cfg


def build(cfg: CfgNode) -> nn.Module:
    return build_model(cfg).eval()


def sample_of(picture: np.ndarray, short: int = 800, long: int = 1333) -> dict[str, Tensor | int]:
    """An RGB picture, resized as detectron2's test loader does it."""
    resized = ResizeShortestEdge(short, long, "choice").get_transform(picture).apply_image(picture)
    height, width = picture.shape[:2]
    return {"image": torch.tensor(resized).permute(2, 0, 1), "height": height, "width": width}
