from datetime import timedelta

MAX_SEATS = 40
MAX_ROUNDS = 10
MAX_MINUTES = 30
MAX_NAME_LENGTH = 24
CODE_DIGITS = 6
COUNTDOWN = timedelta(seconds=3)
QUIET_HOURS = 4
QUIET_TIME = timedelta(hours=QUIET_HOURS)
