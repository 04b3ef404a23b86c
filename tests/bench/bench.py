"""Runs glia and the installed peers in turns, and prints medians, ratios and accuracies."""

import argparse
import math
import os
import subprocess
import sys
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from workloads import WORKLOADS, Network, prepare

CORES = len(os.sched_getaffinity(0))
PEER_MODULES = {"torch": ["torch"], "onnxruntime": ["onnxruntime", "onnx"]}


def run(command: list[str], table: str = "") -> str:
    """OpenBLAS is left to choose its own best kernels."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    environment["GLIA_SIMD"] = table
    return subprocess.run(
        command, env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@dataclass
class Contestant:
    label: str
    command: list[str]
    table: str = ""
    speeds: list[float] = field(default_factory=list)
    accuracies: list[float] = field(default_factory=list)

    def measure(self) -> None:
        seed = str(len(self.speeds))
        speed, accuracy = map(float, run([*self.command, seed], self.table).split())
        self.speeds.append(speed)
        self.accuracies.append(accuracy)

    @property
    def speed(self) -> float:
        return median(self.speeds)

    def cells(self) -> str:
        accuracy = median(self.accuracies)
        spread = (max(self.speeds) - min(self.speeds)) / self.speed
        shown = "-" if math.isnan(accuracy) else f"{accuracy:.4f}"
        return f"  {self.label:<24}{self.speed:>13,.0f}{spread:>8.0%}{shown:>10}"


@dataclass
class Bench:
    build: Path
    rounds: int
    with_peers: bool

    def program(self, name: str) -> str:
        return str(self.build / "tests" / "bench" / name)

    def stem(self, name: str) -> Path:
        folder = self.build / "bench-data"
        folder.mkdir(exist_ok=True)
        return folder / name.replace(" ", "-")

    def tables(self) -> list[str]:
        """The best kernels, and AVX2 beside AVX-512."""
        best = run([str(self.build / "glia"), "--version"]).split("(")[1].strip(")\n")
        return [best, "avx2"] if best == "avx512" else [best]

    def peak(self, table: str, threads: int) -> float:
        return max(float(run([self.program(f"peak_{table}"), str(threads)])) for _ in range(3))

    def glia_command(self, network: Network, predict_batch: int | None) -> list[str]:
        files = [str(self.stem(network.data)), str(self.stem(network.name))]
        if predict_batch:
            return [self.program("glia_worker"), "predict", *files, str(predict_batch)]
        layers = ",".join(f"{units}:{network.activation}" for units in network.sizes[1:-1])
        settings = [str(network.batch), layers, str(network.epochs)]
        return [self.program("glia_worker"), "train", *files, *settings]

    def peers(self, name: str) -> list[Contestant]:
        """One for each number of threads that the peer might do best on."""
        peer, network = WORKLOADS[name].peer, WORKLOADS[name].network
        data = str(self.stem(network.data))
        if peer == "fann":
            command = [self.program("fann_worker"), data, *map(str, network.sizes)]
            return [Contestant(peer, command)] if Path(command[0]).exists() else []
        script = str(Path(__file__).with_name("peers.py"))
        command = [sys.executable, script, name, data, str(self.stem(network.name))]
        return [
            Contestant(f"{peer}, {threads} thread{'s' * (threads > 1)}", [*command, str(threads)])
            for threads in sorted({1, CORES})
            if all(map(find_spec, PEER_MODULES[peer]))
        ]

    def report(self, name: str, peaks: dict[str, float]) -> None:
        workload = WORKLOADS[name]
        prepare(self.stem(workload.network.data))
        if workload.predict_batch:
            run([*self.glia_command(workload.network, None), "0"])
        command = self.glia_command(workload.network, workload.predict_batch)
        ours = [Contestant(f"glia, {table}", command, table) for table in peaks]
        theirs = self.peers(name) if self.with_peers else []
        for contestant in (ours + theirs) * self.rounds:
            contestant.measure()
        print(f"{name} {workload.title}" + ("" if theirs else f" (without {workload.peer})"))
        for peer in theirs:
            print(peer.cells())
        for glia in ours:
            line = f"{glia.cells()}{glia.speed * workload.flops / 1e9 / peaks[glia.table]:>9.0%}"
            if theirs:
                ratio = glia.speed / max(peer.speed for peer in theirs)
                line += f"{ratio:>8.2f}x"
                if workload.target:
                    verdict = "met" if ratio >= workload.target else "MISSED"
                    line += f"  {workload.target}x {verdict}"
            print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=" ".join(WORKLOADS))
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_intermixed_args()
    for unknown in set(arguments.names) - set(WORKLOADS):
        parser.error(f"there is no workload {unknown}")
    bench = Bench(arguments.build, arguments.rounds, not arguments.no_peers)
    peaks = {table: bench.peak(table, CORES) for table in bench.tables()}
    for table, peak in peaks.items():
        print(f"{table} peak: {bench.peak(table, 1):.0f} GFLOP/s on 1 core, {peak:.0f} on {CORES}")
    print(f"{'rows/s':>39}{'spread':>8}{'accuracy':>10}{'of peak':>9}{'ratio':>9}  target")
    for name in arguments.names or WORKLOADS:
        bench.report(name, peaks)


if __name__ == "__main__":
    main()
