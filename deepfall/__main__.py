from deepfall.cli import main

main()
