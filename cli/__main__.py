"""`python -m gpueq.cli`, for when the `gpueq` script is not on the PATH."""

from .app import main

main()
