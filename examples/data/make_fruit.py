"""Writes fruit-train.csv and fruit-test.csv beside this file. The fruit are made up."""

import random
from pathlib import Path

# Usual weight in grams, width in millimetres at that weight, colours and skins.
KINDS = {
    "apple": (165, 76, "red red red green green yellow", "smooth smooth smooth waxy"),
    "lemon": (105, 56, "yellow yellow yellow yellow green", "dimpled dimpled waxy"),
    "orange": (190, 74, "orange orange orange orange yellow", "dimpled dimpled dimpled waxy"),
    "pear": (170, 64, "green green green yellow red", "smooth smooth rough"),
}


def make_row(chance: random.Random) -> str:
    fruit = chance.choice(list(KINDS))
    weight, width, colours, skins = KINDS[fruit]
    size = chance.lognormvariate(0, 0.17)
    cells = [
        f"{weight * size:.0f}",
        f"{width * size ** (1 / 3) * chance.gauss(1, 0.035):.1f}",
        chance.choice(colours.split()),
        chance.choice(skins.split()),
    ]
    return ",".join(["" if chance.random() < 0.03 else cell for cell in cells] + [fruit])


def main() -> None:
    chance = random.Random(1)
    for name, count in (("fruit-train.csv", 400), ("fruit-test.csv", 100)):
        lines = ["weight_g,width_mm,colour,skin,fruit"] + [make_row(chance) for _ in range(count)]
        Path(__file__).with_name(name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
