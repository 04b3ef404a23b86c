"""`quality.py TOOL` scores glia's default network beside scikit-learn's defaults.

Row i is tested in fold i mod 5. A score is the accuracy, or for numbers R2."""

import os
import subprocess
import sys
import time
import warnings
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas
from sklearn import datasets, ensemble, linear_model, neural_network
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

# Each table is SOURCE:NAME:TARGET, where # marks a target of numbers.
GROUPS = {
    "The main tables": """
        corpus:german_credit:default corpus:crx:A16 corpus:penguins:species corpus:titanic:Survived
        corpus:telco_churn:Churn corpus:letter:letter corpus:concrete:#strength
        corpus:california_housing:#median_house_value""",
    "Further tables that the defaults were tuned on": """
        mlbench:BostonHousing:#medv mlbench:BreastCancer:Class mlbench:Glass:Type
        mlbench:HouseVotes84:Class mlbench:Ionosphere:Class mlbench:PimaIndiansDiabetes:diabetes
        mlbench:Sonar:Class mlbench:Soybean:Class mlbench:Vehicle:Class mlbench:Vowel:Class
        mlbench:Servo:#Class mlbench:Ozone:#V4 mlbench:DNA:Class corpus:winequality-red:#quality
        sklearn:digits:target sklearn:wine:target sklearn:breast_cancer:target
        sklearn:diabetes:#target mlbench:Zoo:type mlbench:Shuttle:Class datasets:quakes:#mag
        datasets:ChickWeight:#weight datasets:airquality:#Ozone datasets:Seatbelts:#DriversKilled
        MASS:crabs:sex MASS:Aids2:status MASS:birthwt:#bwt MASS:epil:#y
        corpus:wholesale_customers:Channel""",
    "Tables that played no part in the tuning": """
        MASS:Cars93:#MPG.city MASS:cats:#Hwt MASS:Melanoma:status MASS:bacteria:y MASS:mcycle:#accel
        MASS:gilgais:#pH00 MASS:quine:#Days MASS:synth.te:yc MASS:survey:Sex MASS:nlschools:#lang
        MASS:OME:#Correct MASS:Sitka89:#size datasets:iris:Species datasets:CO2:#uptake
        datasets:infert:case datasets:Theoph:#conc datasets:faithful:#eruptions
        mlbench:Satellite:classes""",
}
# glia is left to find these itself.
IDS = ["PassengerId", "Name", "Ticket", "Cabin", "customerID", "Id"]
HEADINGS = ["glia", "boosting", "MLP", "linear", "log loss", "logistic's", "seconds"]


def load(source: str, name: str) -> Any:
    if source == "sklearn":
        return getattr(datasets, f"load_{name}")(as_frame=True).frame
    if source == "corpus":
        path = Path(os.environ["GLIA_CORPUS"]) / "csv" / f"{name}.csv"
        return pandas.read_csv(path, sep=None, engine="python", na_values=["?", " "])
    script = f"data({name}, package='{source}'); write.csv({name}, row.names=FALSE)"
    text = subprocess.run(["Rscript", "-e", script], check=True, capture_output=True, text=True)
    return pandas.read_csv(StringIO(text.stdout))


def try_glia(tool: str, train: Any, test: Any, target: str, of_numbers: bool) -> list[float]:
    """The score, the log loss, and the seconds of the whole command."""
    with TemporaryDirectory() as folder:
        train.to_csv(f"{folder}/train.csv", index=False)
        test.to_csv(f"{folder}/test.csv", index=False)
        task = "regression" if of_numbers else "classification"
        command = [tool, "train", "train.csv", "--target", target, "--task", task, "-o", "m"]
        if "Cylinders" in train:  # One is "rotary", which glia takes for a slip unless it is told.
            command += ["--text", "Cylinders"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        command = [tool, "eval", "m", "test.csv"]
        out = subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
    found = dict(line.split(": ") for line in out.decode().split("\n\n")[0].splitlines())
    score = found["r2" if of_numbers else "accuracy"]
    return [float(score), float(found.get("log_loss", "nan")), seconds]


def peers(of_numbers: bool) -> list[Any]:
    if not of_numbers:
        return [
            ensemble.HistGradientBoostingClassifier(random_state=0),
            neural_network.MLPClassifier(random_state=0),
            linear_model.LogisticRegression(),
        ]
    network = neural_network.MLPRegressor(random_state=0)
    return [
        ensemble.HistGradientBoostingRegressor(random_state=0),
        TransformedTargetRegressor(network, transformer=StandardScaler()),
        linear_model.LinearRegression(),
    ]


def try_peers(train: Any, test: Any, target: str, of_numbers: bool) -> list[float]:
    """Their scores, and the log loss of the last."""
    inputs = [name for name in train if name != target and name not in IDS]
    numbers = [name for name in inputs if train[name].dtype.kind in "if"]
    words = [name for name in inputs if name not in numbers]
    scores = []
    for peer in peers(of_numbers):
        encoder = make_column_transformer(
            (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
            (OneHotEncoder(handle_unknown="ignore", sparse_output=False), words),
        )
        model = make_pipeline(encoder, peer).fit(train, train[target])
        scores.append(model.score(test, test[target]))
    if of_numbers:
        return [*scores, np.nan]
    return [*scores, log_loss(test[target], model.predict_proba(test), labels=model.classes_)]


def compare(tool: str, source: str, name: str, marked: str) -> Any:
    target, of_numbers = marked.lstrip("#"), marked.startswith("#")
    table = load(source, name).dropna(subset=[target])
    folds = []
    for fold in range(5):
        is_tested = np.arange(len(table)) % 5 == fold
        ours = try_glia(tool, table[~is_tested], table[is_tested], target, of_numbers)
        theirs = try_peers(table[~is_tested], table[is_tested], target, of_numbers)
        folds.append([ours[0], *theirs[:3], ours[1], theirs[3], ours[2]])
    return np.mean(folds, axis=0)


def show(label: str, values: Any) -> None:
    print(f"  {label:<24}", *(f"{value:10.4f}" for value in values), flush=True)


def main(tool: str) -> None:
    warnings.simplefilter("ignore")
    print(" " * 26, *(f"{heading:>10}" for heading in HEADINGS))
    for title, tables in GROUPS.items():
        print(title)
        rows = []
        for source, name, target in (table.split(":") for table in tables.split()):
            if source != "corpus" or os.environ.get("GLIA_CORPUS"):
                rows.append(compare(str(Path(tool).resolve()), source, name, target))
                show(name, rows[-1])
        if rows:
            show("mean", np.nanmean(rows, axis=0))


if __name__ == "__main__":
    main(sys.argv[1])
