from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    BAD_INPUT = 2
    FAIL = 3
    INCONCLUSIVE = 4
    PAUSED = 5
    INTERRUPTED = 130
    READER_GONE = 141
