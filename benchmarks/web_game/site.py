"""Opens a seed's game on the stand-in phone, and asks the page for the truth."""

import random
from pathlib import Path

FOLDER = Path(__file__).parent
# The viewport in CSS pixels, and the density.
SCREENS = {
    "phone": ((412, 915), 1.5),
    "small": ((360, 740), 1.5),
    "tablet": ((768, 1024), 1),
    "desktop": ((1280, 800), 1),
}


def screen_of(seed, options):
    return options.screen or random.Random(seed).choices(list(SCREENS), (4, 1, 1, 4))[0]


def address(seed, *traits):
    return f"index.html?seed={seed}&traits={','.join(traits)}"


async def truth_of(phone):
    return await phone.page.evaluate("truth()")
