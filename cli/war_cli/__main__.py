from war_cli.main import main

main()
