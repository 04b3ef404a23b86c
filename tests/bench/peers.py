"""The Python peers. `peers.py WORKLOAD DATA MODEL THREADS SEED` prints rows/s and accuracy."""

import sys
import time
import warnings
from typing import Any

import numpy as np
from convnets import onnx_convnet, torch_network
from datasets import Floats, load
from workloads import WORKLOADS, Convnet, Network

MEASURING_SECONDS = 1.0
RBF_GAMMA, RBF_RIDGE = 0.1, 0.001


def shaped(x: Floats, network: Network | Convnet) -> Floats:
    """Images get their channels first."""
    if isinstance(network, Network):
        return x
    return x.reshape(-1, *network.shape).transpose(0, 3, 1, 2)


def torch_mlp(network: Network) -> Any:
    import torch

    activation = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh, "sigmoid": torch.nn.Sigmoid}
    layers: list[torch.nn.Module] = []
    for inputs, units in zip(network.sizes, network.sizes[1:]):
        layers += [torch.nn.Linear(inputs, units), activation[network.activation]()]
    return torch.nn.Sequential(*layers[:-1])


def train_torch(
    network: Network | Convnet, stem: str, threads: int, seed: int
) -> tuple[float, float]:
    """Times the epochs alone, after a warm-up, with fused Adam and the data in memory."""
    import torch

    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    x, y = map(torch.from_numpy, load(stem, "train"))

    regresses = isinstance(network, Network) and network.sizes[-1] == 1
    loss = torch.nn.functional.mse_loss if regresses else torch.nn.functional.cross_entropy
    y = y.float()[:, None] if regresses else y

    def batch_of(rows: Any) -> Any:
        if isinstance(network, Network):
            return rows
        return rows.view(-1, *network.shape).permute(0, 3, 1, 2)

    def fit(rows: int, epochs: int) -> tuple[torch.nn.Module, float]:
        model = torch_mlp(network) if isinstance(network, Network) else torch_network(network)
        optimizer = torch.optim.Adam(model.parameters(), lr=0.001, fused=True)
        start = time.perf_counter()
        for _ in range(epochs):
            for batch in torch.randperm(rows).split(network.batch):
                optimizer.zero_grad()
                logits = model(batch_of(x.index_select(0, batch)))
                loss(logits, y.index_select(0, batch)).backward()
                optimizer.step()
        return model, time.perf_counter() - start

    fit(min(len(y), 10 * network.batch), 1)
    model, seconds = fit(len(y), network.epochs)
    test_x, test_y = load(stem, "test")
    with torch.no_grad():
        parts = torch.from_numpy(test_x).split(500)
        outputs = torch.cat([model.eval()(batch_of(part)) for part in parts]).numpy()
    r2 = 1 - np.mean((outputs[:, 0] - test_y) ** 2) / np.var(test_y)
    score = r2 if regresses else np.mean(outputs.argmax(1) == test_y)
    return len(y) * network.epochs / seconds, float(score)


def onnx_graph(network: Network, model: str, batch: int) -> bytes:
    """The network that glia trained, as Gemm nodes with a fixed batch."""
    from onnx import TensorProto, helper, numpy_helper

    values = np.fromfile(f"{model}.weights", np.float32)
    nodes, tensors = [], []
    for i, (inputs, units) in enumerate(zip(network.sizes, network.sizes[1:])):
        weights, biases, values = np.split(values, [inputs * units, (inputs + 1) * units])
        tensors.append(numpy_helper.from_array(weights.reshape(inputs, units), f"w{i}"))
        tensors.append(numpy_helper.from_array(biases, f"b{i}"))
        activation = network.activation.capitalize() if len(values) else "Softmax"
        nodes.append(helper.make_node("Gemm", [f"x{i}", f"w{i}", f"b{i}"], [f"z{i}"]))
        nodes.append(helper.make_node(activation, [f"z{i}"], [f"x{i + 1}"]))
    first, last = (
        helper.make_tensor_value_info(f"x{i}", TensorProto.FLOAT, [batch, network.sizes[i]])
        for i in (0, len(network.sizes) - 1)
    )
    graph = helper.make_graph(nodes, "network", [first], [last], tensors)
    proto = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    return bytes(proto.SerializeToString())


def predict_onnx(
    network: Network | Convnet, model: str, batch: int, stem: str, threads: int
) -> tuple[float, float]:
    import onnxruntime

    if isinstance(network, Network):
        graph = onnx_graph(network, model, batch)
    else:
        graph = onnx_convnet(network, model, batch)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    names = [session.get_outputs()[0].name]
    x, y = load(stem, "test")
    # The last rows make no whole batch, so they are filled up and count for accuracy alone.
    filled = np.ascontiguousarray(shaped(np.resize(x, (len(x) + batch, x.shape[1])), network))
    feeds = [{"x0": filled[row : row + batch]} for row in range(0, len(x), batch)]
    predicted = np.concatenate([session.run(names, feed)[0] for feed in feeds]).argmax(1)
    rows, start = 0, time.perf_counter()
    while time.perf_counter() - start < MEASURING_SECONDS:
        for feed in feeds[: len(x) // batch]:
            session.run(names, feed)
        rows += len(x) // batch * batch
    return rows / (time.perf_counter() - start), float(np.mean(predicted[: len(y)] == y))


def fit_sklearn(job: tuple[str, ...], stem: str, threads: int, seed: int) -> tuple[float, float]:
    """Logistic regression has its own defaults, but for glia's penalty."""
    from sklearn.linear_model import LogisticRegression, Perceptron
    from threadpoolctl import threadpool_limits

    x, y = load(stem, "train")
    epochs = int(job[1]) if job[0] == "perceptron" else 1
    if job[0] == "perceptron":
        model = Perceptron(max_iter=epochs, tol=None, n_jobs=threads, random_state=seed)
    else:
        model = LogisticRegression(C=1 / max(1, x.shape[1] / 100))
    with threadpool_limits(threads):
        start = time.perf_counter()
        model.fit(x, y)
        return len(y) * epochs / (time.perf_counter() - start), model.score(*load(stem, "test"))


def fit_rbf(centres: int, stem: str, threads: int, seed: int) -> tuple[float, float]:
    """k-means, Gaussians and a ridge. Its width and ridge are the best of a grid, found before."""
    from sklearn.cluster import KMeans
    from sklearn.linear_model import RidgeClassifier
    from sklearn.metrics.pairwise import rbf_kernel
    from threadpoolctl import threadpool_limits

    x, y = load(stem, "train")
    test_x, test_y = load(stem, "test")
    with threadpool_limits(threads):
        start = time.perf_counter()
        found = KMeans(centres, random_state=seed).fit(x).cluster_centers_
        model = RidgeClassifier(alpha=RBF_RIDGE).fit(rbf_kernel(x, found, gamma=RBF_GAMMA), y)
        speed = len(y) / (time.perf_counter() - start)
    return speed, model.score(rbf_kernel(test_x, found, gamma=RBF_GAMMA), test_y)


def read_pandas(path: str) -> tuple[float, float]:
    import pandas

    start = time.perf_counter()
    table = pandas.read_csv(path)
    return len(table) / (time.perf_counter() - start), table.iloc[:, 0].mean()


def predict_pandas(path: str, model: str, threads: int) -> tuple[float, float]:
    """glia's own network in ONNX Runtime. Python's start and its imports are not timed."""
    import onnxruntime
    import pandas

    start = time.perf_counter()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(f"{model}.onnx", options)
    rows = pandas.read_csv(path).to_numpy(np.float32)[:, :-1]
    values = session.run(None, {"input": rows})[0]
    pandas.DataFrame(values, columns=["prediction"]).to_csv(f"{model}.csv", index=False)
    return len(rows) / (time.perf_counter() - start), float("nan")


def main(name: str, stem: str, model: str, threads: str, seed: str) -> None:
    workload = WORKLOADS[name]
    warnings.simplefilter("ignore")
    if workload.glia == ("tool",):
        print(*predict_pandas(stem, model, int(threads)))
    elif workload.peer == "pandas":
        print(*read_pandas(stem))
    elif "rbf" in workload.peer_arguments:
        print(*fit_rbf(int(workload.peer_arguments[1]), stem, int(threads), int(seed)))
    elif workload.network is None:
        print(*fit_sklearn(workload.peer_arguments, stem, int(threads), int(seed)))
    elif workload.peer == "torch":
        print(*train_torch(workload.network, stem, int(threads), int(seed)))
    else:
        batch = int(workload.peer_arguments[0])
        print(*predict_onnx(workload.network, model, batch, stem, int(threads)))


if __name__ == "__main__":
    main(*sys.argv[1:])
