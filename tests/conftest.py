import os

import matplotlib

collect_ignore = ["benchmark.py", "lab.py", "peers.py"]  # tools, with optional dependencies

matplotlib.use("agg")  # lessons make figures; no window may open

# Every lesson starts a kernel twice. Without bytecode, each would compile matplotlib afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
