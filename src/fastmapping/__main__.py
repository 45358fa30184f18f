import sys

from fastmapping._runtime.hand_over import hand_over

if sys.argv[1:2] == ["step"] and (status := hand_over(sys.argv[1:])) is not None:
    sys.exit(status)

from fastmapping.cli import main

main()
