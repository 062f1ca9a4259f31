#!/usr/bin/env python3
"""The `crackvault` command, for use in a checkout."""

from config.cli import main

if __name__ == "__main__":
    main()
