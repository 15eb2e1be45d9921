"""Trains the scanner's glyph spotter on drawn sheets: train.py FONTS_FOLDER STEPS OUT.onnx

It also writes OUT.pt, and goes on from that file if it is there.
"""

import copy
import random
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from founts import families_in
from sheets import OVERSIZE, SIDE, Sheet, make_sheet
from torch import Tensor, nn
from torch.nn import functional

from bassette.scan import signs

BATCH = 6  # sheets
LEARNING_RATE = 2.5e-3
SAVED_EVERY = 500  # steps
PLACES = SIDE // signs.STRIDE
# Pixels from a glyph's centre, across and down: within the first it is there, and between the two
# either answer will do.
CORE, FRINGE = (1.5, 2.1), (2.8, 4.2)
UNASKED = -1


def _layer(before: int, after: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, side, stride, (side - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, planes: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(_layer(planes, planes), _layer(planes, planes))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layers(x)


class Spotter(nn.Module):
    """It sees about three figures to each side: enough for a glyph's level, too few for a table's run."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(1, 32, 2, 6), _layer(32, 32))
        self.middling = nn.Sequential(_layer(32, 64, 2, 4), _Residual(64))
        self.coarse = nn.Sequential(
            _layer(64, 96, 2, 4), _Residual(96), _layer(96, 64, side=1), nn.Upsample(scale_factor=2)
        )
        self.joined = nn.Sequential(
            _Residual(64), _layer(64, 64, side=1), nn.Upsample(scale_factor=2)
        )
        self.detail = _layer(32, 64, side=1)
        self.answer = nn.Sequential(_layer(64, 64, side=1), nn.Conv2d(64, signs.PLANES, 1))

    def forward(self, ink: Tensor) -> Tensor:
        fine = self.fine(ink)
        middling = self.middling(fine)
        return self.answer(self.joined(middling + self.coarse(middling)) + self.detail(fine))


def truth_of(sheet: Sheet) -> np.ndarray:
    """For each place: presence, the two rules, the sign, the level, and the six measures."""
    truth = np.zeros((PLACES, PLACES, 11), np.float32)
    for plane, rules in (signs.RULE_DOWN, sheet.down), (signs.RULE_ACROSS, sheet.across):
        truth[..., plane] = cv2.resize(rules, (PLACES, PLACES), interpolation=cv2.INTER_AREA)
    truth[..., 3] = UNASKED
    if not sheet.glyphs:
        return truth
    measured = [(g.x, g.y, g.line, g.width, g.height, g.size) for g in sheet.glyphs]
    x, y, line, width, height, size = np.array(measured).T / OVERSIZE
    centres = (np.arange(PLACES) + 0.5) * signs.STRIDE
    across, down = abs(centres - x[:, None]), abs(centres - y[:, None])
    across /= np.maximum(1, width / signs.NOMINAL_SIZE * 1.3)[:, None]  # a wide glyph's is vague
    for k in range(len(x)):
        truth[np.ix_(down[k] <= FRINGE[1], across[k] <= FRINGE[0], [signs.PRESENT])] = UNASKED
    for k, glyph in enumerate(sheet.glyphs):
        rows, columns = np.flatnonzero(down[k] <= CORE[1]), np.flatnonzero(across[k] <= CORE[0])
        if not len(rows) or not len(columns):
            continue
        core = truth[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        core[..., signs.PRESENT] = 1
        core[..., 3:5] = signs.SIGNS.index(glyph.sign), glyph.level
        core[..., 5] = (x[k] - centres[columns]) / signs.NOMINAL_SIZE
        core[..., 6] = (y[k] - centres[rows, None]) / signs.NOMINAL_SIZE
        core[..., 7] = (line[k] - centres[rows, None]) / signs.NOMINAL_SIZE
        core[..., 8:] = np.log(np.array([width[k], height[k], size[k]]) / signs.NOMINAL_SIZE)
    return truth


def losses_of(answer: Tensor, truth: Tensor) -> Tensor:
    answer = answer.permute(0, 2, 3, 1)
    maps, wanted = answer[..., :3].float(), truth[..., :3]
    each = functional.binary_cross_entropy_with_logits(
        maps, wanted.clamp(min=0), wanted != UNASKED, reduction="none"
    ).mean(dim=(0, 1, 2))
    core = truth[..., 3] != UNASKED
    found, wanted = answer[core].float(), truth[core]
    weights = torch.tensor([4, 4, 3, 1, 1, 2])
    return torch.stack(
        [
            25 * each[0],
            3 * each[1:].sum(),
            functional.cross_entropy(
                found[:, signs.SIGN], wanted[:, 3].long(), label_smoothing=0.005
            ),
            functional.cross_entropy(found[:, signs.LEVEL], wanted[:, 4].long()),
            (abs(found[:, signs.MEASURES] - wanted[:, 5:]) * weights).mean(),
        ]
    )


def export(spotter: Spotter, path: Path) -> None:
    torch.onnx.export(
        copy.deepcopy(spotter).eval(),
        (torch.zeros(1, 1, SIDE, SIDE),),
        path,
        input_names=["ink"],
        dynamic_axes={"ink": {2: "height", 3: "width"}},
        dynamo=False,
    )


def train(fonts: Path, steps: int, out: Path) -> None:
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    families = families_in(fonts)
    spotter = Spotter().to(memory_format=torch.channels_last)
    if (saved := out.with_suffix(".pt")).exists():
        spotter.load_state_dict(torch.load(saved))
    optimiser = torch.optim.AdamW(spotter.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.04)
    recent, seeds = [], random.Random(steps)
    for step in range(1, steps + 1):
        sheets = [make_sheet(families, seeds.getrandbits(48)) for _ in range(BATCH)]
        ink = torch.from_numpy(np.stack([sheet.ink for sheet in sheets])[:, None])
        with torch.autocast("cpu", torch.bfloat16):
            answer = spotter(ink.contiguous(memory_format=torch.channels_last))
        losses = losses_of(answer, torch.from_numpy(np.stack([truth_of(one) for one in sheets])))
        optimiser.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(spotter.parameters(), 2)
        optimiser.step()
        schedule.step()
        recent.append(losses.detach().numpy())
        if step % SAVED_EVERY == 0 or step == steps:
            print(step, np.mean(recent, axis=0).round(3), flush=True)
            recent.clear()
            export(spotter, out)
            torch.save(spotter.state_dict(), saved)


if __name__ == "__main__":
    train(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
