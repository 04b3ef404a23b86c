"""A convolutional workload as PyTorch and ONNX Runtime take it, from glia's list of layers."""

import io
from typing import Any

import numpy as np
from workloads import Convnet


def torch_layer(entry: str, channels: int, is_signal: bool) -> Any:
    import torch

    kind, *words = entry.split(":")
    numbers = list(map(int, words))

    def both(number: int, flat: int) -> tuple[int, int]:
        return (flat if is_signal else number, number)

    if kind == "conv":
        filters, size, stride, padding = numbers + [1, numbers[1] // 2][len(numbers) - 2 :]
        return torch.nn.Conv2d(channels, filters, both(size, 1), stride, both(padding, 0))
    if kind == "batchnorm":
        return torch.nn.BatchNorm2d(channels)
    return (torch.nn.MaxPool2d if kind == "maxpool" else torch.nn.AvgPool2d)(both(numbers[0], 1))


def torch_network(network: Convnet) -> Any:
    """It takes rows x channels x height x width, and returns logits."""
    import torch

    height, width, channels = network.shape
    *entries, hidden = network.layers.split(",")
    layers: list[Any] = []
    for entry, following in zip(entries, [*entries[1:], ""]):
        layers.append(torch_layer(entry, channels, height == 1))
        channels = getattr(layers[-1], "out_channels", channels)
        if "pool" not in entry and following != "batchnorm":
            layers.append(torch.nn.ReLU(inplace=True))
    features = torch.nn.Sequential(*layers).eval()(torch.zeros(1, network.shape[2], height, width))
    head = [torch.nn.Linear(features.numel(), int(hidden)), torch.nn.ReLU(inplace=True)]
    last = torch.nn.Linear(int(hidden), 10)
    model = torch.nn.Sequential(*layers, torch.nn.Flatten(), *head, last)
    return model.train().to(memory_format=torch.channels_last)


def load_weights(model: Any, values: Any) -> None:
    """glia's inputs have the channel as their fastest axis, also where they are flattened."""
    import torch

    channels = 0
    for layer in (each for each in model if hasattr(each, "weight")):
        units, inputs, *window = layer.weight.shape
        weights, biases, values = np.split(values, np.cumsum([layer.weight.numel(), units]))
        turned = weights.reshape(-1, inputs if window else channels or inputs, units).T
        layer.weight.data = torch.tensor(turned.reshape(layer.weight.shape))
        layer.bias.data = torch.tensor(biases)
        channels = units if window else 0


def onnx_convnet(network: Convnet, model: str, batch: int) -> bytes:
    """The network that glia trained."""
    import torch

    layers = torch_network(network).eval().append(torch.nn.Softmax(1))
    load_weights(layers, np.fromfile(f"{model}.weights", np.float32))
    height, width, channels = network.shape
    file = io.BytesIO()
    rows = torch.zeros(batch, channels, height, width)
    torch.onnx.export(layers, (rows,), file, input_names=["x0"], dynamo=False)
    return file.getvalue()
