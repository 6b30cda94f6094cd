"""The rating arithmetic. Plain Python: no Django, no database, no clock."""
