"""ResNet-50 and VGG-16, as features for an SVM or fine-tuned. Needs PyTorch and timm.

The file is an .npz of `head`, a model file's bytes, and of the network's weights if tuned.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from numpy.typing import NDArray
from tqdm import trange

from occupancy_ml.errors import OccupancyError
from occupancy_ml.inference import Linear, Model, ModelError, Pipeline, dump, load
from occupancy_ml.thermal import Frame

from . import classic
from .clips import read_array

TASK = "thermal_network"
HUB_NAMES = {"resnet50": "resnet50.a1_in1k", "vgg16": "vgg16.tv_in1k"}
SIDE_PX = 224
# The settings of Acquaah et al.
BATCH = 10
LEARNING_RATE = 1e-4
MOMENTUM = 0.9
MAX_SHIFT_PX = 30


@dataclass(frozen=True, slots=True)
class NetworkClassifier:
    """A network without its last layer, and a head that scores each count."""

    name: str
    network: Any
    is_tuned: bool
    head: Pipeline
    counts: Sequence[int]

    def count(self, frame: Frame) -> int:
        """Return the likeliest count."""
        return self.counts[int(self.head(_features(self.network, [frame])).argmax())]

    def save(self, path: Path) -> None:
        """Write the file that `read` opens."""
        metadata = {"network": self.name, "is_tuned": self.is_tuned, "counts": list(self.counts)}
        head = dump(Model(TASK, {"count": self.head}, metadata))
        weights = self.network.state_dict() if self.is_tuned else {}
        with path.open("wb") as file:
            np.savez(file, head=np.frombuffer(head, np.uint8), **weights)


def read(path: Path) -> NetworkClassifier:
    """Open a saved classifier."""
    model = load(read_array(path, "head").tobytes(), TASK)
    try:
        name, is_tuned, counts = (model.metadata[key] for key in ("network", "is_tuned", "counts"))
        network = _network(name, pretrained=not is_tuned)
        if is_tuned:
            keys = network.state_dict()
            network.load_state_dict({key: torch.tensor(read_array(path, key)) for key in keys})
        return NetworkClassifier(name, network, is_tuned, model.pipelines["count"], counts)
    except (KeyError, RuntimeError):
        raise ModelError("the model does not describe a network that this release knows") from None


def fit(name: str, frames: Sequence[Frame], counts: NDArray[Any], epochs: int) -> NetworkClassifier:
    """Fine-tune the whole network, or at 0 epochs fit an SVM to its features."""
    network = _network(name, pretrained=True)
    classes, labels = np.unique(counts, return_inverse=True)
    if epochs:
        head = _fine_tune(network, frames, torch.tensor(labels), epochs)
    else:
        head = classic.fit(_features(network, frames), counts, "svm", components=0)
    return NetworkClassifier(name, network, epochs > 0, head, classes.tolist())


def _network(name: str, *, pretrained: bool) -> Any:
    try:
        return timm.create_model(HUB_NAMES[name], pretrained=pretrained, num_classes=0).eval()
    except OSError as error:
        cause = str(error).partition("\n")[0]
        raise OccupancyError(f"cannot fetch timm/{HUB_NAMES[name]} from the hub: {cause}") from None


def _images(network: Any, frames: Sequence[Frame]) -> Any:
    """Stretch each frame over the full grey range, at the size and scale of ImageNet."""
    images = []
    for frame in frames:
        grey = (frame.values - frame.values.min()) / (np.ptp(frame.values) or 1)
        images.append(
            torch.nn.functional.interpolate(
                torch.tensor(grey)[None, None], SIDE_PX, mode="bilinear"
            )
        )
    mean, std = (
        torch.tensor(network.pretrained_cfg[key])[:, None, None] for key in ("mean", "std")
    )
    return (torch.cat(images) - mean) / std


def _features(network: Any, frames: Sequence[Frame]) -> NDArray[Any]:
    with torch.no_grad():
        batches = (frames[start : start + BATCH] for start in range(0, len(frames), BATCH))
        return np.concatenate([network(_images(network, batch)) for batch in batches], dtype=float)


def _fine_tune(network: Any, frames: Sequence[Frame], labels: Any, epochs: int) -> Pipeline:
    torch.manual_seed(0)
    head = torch.nn.Linear(network.head_hidden_size, int(labels.max()) + 1)
    # The new layer has far more to learn than the others.
    groups = [
        {"params": network.parameters()},
        {"params": head.parameters(), "lr": 10 * LEARNING_RATE},
    ]
    optimiser = torch.optim.SGD(groups, LEARNING_RATE, MOMENTUM)
    # The network stays in eval mode: batches of ten would spoil its batch statistics.
    for _ in trange(epochs, disable=None, leave=False):
        for batch in torch.randperm(len(frames)).split(BATCH):
            images = _augmented(_images(network, [frames[index] for index in batch]))
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(head(network(images)), labels[batch]).backward()
            optimiser.step()
    weights, bias = head.weight.detach().numpy().T, head.bias.detach().numpy()
    return Pipeline(len(weights), [Linear(weights, bias)])


def _augmented(images: Any) -> Any:
    """Mirror and shift at random."""
    top, left, mirror = torch.randint(2 * MAX_SHIFT_PX, (3,)).tolist()
    padded = torch.nn.functional.pad(images, [MAX_SHIFT_PX] * 4, mode="replicate")
    shifted = padded[..., top : top + SIDE_PX, left : left + SIDE_PX]
    return shifted.flip(-1) if mirror % 2 else shifted
