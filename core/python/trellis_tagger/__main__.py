"""`python -m trellis_tagger` is the `trellis` command, for where that is not on the PATH."""

from _trellis_command import main

if __name__ == "__main__":
    main()
