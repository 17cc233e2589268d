"""`python -m pack200`."""

from pack200.cli import main

main()
