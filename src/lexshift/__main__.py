from lexshift.cli.main import main

main()
