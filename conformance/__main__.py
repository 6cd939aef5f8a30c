from conformance.frontends.cli.main import main

main()
