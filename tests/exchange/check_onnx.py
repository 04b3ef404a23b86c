"""Checks each NAME.onnx, and compares ONNX Runtime's answers with glia's in NAME.txt.

A line there has the label, the unit and the error of a row, and then its inputs and outputs."""

import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def check(path: Path) -> None:
    onnx.checker.check_model(str(path), full_check=True)
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    shape = session.get_inputs()[0].shape[1:]
    lines = np.array([line.split() for line in path.with_suffix(".txt").read_text().splitlines()])
    inputs, outputs = np.hsplit(lines[:, 3:].astype(np.float32), [int(np.prod(shape))])
    answers = session.run(None, {"input": inputs.reshape(-1, *shape)})
    found = {port.name: answer for port, answer in zip(session.get_outputs(), answers)}
    spread = float(np.ptp(outputs)) or 1.0
    np.testing.assert_allclose(answers[0], outputs, rtol=2e-7, atol=1e-4 * spread)
    assert ("label" in found) == (lines[0, 0] != "-")
    assert ("error" in found) == ("nan" not in lines[-1, 2])
    if "label" in found:
        first_labels = found["label"].reshape(len(lines), -1)[:, 0]
        np.testing.assert_equal(first_labels.astype(str), lines[:, 0])
    if "unit" in found:
        np.testing.assert_equal(found["unit"], lines[:, 1].astype(int))
    if "error" in found:
        np.testing.assert_allclose(found["error"], lines[:, 2].astype(float), 1e-4, 1e-6)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, flush=True)
        check(Path(name))
