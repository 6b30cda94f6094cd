import io

from django.apps import apps
from django.core.management import call_command

from games.models import Arbiter, Panel
from nights.models import Board
from rookery.operations.backups import restore_backup, write_backup
from tests.tournaments.steps import Event
from tournaments.federation_ids import set_federation_ids
from tournaments.tournament_settings import copy_tournament


def read_tables():
    models = *apps.get_app_config("tournaments").get_models(), Panel, Arbiter, Board
    return {model: list(model.objects.order_by("pk").values()) for model in models}


def test_a_backup_and_a_restore_carry_every_table_of_a_tournament(club):
    players = [club.ana, club.ben, club.cat, club.kid]
    event = Event(club, players, system_name="keizer", tournament={"arbiters": [club.dan]})
    event.play()
    event.draft()
    copy_tournament(actor=club.olga, original=event.tournament, name="Next season")
    set_federation_ids(actor=club.ana, player=club.ana, numbers={"fide": "1503014"})
    before, points, backup = read_tables(), event.points(), io.BytesIO()
    assert all(before.values())
    write_backup(backup, lambda rows: None)
    call_command("flush", interactive=False)
    assert not any(read_tables().values())

    restore_backup(io.BytesIO(backup.getvalue()), lambda rows: None)

    assert (read_tables(), event.points()) == (before, points)
    assert event.publish().number == 2
