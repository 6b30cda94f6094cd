"""`serve` starts the processes for long work, starts them again, and leaves none behind."""

import os
import signal
from contextlib import suppress

import psutil
import pytest
from django.conf import settings

from tests.processes import serving, submit
from tests.services import eventually, listens
from tests.stack.test_serve import HOST


def wait_for_long_work(site, apart_from=()):
    """Return the processes for long work, once each group has one that has lowered its priority."""

    def find_all():
        with suppress(psutil.NoSuchProcess):
            found = [each for each in site.list_processes() if each not in apart_from]
            found = [each for each in found if "long_work" in str(each.cmdline()) and each.nice() == 19]
            return found if len(found) == len(settings.TASKS_BY_PROCESS) else None

    return eventually(find_all)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_killed_processes_are_started_again_and_do_the_work_that_waited(tmp_path):
    with serving(tmp_path) as site:
        submit(host := site.client(), site.setup_link(), **HOST)
        first = wait_for_long_work(site)
        for each in first:
            each.suspend()
        upload = submit(
            host, "/c/pawns/import/", cells="Date,White,Black,Result\n2024-01-02,Pat,Quin,1-0\n"
        ).url
        assert "Working it out" in host.get("/c/pawns/quality/").text

        for each in first:
            each.kill()

        wait_for_long_work(site, apart_from=first)
        eventually(lambda: "Quin" in host.get(upload).text)
        eventually(lambda: "Working it out" not in host.get("/c/pawns/quality/").text)
        assert site.log.read_text().count("ended with status -9") == len(first)


def test_a_killed_web_process_takes_its_long_work_with_it_and_all_start_again(tmp_path):
    with serving(tmp_path) as site:
        first = wait_for_long_work(site)
        first[0].parent().kill()
        eventually(lambda: all(map(has_ended, first)))
        wait_for_long_work(site, apart_from=first)
        eventually(site.is_up)


@pytest.mark.parametrize("ending", ["kill -9", "kill", "Ctrl-C"])
def test_nothing_outlives_serve(tmp_path, ending):
    with serving(tmp_path) as site:
        wait_for_long_work(site)
        family, pid = site.list_processes(), site.process.pid
        if ending in ("kill -9", "kill"):
            os.kill(pid, signal.SIGKILL if ending == "kill -9" else signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGINT)

        status = site.process.wait(60)

        eventually(lambda: all(map(has_ended, family)))
        assert not listens(site.port)
        assert status == (-9 if ending == "kill -9" else 0)
        assert "started again" not in site.log.read_text()
