from pineal.cli import main

main()
