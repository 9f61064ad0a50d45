"""What makes a round's id unlike any other. Nothing that is stored can do that, since a backup repeats it."""

import os
from base64 import b32encode


def fresh_mint() -> str:
    return "r" + b32encode(os.urandom(10)).decode().lower()[:12]  # the letter keeps a spreadsheet off it
