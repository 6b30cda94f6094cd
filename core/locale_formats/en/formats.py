DATE_FORMAT = "j M Y"  # 9 Jun 2026
LONG_DATE_FORMAT = "j F Y"  # 9 June 2026
WEEKDAY_DATE_FORMAT = "D j M Y"  # Tue 9 Jun 2026
FULL_DATE_FORMAT = "l j F Y"  # Tuesday 9 June 2026
DAY_FORMAT = "j M"  # 9 Jun
LONG_DAY_FORMAT = "j F"  # 9 June
WEEKDAY_FORMAT = "D j M"  # Tue 9 Jun
LONG_WEEKDAY_FORMAT = "l j F"  # Tuesday 9 June
MONTH_FORMAT = "M Y"  # Jun 2026
TIME_FORMAT = "H:i"  # 19:30
DATETIME_FORMAT = "j M Y, H:i"  # 9 Jun 2026, 19:30
WEEKDAY_TIME_FORMAT = "D j M, H:i"  # Tue 9 Jun, 19:30
ZONED_DATETIME_FORMAT = "j M Y, H:i T"  # 9 Jun 2026, 19:30 BST
ZONED_DAY_FORMAT = "j M, H:i T"  # 9 Jun, 19:30 BST
# The two ends of a span within one year, which names the year once.
SPAN_START_FORMAT = "j M"  # 9 Jun
SPAN_END_FORMAT = "j M Y"  # 7 Jul 2026
