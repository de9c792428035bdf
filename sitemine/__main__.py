from sitemine.cli import main

main()
