"""`python -m ttt` is `ttt play`, unless it is given another command."""

import sys

from .commands import main

if __name__ == "__main__":
    words = sys.argv[1:]
    sys.exit(main(words if words and not words[0].startswith("-") else ["play", *words]))
