from ratings.engine.timestamps import HOUR

REPEAT_WINDOW = 12 * HOUR
REPEAT_LIMIT = 3
