"""The production profiles' peak GPU memory, against their shares of a 24 GB card.

Run it with `make rehearse`. It needs no GPU, weights, Redis or Celery.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.random_models import PRODUCTION
from tests.support.rehearsal import CARD_BYTES, RealGpu, Rehearsal
from tests.support.simulated_gpu import SimulatedGpu

WORK = ("chat", "first_start", "capture", "training")


def rehearse(gpu, profiles, work, whole):
    """Prints a table, and returns whether every peak was within its share."""
    fits = True
    print("| Profile | Work | Peak (GiB) | Share (GiB) | |\n|---|---|---|---|---|")
    for name in profiles:
        with TemporaryDirectory() as folder:
            rehearsal = Rehearsal(name, gpu, Path(folder))
            for one in work:
                peak = getattr(rehearsal, one)(*[whole] * (one == "first_start"))
                fits &= (within := peak.used <= peak.share)
                figures = f"{peak.used / 2**30:.2f} | {peak.share / 2**30:.2f}"
                print(f"| `{name}` | {one} | {figures} | {'' if within else 'OVER'} |", flush=True)
    return fits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profiles", nargs="+", choices=PRODUCTION, default=[*PRODUCTION])
    parser.add_argument("--work", nargs="+", choices=WORK, default=WORK)
    parser.add_argument("--whole", action="store_true", help="Every shard of the first build.")
    parser.add_argument("--real-gpu", action="store_true", help="In place of the simulated one.")
    args = parser.parse_args()
    gpu = RealGpu() if args.real_gpu else SimulatedGpu(CARD_BYTES)
    return not rehearse(gpu, args.profiles, args.work, args.whole)


if __name__ == "__main__":
    sys.exit(main())
