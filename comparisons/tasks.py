"""The Celery task that runs queued studies."""

from celery import shared_task

from comparisons import calibration, federation_numbers, league_table, studies
from comparisons.models import Study
from core.locks import hold_lock


@shared_task
def run_studies() -> None:
    with hold_lock("studies", wait=False) as held:
        if held:
            studies.run_queued_studies(
                {
                    Study.Kind.LEAGUE: league_table.compute_league_table,
                    Study.Kind.CALIBRATION: calibration.run_trial,
                    Study.Kind.NUMBERS: federation_numbers.compute_federation_numbers,
                }
            )
