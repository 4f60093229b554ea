from gammon.cli import main

main()
