import subprocess
import sys

from benchmarks.services import ROOT, environment


def test_the_marked_tests_pass_on_postgresql_too(postgresql, tmp_path):
    env = environment(tmp_path, ROOKERY_TEST_DATABASE_URL=f"{postgresql}/rookery")
    arguments = [sys.executable, "-m", "pytest", "-q", "-m", "both_databases", "-p", "no:cacheprovider"]

    done = subprocess.run(
        [*arguments, f"--basetemp={tmp_path}/tests"], cwd=ROOT, env=env, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
