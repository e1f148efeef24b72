#!/usr/bin/env python
from judgeaudit.cli import main

if __name__ == "__main__":
    main()
