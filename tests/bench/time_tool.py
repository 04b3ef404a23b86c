"""`time_tool.py TOOL MODEL DATA SEED` prints the rows/s of a whole run of `glia predict`."""

import subprocess
import sys
import time

tool, model, data = sys.argv[1:4]
start = time.perf_counter()
said = subprocess.check_output([tool, "predict", model, data, "-o", f"{model}.csv"])
print(int(said.split()[1]) / (time.perf_counter() - start), "nan")
