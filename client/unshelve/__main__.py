from unshelve.cli import main

main()
