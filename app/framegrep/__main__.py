from framegrep.cli import main

if __name__ == "__main__":  # the server's child processes import this file
    main()
