"""Fits the shipped shape network to simulated scenes. Needs PyTorch.

Run as `python -m occupancy_ml_tools.training.thermal.shapes`.
"""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from tqdm import trange

from occupancy_ml.inference import Linear, Model, Pipeline, dump
from occupancy_ml.thermal.background import FIRST_STILL_LIMIT_S, Background
from occupancy_ml.thermal.pixels import Picture
from occupancy_ml.thermal.shapes import CELL_PX, LAYERS, TASK, WEIGHTS, network_input

from ...simulation.thermal.clips import as_grey, destriped, random_clip

SIDE_PX = 32
CLIPS = 24_000
SAMPLES_PER_CLIP = 3
STEPS = 11_000
BATCH = 64
DEPTHS = (6, 16, 24, 24, 24, 24, 24, 24, 1)
# People stand at least two cells apart, and their peaks must not merge.
PEAK_SIGMA_CELLS = 1.1


def simulate(clips: int, seed: int) -> tuple[Picture, Picture]:
    """Return the network's inputs and targets, made by the code that runs on the device."""
    rng = np.random.default_rng(seed)
    inputs, targets = [], []
    pixels = np.arange(0.5, SIDE_PX)
    for _ in trange(clips, disable=None):
        length = int(np.exp(rng.uniform(np.log(SAMPLES_PER_CLIP), np.log(56))))
        people = int(rng.choice([0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8]))
        clip = random_clip(rng, (SIDE_PX, SIDE_PX), length, people)
        background = Background((SIDE_PX, SIDE_PX), in_degrees=rng.random() < 0.4)
        frames, earlier = clip.frames, clip.earlier
        if not background.in_degrees:
            if rng.random() < 0.6:
                frames, earlier = destriped(frames), destriped(earlier)
            frames, earlier = as_grey(frames), as_grey(earlier)
        if rng.random() < 0.3:  # a sensor that has learned its room
            background.update(earlier, FIRST_STILL_LIMIT_S)
            background.update(earlier, FIRST_STILL_LIMIT_S)
            background.frames_seen = 0
        kept = length - 1 - rng.choice(max(length // 2, SAMPLES_PER_CLIP), SAMPLES_PER_CLIP, False)
        elapsed_s = rng.choice([0.5, 0.5, 2, 10])
        for index, frame in enumerate(frames):
            background.update(frame, float(elapsed_s))
            if index in kept:
                x, y = SIDE_PX * clip.people[index].T[..., None, None]
                squared = ((pixels - x) ** 2 + (pixels[:, None] - y) ** 2) / CELL_PX**2
                peaks = np.exp(-squared / (2 * PEAK_SIGMA_CELLS**2))
                inputs.append(network_input(background).astype(np.float16))
                targets.append(peaks.max(axis=0, initial=0).astype(np.float16))
    return np.stack(inputs), np.stack(targets)


def fit(inputs: Picture, targets: Picture, steps: int, out: Path) -> None:
    """Fit the network, and write its weights with the batch norms folded in."""
    torch.manual_seed(0)
    convolutions = [
        nn.Conv2d(DEPTHS[layer], DEPTHS[layer + 1], 3, stride, dilation, dilation)
        for layer, (stride, dilation) in enumerate(LAYERS)
    ]
    norms = [nn.BatchNorm2d(depth) for depth in DEPTHS[1:-1]]
    nn.init.constant_(convolutions[-1].bias, -3)
    network = nn.ModuleList(convolutions + norms).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 8e-3, total_steps=steps, pct_start=0.1
    )
    for step in trange(steps, disable=None):
        batch = torch.randint(len(inputs), (BATCH,)).numpy()
        planes, target = torch.tensor(inputs[batch]).float(), torch.tensor(targets[batch]).float()
        mirrored = ((), (-1,), (-2,), (-1, -2))[step % 4]
        planes = planes.flip(mirrored)
        target = target.flip(mirrored)[:, ::CELL_PX, ::CELL_PX]
        planes = planes.contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16):
            for convolution, norm in zip(convolutions, norms, strict=False):
                output = norm(convolution(planes)).relu()
                planes = planes + output if planes.shape == output.shape else output
            logits = convolutions[-1](planes)[:, 0]
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(logits.float(), target).backward()
        optimiser.step()
        schedule.step()
    network.eval()
    folded = [*map(nn.utils.fuse_conv_bn_eval, convolutions, norms), convolutions[-1]]
    pipelines = {}
    for layer, convolution in enumerate(folded):
        weights = convolution.weight.detach().permute(2, 3, 1, 0).flatten(0, 2).numpy()
        linear = Linear(weights, convolution.bias.detach().numpy())
        pipelines[str(layer)] = Pipeline(len(weights), [linear])
    out.write_bytes(dump(Model(TASK, pipelines)))


if __name__ == "__main__":
    fit(*simulate(CLIPS, seed=0), STEPS, WEIGHTS)
