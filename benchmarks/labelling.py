"""Labels the real photos of one deck as a truthful owner would, until teaching says that it is enough.

Arguments: the folder of real pictures, then any of the photos' sources to run those alone.
"""

import sys
import tempfile
from pathlib import Path

from harness.owner import Owner, real_pictures

SOURCES = ("gractang", "tinggaard", "errcw", "vidagy", "danielmast")


def main(data, *sources):
    if not (labels := Path(data) / "tables/labels.json").exists():
        print(f"Skipped the real photos: {data} is not here.")
        return
    for source in sources or SOURCES:
        with tempfile.TemporaryDirectory() as folder:
            owner = Owner(Path(folder), real_pictures(labels, source=source))
            owner.answer_until_enough()
            print(f"{source}: {owner.report()}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
