"""Each module here makes some of the manual's pictures, as in: python -m scripts.pictures.demo"""

from pathlib import Path

IMAGES = Path(__file__).parents[2] / "docs/images"
