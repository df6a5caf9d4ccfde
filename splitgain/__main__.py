from splitgain.cli import main

main()
