"""Run some parts of the speed benchmark, and exit with 1 if they miss a target."""

import argparse
import sys

from ..figures import print_figures
from . import PARTS, run

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    figures = run(None, parser.parse_args().parts)
    print_figures(figures)
    sys.exit(not all(figure.met for figure in figures))
