"""The benchmark's workloads, and the data that they run on."""

import gzip
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
PARTS = ("train_x", "train_y", "test_x", "test_y")


@dataclass(frozen=True)
class Network:
    """A classifier, and how it is trained: Adam at 0.001 on categorical cross-entropy."""

    data: str
    sizes: tuple[int, ...]
    activation: str
    batch: int
    epochs: int

    @property
    def name(self) -> str:
        return "-".join(map(str, self.sizes)) + " " + self.activation

    @property
    def products(self) -> list[int]:
        """Each layer's multiply-adds for one row."""
        return [a * b for a, b in zip(self.sizes, self.sizes[1:])]


@dataclass(frozen=True)
class Workload:
    network: Network
    peer: str
    target: float | None = None
    predict_batch: int | None = None  # None trains.

    @property
    def title(self) -> str:
        verb = "predict" if self.predict_batch else "train"
        return f"{verb} {self.network.name}, batch {self.predict_batch or self.network.batch}"

    @property
    def flops(self) -> int:
        """For one row, if no zero is skipped. The first layer passes no error back."""
        products = self.network.products
        return 2 * (sum(products) if self.predict_batch else 3 * sum(products) - products[0])


SMALL = Network("letter", (16, 64, 64, 26), "relu", 32, 30)
MEDIUM = Network("fashion", (784, 128, 10), "relu", 64, 8)
LARGE = Network("fashion", (784, 1024, 1024, 10), "relu", 256, 2)
# Odd widths, and activations that leave no zeros to skip.
ODD = Network("letter", (16, 37, 53, 26), "sigmoid", 20, 20)
SMOOTH = Network("fashion", (784, 500, 300, 10), "tanh", 100, 2)

WORKLOADS = {
    "N1": Workload(SMALL, "torch", 16),
    "N2": Workload(MEDIUM, "torch", 3),
    "N3": Workload(LARGE, "torch", 1.35),
    "N4": Workload(SMALL, "fann", 18, predict_batch=1),
    "N5": Workload(MEDIUM, "fann", 9, predict_batch=1),
    "N6": Workload(SMALL, "onnxruntime", 2, predict_batch=256),
    "N7": Workload(LARGE, "onnxruntime", 1.05, predict_batch=256),
    "X1": Workload(ODD, "torch"),
    "X2": Workload(SMOOTH, "torch"),
    "X3": Workload(ODD, "onnxruntime", predict_batch=100),
    "X4": Workload(SMOOTH, "onnxruntime", predict_batch=100),
}


def letter() -> list[NDArray[np.float64]]:
    """UCI Letter from r-cran-mlbench: the first 16,000 rows train; standardised."""
    script = (
        "data(LetterRecognition, package='mlbench');"
        "write.table(data.matrix(LetterRecognition), row.names=FALSE, col.names=FALSE)"
    )
    text = subprocess.run(["Rscript", "-e", script], check=True, capture_output=True, text=True)
    table = np.loadtxt(text.stdout.splitlines())
    x, y = table[:, 1:], table[:, 0] - 1
    x = (x - x[:16000].mean(axis=0)) / x[:16000].std(axis=0)
    return [x[:16000], y[:16000], x[16000:], y[16000:]]


def fashion() -> list[NDArray[np.float64]]:
    """Fashion-MNIST from dataset-fashion-mnist, with its pixels divided by 255."""

    def read(name: str, header: int) -> NDArray[np.float64]:
        path = Path("/usr/share/datasets/fashion-mnist") / f"{name}-ubyte.gz"
        return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8)[header:].astype(float)

    return [
        part
        for split in ("train", "t10k")
        for part in (read(f"{split}-images-idx3", 16) / 255, read(f"{split}-labels-idx1", 8))
    ]


def prepare(stem: Path) -> None:
    """Writes a data set as raw floats, the same for every contestant, unless it is there."""
    sources: dict[str, Callable[[], list[NDArray[np.float64]]]] = {
        "letter": letter,
        "fashion": fashion,
    }
    if not Path(f"{stem}.{PARTS[-1]}").exists():
        for part, values in zip(PARTS, sources[stem.name]()):
            values.astype(np.float32).tofile(f"{stem}.{part}")


def load(stem: str, split: str) -> tuple[Floats, NDArray[np.int64]]:
    y = np.fromfile(f"{stem}.{split}_y", np.float32).astype(np.int64)
    return np.fromfile(f"{stem}.{split}_x", np.float32).reshape(len(y), -1), y
