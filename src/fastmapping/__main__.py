from fastmapping.cli import main

main()
