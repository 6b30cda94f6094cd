from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.processes import serving, submit


def test_plain_gets_return_the_file_that_the_long_work_process_makes(tmp_path):
    with serving(tmp_path, "--demo") as site, ThreadPoolExecutor(8) as threads:
        marta = site.client()
        submit(marta, "/", "/demo/marta/")
        with pytest.raises(httpx.ReadTimeout):
            marta.get("/c/made-up-rooks/games.xlsx", timeout=httpx.Timeout(30, read=0.2))

        # More downloads than the server has threads.
        answers = list(threads.map(marta.get, ["/c/made-up-rooks/games.csv"] * 8))

    assert {each.status_code for each in answers} == {200}
    assert len({each.content for each in answers}) == 1
    assert answers[0].content.startswith("played_at,first,second,result,".encode("utf-8-sig"))
    assert len(answers[0].text.splitlines()) > 100
