"""The data that the benchmark runs on, written out the same for every contestant."""

import gzip
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Parts = list[NDArray[np.float64]]
PARTS = ("train_x", "train_y", "test_x", "test_y")


def mlbench(name: str) -> NDArray[np.float64]:
    script = (
        f"data({name}, package='mlbench');"
        f"write.table(data.matrix({name}), row.names=FALSE, col.names=FALSE)"
    )
    text = subprocess.run(["Rscript", "-e", script], check=True, capture_output=True, text=True)
    return np.loadtxt(text.stdout.splitlines())


def standardised(table: NDArray[np.float64], target: int, rows: int) -> Parts:
    """The first rows train."""
    x, y = np.delete(table, target, axis=1), table[:, target] - table[:, target].min()
    x = (x - x[:rows].mean(axis=0)) / x[:rows].std(axis=0)
    return [x[:rows], y[:rows], x[rows:], y[rows:]]


def letter() -> Parts:
    return standardised(mlbench("LetterRecognition"), 0, 16000)


def fashion() -> Parts:
    """Fashion-MNIST from dataset-fashion-mnist, with its pixels divided by 255."""

    def read(name: str, header: int) -> NDArray[np.float64]:
        path = Path("/usr/share/datasets/fashion-mnist") / f"{name}-ubyte.gz"
        return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8)[header:].astype(float)

    return [
        part
        for split in ("train", "t10k")
        for part in (read(f"{split}-images-idx3", 16) / 255, read(f"{split}-labels-idx1", 8))
    ]


def fashion_10k() -> Parts:
    return [part[: 10000 * size] for part, size in zip(fashion(), (784, 1) * 2)]


def tinted() -> Parts:
    """Those images at 32 x 32, each in a random colour on noise."""
    random, parts = np.random.default_rng(0), fashion_10k()
    for i in (0, 2):
        grey = np.pad(parts[i].reshape(-1, 28, 28, 1), ((0, 0), (2, 2), (2, 2), (0, 0)))
        parts[i] = grey * random.random((10000, 1, 1, 3)) + random.random((10000, 32, 32, 3)) / 10
    return parts


def blobs(columns: int, classes: int, rows: int) -> Parts:
    """Made up: Gaussian clouds that overlap."""
    random = np.random.default_rng(0)
    y = random.permutation(rows + 2000) % classes
    x = random.normal(size=(classes, columns))[y] * np.sqrt(2 * np.log(classes) / columns) * 1.5
    x += random.normal(size=x.shape)
    return [x[:rows], y[:rows].astype(float), x[rows:], y[rows:].astype(float)]


def xor() -> Parts:
    return [np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0.0, 1, 1, 0])] * 2


def odd_or_even(parts: Parts) -> Parts:
    return [parts[0], parts[1] % 2, parts[2], parts[3] % 2]


SOURCES: dict[str, Callable[[], Parts]] = {
    "letter": letter,
    "letter-width": lambda: standardised(mlbench("LetterRecognition")[:, 1:], 2, 16000),
    "shuttle": lambda: standardised(mlbench("Shuttle"), -1, 43500),
    "fashion": fashion,
    "xor": xor,
    "blobs-13-5": lambda: blobs(13, 5, 20000),
    "blobs-100-1000": lambda: blobs(100, 1000, 40000),
    "blobs-5000-5": lambda: blobs(5000, 5, 6000),
    "fashion-10k": fashion_10k,
    "fashion-tinted": tinted,
    "letter-odd": lambda: odd_or_even(letter()),
    "fashion-odd": lambda: odd_or_even(fashion()),
}


SPARSE_ROWS = {"words": 100000, "words-5k": 5000}


def prepare_words(stem: Path) -> None:
    """Made-up texts of 100 words out of a million, as common as by Zipf's law, in LIBSVM's format.

    A text's class is the sign of its words' secret weights, and a twentieth are wrong."""
    random = np.random.default_rng(0)
    weights = random.normal(size=10**6)
    for split, rows in (("train", SPARSE_ROWS[stem.name]), ("test", 5000)):
        with open(f"{stem}.{split}", "w") as file:
            for _ in range(rows):
                words = np.unique((10 ** random.uniform(1, 6, 100)).astype(int))
                label = (weights[words].sum() > 0) != (random.random() < 0.05)
                print(int(label), *(f"{word}:0.1" for word in words), file=file)


def prepare_table(path: Path) -> None:
    """500,000 rows of 20 numbers with six decimals; or of 11 short ones, and 4 columns of words."""
    random = np.random.default_rng(0)
    if path.name == "numbers.csv":
        names = ",".join(f"x{i}" for i in range(20))
        np.savetxt(path, random.normal(size=(500000, 20)), "%.6f", ",", header=names, comments="")
        return
    row = "%.2f,%d,kind %d,%.1f," * 3 + '%d,%.2f,"town %d, north"'
    names = ",".join(f"x{i}" for i in range(15))
    np.savetxt(path, random.exponential(50, (500000, 15)), row, header=names, comments="")


def prepare_fann(path: Path) -> bool:
    """One of FANN's own sets from GLIA_CORPUS/fann, brought into a sigmoid's range if need be."""
    source = Path(os.environ.get("GLIA_CORPUS", "")) / "fann" / path.name
    if not source.exists():
        return False
    header, body = source.read_text().split("\n", 1)
    table = np.array(body.split(), float).reshape(int(header.split()[0]), -1)
    if table.min() < 0 or table.max() > 1:
        table = (table - table.min(axis=0)) / np.ptp(table, axis=0)
    np.savetxt(path, table, "%.9g", header=header, comments="")
    return True


def prepare(stem: Path) -> bool:
    """Writes a data set as raw floats, unless it is there. False if it cannot be had."""
    if stem.name in SPARSE_ROWS:
        if not Path(f"{stem}.test").exists():
            prepare_words(stem)
        return True
    if stem.suffix == ".csv":
        if not stem.exists():
            prepare_table(stem)
        return True
    if stem.name not in SOURCES:
        return prepare_fann(stem)
    if not Path(f"{stem}.{PARTS[-1]}").exists():
        for part, values in zip(PARTS, SOURCES[stem.name]()):
            values.astype(np.float32).tofile(f"{stem}.{part}")
    return True


def load(stem: str, split: str) -> tuple[Floats, NDArray[np.int64]]:
    y = np.fromfile(f"{stem}.{split}_y", np.float32).astype(np.int64)
    return np.fromfile(f"{stem}.{split}_x", np.float32).reshape(len(y), -1), y
