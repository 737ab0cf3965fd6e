from benches.command import main

main()
