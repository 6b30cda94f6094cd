from celery import shared_task

from comparisons import league, own_numbers, studies, tuning
from comparisons.models import Study
from ratings.locks import exclusive


@shared_task
def work_off_studies() -> None:
    with exclusive("studies", wait=False) as held:
        if held:
            studies.work_off(
                {
                    Study.Kind.LEAGUE: league.work_out,
                    Study.Kind.CALIBRATION: tuning.work_out,
                    Study.Kind.NUMBERS: own_numbers.work_out,
                }
            )
