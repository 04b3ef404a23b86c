"""Writes loans.csv beside this file, as a spreadsheet would. The applicants are made up."""

import csv
import math
import random
from pathlib import Path

HOUSING_RISK = {"owns": -0.7, "rents": 0.4, "with family": 0.0}


def make_row(chance: random.Random, number: int) -> list[str]:
    income = round(chance.lognormvariate(10.6, 0.45), -2)
    loan = round(chance.lognormvariate(9.0, 0.6), -2)
    months = chance.choice([12, 24, 36, 48, 60])
    housing = chance.choice(list(HOUSING_RISK))
    late = min(5, int(chance.expovariate(1.0)))
    risk = 0.5 + 1.6 * math.log(loan / income) + 0.9 * late + months / 90 + HOUSING_RISK[housing]
    defaulted = "yes" if chance.random() < 1 / (1 + math.exp(-risk)) else "no"
    stated = "n/a" if chance.random() < 0.03 else f"${income:,.0f}"
    return [f"A-{number}", stated, f"${loan:,.0f}", str(months), housing, str(late), defaulted]


def main() -> None:
    chance = random.Random(1)
    with Path(__file__).with_name("loans.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([["Closed loans (made up)"] + [""] * 6, [""] * 7])
        writer.writerow("Applicant,Income,Loan,Months,Housing,Late payments,Defaulted".split(","))
        writer.writerows(make_row(chance, number) for number in range(1001, 1601))


if __name__ == "__main__":
    main()
