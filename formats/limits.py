"""The limits on what is read, so that no file can use up the server's memory or time."""

# In bytes.
LARGEST_FILE = 50_000_000
LARGEST_UNPACKED = 250_000_000

MOST_GAMES = 500_000
# Past these, a file gives only its games. Tournaments are stored in one transaction, which must be short.
MOST_TOURNAMENTS = 100
MOST_BOARDS = 20_000
MOST_FILES_IN_A_ZIP = 20_000
# A table's header is looked for in this many rows from the top.
ROWS_ABOVE_A_HEADER = 20
