"""The benchmark's workloads. In a worker's arguments, DATA and MODEL stand for files."""

from dataclasses import dataclass, replace

ADAM = "optimizer=adam learning-rate=0.001 schedule=constant"


@dataclass(frozen=True)
class Network:
    """Trained by Adam at 0.001: on the cross-entropy, or with one output on the squared error."""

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

    @property
    def fit(self) -> tuple[str, ...]:
        layers = ",".join(f"{units}:{self.activation}" for units in self.sizes[1:-1])
        settings = f"{ADAM} batch={self.batch} layers={layers} epochs={self.epochs}"
        return fit("mlp", settings + " task=regression" * (self.sizes[-1] == 1))


@dataclass(frozen=True)
class Convnet:
    """Trained in the same way, with ten classes. The peers read glia's own list of layers."""

    data: str
    shape: tuple[int, int, int]
    layers: str
    batch: int = 64
    epochs: int = 2

    @property
    def fit(self) -> tuple[str, ...]:
        settings = f"{ADAM} batch={self.batch} shape={listed(self.shape)} layers={self.layers}"
        return fit("mlp", f"{settings} epochs={self.epochs}")


@dataclass(frozen=True)
class Workload:
    title: str
    data: str
    glia: tuple[str, ...]
    peer: str
    peer_arguments: tuple[str, ...] = ()
    target: float | None = None
    flops: int = 0  # For one row, if no zero is skipped.
    network: Network | Convnet | None = None
    set_up: tuple[str, ...] = ()  # What glia runs once beforehand.
    predict_target: float | None = None  # Of an SVM, whose workers print two speeds.


def fit(kind: str, settings: str = "") -> tuple[str, ...]:
    return ("fit", "DATA", "MODEL", kind, f"task=classification scale=none {settings}".strip())


def listed(sizes: tuple[int, ...], suffix: str = "") -> str:
    return ",".join(f"{size}{suffix}" for size in sizes)


def training(network: Network, target: float | None = None) -> Workload:
    """The first layer passes no error back."""
    flops = 2 * (3 * sum(network.products) - network.products[0])
    title = f"train {network.name}, batch {network.batch}"
    return Workload(title, network.data, network.fit, "torch", (), target, flops, network)


def predicting(network: Network, batch: int, target: float | None = None) -> Workload:
    peer = "fann" if batch == 1 else "onnxruntime"
    return Workload(
        f"predict {network.name}, batch {batch}",
        network.data,
        ("predict", "DATA", "MODEL", str(batch)),
        peer,
        ("predict", "DATA", listed(network.sizes)) if batch == 1 else (str(batch),),
        target,
        2 * sum(network.products),
        network,
        network.fit,
    )


def exported(network: Network, target: float | None = None) -> Workload:
    title = f"predict {network.name} as exported C, at -O2"
    glia = ("exported", str(network.sizes[-1]))
    return replace(predicting(network, 1, target), title=title, glia=glia, flops=0)


def convolving(network: Convnet, batch: int | None, target: float, flops: int = 0) -> Workload:
    """Predicts in batches, or without one trains."""
    name = f"{network.layers} on {'x'.join(map(str, network.shape))}"
    if batch is None:
        title = f"train {name}, batch {network.batch}"
        return Workload(title, network.data, network.fit, "torch", (), target, flops, network)
    title, glia = f"predict {name}, batch {batch}", ("predict", "DATA", "MODEL", str(batch))
    return Workload(
        title, network.data, glia, "onnxruntime", (str(batch),), target, flops, network, network.fit
    )


def perceptron(data: str, epochs: int) -> Workload:
    title = f"perceptron on {data}, {epochs} epochs"
    glia = fit("perceptron", f"epochs={epochs}")
    return Workload(title, data, glia, "sklearn", ("perceptron", str(epochs)), 5)


def online(data: str, sizes: tuple[int, ...], target: float) -> Workload:
    title = f"train {listed(sizes)} one row at a time"
    glia = ("online", "DATA", listed(sizes[1:]))
    return Workload(title, data, glia, "fann", ("online", "DATA", listed(sizes)), target)


def som(data: str, mode: str, target: float) -> Workload:
    title = f"20x20 map on {data}, {mode}, 10 epochs: quantisation and topographic error"
    settings = f"task=clustering scale=none grid=20x20 epochs=10 solver={mode}"
    glia = ("fit", "DATA", "MODEL", "som", settings)
    return Workload(title, data, glia, "kohonen", ("DATA", mode, "10", "20"), target)


def svm(data: str, settings: str, peers: str, targets: tuple[float, float | None]) -> Workload:
    """All the contestants read their parameters from the same settings."""
    task = "" if "task=" in settings else "task=classification "
    glia = ("svm", "DATA", f"{task}scale=none {settings}")
    title = f"SVM on {data}, {settings}"
    return Workload(title, data, glia, peers, (settings,), targets[0], predict_target=targets[1])


def reading(data: str, target: float | None = None) -> Workload:
    return Workload(f"read {data}", data, ("read", "DATA"), "pandas", (), target)


def through_the_tool(data: str) -> Workload:
    title = f"predict {data} into a CSV file, from the start of the process; a 19-64-64-1 network"
    return Workload(title, data, ("tool",), "pandas", ("predict",))


def race(data: str, sizes: tuple[int, ...], epochs: int) -> Workload:
    title = f"{data}, {listed(sizes)}: reach the squared error of FANN's {epochs} epochs"
    glia = ("race", "DATA", listed(sizes[1:-1], ":tanh"), str(epochs))
    return Workload(title, data, glia, "fann", ("race", "DATA", listed(sizes), str(epochs)), 5)


SMALL = Network("letter", (16, 64, 64, 26), "relu", 32, 30)
MEDIUM = Network("fashion", (784, 128, 10), "relu", 64, 8)
LARGE = Network("fashion", (784, 1024, 1024, 10), "relu", 256, 2)
# Odd widths, and activations that leave no zeros to skip.
ODD = Network("letter", (16, 37, 53, 26), "sigmoid", 20, 20)
SMOOTH = Network("fashion", (784, 500, 300, 10), "tanh", 100, 2)

NARROW = Network("blobs-13-5", (13, 37, 5), "tanh", 1, 1)
MANY = Network("blobs-100-1000", (100, 300, 1000), "relu", 128, 3)
WIDE = Network("blobs-5000-5", (5000, 50, 5), "sigmoid", 50, 3)
NUMBER = Network("letter-width", (15, 100, 50, 1), "relu", 200, 30)

GREY, COLOUR, SIGNAL = (28, 28, 1), (32, 32, 3), (1, 784, 1)
CNN = Convnet("fashion-10k", GREY, "conv:32:3,maxpool:2,conv:64:3,maxpool:2,128")
LENET = Convnet("fashion-10k", GREY, "conv:6:5,maxpool:2,conv:20:5,maxpool:2,64")
STRIDED = Convnet("fashion-tinted", COLOUR, "conv:20:5:2:2,conv:48:3:2:1,conv:48:3,avgpool:2,64")
WAVE = Convnet("fashion-10k", SIGNAL, "conv:16:7,maxpool:4,conv:32:5,maxpool:4,64")
NORMED = Convnet("fashion-10k", GREY, CNN.layers.replace(":3,", ":3,batchnorm,"))

WORKLOADS = {
    "N1": training(SMALL, 16),
    "N2": training(MEDIUM, 3),
    "N3": training(LARGE, 1.35),
    "N4": predicting(SMALL, 1, 18),
    "N5": predicting(MEDIUM, 1, 9),
    "N6": predicting(SMALL, 256, 2),
    "N7": predicting(LARGE, 256, 1.05),
    "X1": training(ODD),
    "X2": training(SMOOTH),
    "X3": predicting(ODD, 100),
    "X4": predicting(SMOOTH, 100),
    "X5": training(NARROW),
    "X6": training(replace(NARROW, batch=20000, epochs=100)),
    "X7": predicting(NARROW, 1),
    "X8": training(MANY),
    "X9": predicting(MANY, 100),
    "X10": training(WIDE),
    "X11": predicting(WIDE, 100),
    "X12": training(NUMBER),
    "T1": through_the_tool("numbers.csv"),
    "E1": exported(SMALL, 3),
    "E2": exported(MEDIUM),
    "C1": convolving(CNN, None, 2, 25_000_000),
    "C2": convolving(CNN, 256, 1.1, 8_480_000),
    "C3": convolving(LENET, None, 1),
    "C4": convolving(STRIDED, None, 1),
    "C5": convolving(WAVE, None, 1),
    "C6": convolving(NORMED, None, 1),
    "C7": convolving(LENET, 256, 1),
    "C8": convolving(STRIDED, 256, 1),
    "C9": convolving(WAVE, 256, 1),
    "L1": Workload(
        "softmax regression on fashion", "fashion", fit("logistic"), "sklearn", ("logistic",), 5
    ),
    "L2": Workload(
        "softmax regression on letter", "letter", fit("logistic"), "sklearn", ("logistic",)
    ),
    "P1": perceptron("letter", 50),
    "P2": perceptron("fashion", 20),
    "P3": perceptron("letter-odd", 100),
    "P4": perceptron("fashion-odd", 20),
    "O1": online("letter", (16, 64, 64, 26), 5),
    "O2": online("xor", (2, 2, 1), 1),
    "M1": som("letter", "batch", 30),
    "M2": som("fashion-10k", "batch", 80),
    "M3": som("letter", "online", 5),
    "M4": som("fashion-10k", "online", 8),
    "R1": Workload(
        "RBF network on letter, 1000 centres",
        "letter",
        fit("rbf", "centers=1000"),
        "sklearn",
        ("rbf", "1000"),
        3,
    ),
    "S1": svm("letter", "c=10 gamma=0.25", "libsvm onedal", (6, 10)),
    "S2": svm("shuttle", "c=100 gamma=1", "libsvm onedal", (4, 4)),
    "S3": svm("fashion-10k", "c=10 gamma=0.0102", "libsvm onedal", (3, 4)),
    "S4": svm("fashion", "c=10 gamma=0.0102", "onedal", (3, 4)),
    "S5": svm("letter-width", "task=regression c=10 gamma=0.1", "libsvm onedal", (1, 1)),
    "S6": svm("letter", "c=10 gamma=0.25 probabilities=yes", "libsvm", (1, 1)),
    "S7": svm("words-5k", "c=10 gamma=0.5", "libsvm", (1, 1)),
    "S8": svm("letter-odd", "nu=0.3 gamma=0.25", "libsvm onedal", (1, 1)),
    "V1": svm("words", "c=1 solver=coordinate", "liblinear", (1, None)),
    "V2": svm("letter", "c=1 solver=coordinate", "liblinear", (1, None)),
    "V3": svm("fashion-odd", "c=0.1 solver=coordinate", "liblinear", (1, None)),
    "D1": reading("numbers.csv", 3),
    "D2": reading("mixed.csv"),
    "F1": race("two-spiral.train", (2, 20, 10, 1), 10000),
    "F2": race("diabetes.train", (8, 8, 2), 2000),
    "F3": race("abelone.train", (10, 8, 1), 1000),
    "F4": race("scaling.data", (3, 5, 1), 1000),
    "F5": race("xor.data", (2, 3, 1), 100),
}
