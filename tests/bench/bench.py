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

from datasets import prepare
from workloads import WORKLOADS, Workload

CORES = len(os.sched_getaffinity(0))
PEER_MODULES = {name: [name] for name in ("torch", "sklearn", "pandas")}
PEER_MODULES["onnxruntime"] = ["onnxruntime", "onnx"]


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
    rival: "Contestant | None" = None  # Whose latest error is the goal.
    speeds: list[float] = field(default_factory=list)
    scores: list[list[float]] = field(default_factory=list)

    def measure(self) -> None:
        seed = str(len(self.speeds))
        goal = [str(self.rival.scores[-1][0])] if self.rival else []
        speed, *scores = map(float, run([*self.command, *goal, seed], self.table).split())
        self.speeds.append(speed)
        self.scores.append(scores)

    def split_off(self) -> "Contestant":
        """Takes the first of the scores away, as the speeds of a second measurement."""
        speeds = [scores.pop(0) for scores in self.scores]
        return Contestant(self.label, self.command, self.table, None, speeds, self.scores)

    @property
    def speed(self) -> float:
        return median(self.speeds)

    def cells(self) -> str:
        scores = [median(column) for column in zip(*self.scores)]
        spread = (max(self.speeds) - min(self.speeds)) / (self.speed or math.nan)
        shown = " ".join("-" if math.isnan(score) else f"{score:#.4g}" for score in scores)
        return f"  {self.label:<24}{self.speed:>13,.0f}{spread:>8.0%}{shown:>14}"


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

    def files(self, name: str) -> dict[str, str]:
        data = self.stem(WORKLOADS[name].data)
        return {"DATA": str(data), "MODEL": str(self.stem(name))}

    def worker(self, program: str, name: str, arguments: tuple[str, ...]) -> list[str]:
        return [self.program(program), *(self.files(name).get(word, word) for word in arguments)]

    def peers(self, name: str, workload: Workload) -> list[Contestant]:
        """One for each number of threads that the peer might do best on."""
        peer = workload.peer
        if workload.glia[0] == "svm":
            start = [sys.executable, str(Path(__file__).with_name("svm_peers.py"))]
            data = self.files(name)["DATA"]
            return [
                Contestant(each, [*start, each, data, *workload.peer_arguments])
                for each in peer.split()
                if find_spec("sklearnex" if each == "onedal" else "sklearn")
            ]
        if peer == "fann":
            command = self.worker("fann_worker", name, workload.peer_arguments)
            return [Contestant(peer, command)] if Path(command[0]).exists() else []
        if peer == "kohonen":
            script = str(Path(__file__).with_name("kohonen.R"))
            command = ["Rscript", script, *self.worker("", name, workload.peer_arguments)[1:]]
        else:
            script = str(Path(__file__).with_name("peers.py"))
            command = [sys.executable, script, name, *self.files(name).values()]
        return [
            Contestant(f"{peer}, {threads} thread{'s' * (threads > 1)}", [*command, str(threads)])
            for threads in sorted({1, 1 if "online" in workload.peer_arguments else CORES})
            if all(map(find_spec, PEER_MODULES.get(peer, [])))
        ]

    def own_command(self, name: str, workload: Workload) -> list[str]:
        tool, (data, model) = str(self.build / "glia"), self.files(name).values()
        if workload.glia[0] == "tool":
            run([tool, "train", data, "--layers", "64,64", "--epochs", "1", "-o", model])
            run([tool, "convert", model, "-o", f"{model}.onnx"])
            script = str(Path(__file__).with_name("time_tool.py"))
            return [sys.executable, script, tool, model, data]
        if workload.glia[0] != "exported":
            return self.worker("glia_worker", name, workload.glia)
        run([tool, "convert", model, "-o", f"{model}.c", "--prefix", "model"])
        run(["cc", "-O2", "-shared", "-fPIC", f"{model}.c", "-o", f"{model}.so", "-lm"])
        return self.worker("exported_worker", name, ("DATA", f"{model}.so", workload.glia[1]))

    def report(self, name: str, peaks: dict[str, float]) -> None:
        workload = WORKLOADS[name]
        races = workload.glia[0] == "race"
        theirs = self.peers(name, workload) if self.with_peers else []
        if not prepare(self.stem(workload.data)) or (races and not theirs):
            print(f"{name} needs {workload.peer}, and {workload.data} in GLIA_CORPUS/fann")
            return
        if workload.set_up:
            run([*self.worker("glia_worker", name, workload.set_up), "0"])
        command = self.own_command(name, workload)
        rival = theirs[0] if races else None
        ours = [Contestant(f"glia, {table}", command, table, rival) for table in peaks]
        for contestant in (theirs + ours) * self.rounds:
            contestant.measure()
        title = f"{name} {workload.title}" + ("" if theirs else f" (without {workload.peer})")
        predicting = [each.split_off() for each in theirs + ours if workload.glia[0] == "svm"]
        show(title, theirs + ours, workload.target, workload.flops, peaks)
        if predicting:
            show(f"{name} predicting with it", predicting, workload.predict_target, 0, peaks)


def show(
    title: str,
    entrants: list[Contestant],
    target: float | None,
    flops: int,
    peaks: dict[str, float],
) -> None:
    theirs = [each.speed for each in entrants if not each.table]
    print(title)
    for each in entrants:
        line = each.cells()
        if each.table:
            share = each.speed * flops / 1e9 / peaks[each.table]
            line += f"{share:>9.0%}" if share else " " * 9
        if each.table and theirs:
            ratio = each.speed / max(theirs)
            line += f"{ratio:>8.2f}x"
            if target:
                line += f"  {target}x {'met' if ratio >= target else 'MISSED'}"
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
    print(f"{'rows/s':>39}{'spread':>8}{'accuracy':>14}{'of peak':>9}{'ratio':>9}  target")
    for name in arguments.names or WORKLOADS:
        bench.report(name, peaks)


if __name__ == "__main__":
    main()
