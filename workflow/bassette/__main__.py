from bassette.cli import main

main()
