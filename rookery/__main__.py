"""`python -m rookery`, for where pip's programs are not on PATH."""

from rookery.cli import main

if __name__ == "__main__":
    main()
