"""What each release offered and stored still works. A release is one folder, named after its commit.

To add a release, make its folder with these files. The newest folder is the example to copy.

- `also_offered.txt` and `offered.json`: its names. `offered.py` says how to record them.
- `database.sqlite3.gz`, `backup.gz` and `ratings.csv`: data that it stored, made by `make_data.txt`.
- `after_upgrade.py` and `expected.json`: a script to run on that data, and what it has to print.
"""

from pathlib import Path

RELEASES = sorted(folder for folder in Path(__file__).parent.glob("[!_.]*") if folder.is_dir())
