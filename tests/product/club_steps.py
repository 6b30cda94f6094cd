"""Steps for a club's ordinary life: its members, nights and games."""

from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from accounts.models import Player
from games.details import Speed
from games.models import LAPSES_AFTER, Statement
from games.rulings import rule_on_game
from games.terms import Changes
from nights.room import Room
from people.merges import get_merges_to_answer
from ratings.models import LevelRequest, RankReset
from tests.product.steps import (
    RESULTS,
    a_game,
    a_link,
    a_night,
    a_reason,
    a_result,
    as_organizer,
    pick,
    pick_two,
    step,
    upload_file,
)


@step
def join(world, dice):
    path = pick(dice, world.castle.invitations.all()).get_absolute_url()
    if dice.random() < 0.3:
        return world.tap(pick(dice, world.people()), path)
    name = pick(dice, world.members()).name if dice.random() < 0.2 else world.new_name()
    return world.tap(None, path, name=name, level=dice.choice(["", "club"]), level_go=dice.choice(["", "5k"]))


@step
def admit(world, dice):
    asking = pick(dice, world.castle.memberships.filter(status="asked").order_by("pk"))
    return as_organizer(world, dice, f"/c/rooks/members/{asking.player_id}/admit/")


@step
def add_player(world, dice):
    return as_organizer(world, dice, "/c/rooks/members/new/", name=world.new_name(), level_go="12k")


@step
def remove(world, dice):
    place = pick(dice, world.castle.memberships.exclude(status="left").order_by("pk"))
    actor = dice.choice([world.voice_of(place.player), *world.organizers()])
    return world.tap(actor, f"/c/rooks/members/{place.player_id}/remove/")


@step
def promote(world, dice):
    player = pick(dice, world.members(user__isnull=False))
    return as_organizer(world, dice, f"/c/rooks/members/{player.pk}/{dice.choice(['promote', 'demote'])}/")


@step
def choose_privacy(world, dice):
    player = pick(dice, [each for each in world.members() if each.has_voice])
    path = "/settings/" if player.has_login else f"/settings/wards/{player.pk}/"
    privacy = dice.choice(["only_me", "castles", "public"])
    if world.tap(world.voice_of(player), path, name=player.name, privacy=privacy).send().status_code == 302:
        world.chosen_privacy[player.pk] = privacy


@step
def choose_level(world, dice):
    player = pick(dice, world.members())
    page, fields = dice.choice(
        [
            ("level/?discipline=chess", {"level": dice.choice(["new", "strong", "unknown"])}),
            ("level/?discipline=go", {"level": f"{dice.randint(1, 20)}k"}),
            ("new-rank/?discipline=go", {"rank": f"{dice.randint(1, 5)}d"}),
        ]
    )
    return world.tap(world.voice_of(player), f"/players/{player.pk}/{page}", **fields)


@step
def approve_level(world, dice):
    return as_organizer(world, dice, f"/levels/{pick(dice, LevelRequest.objects.all()).pk}/approve/")


@step
def cancel_rank_reset(world, dice):
    if not RankReset.objects.exists():
        player = pick(dice, world.members(user=None, guardian=None))
        as_organizer(world, dice, f"/players/{player.pk}/new-rank/?discipline=go", rank="5d").send()
    return as_organizer(world, dice, f"/c/rooks/resets/{pick(dice, RankReset.objects.all()).pk}/cancel/")


@step
def join_ladder(world, dice):
    player = pick(dice, world.members())
    return world.tap(world.voice_of(player), "/c/rooks/ladder/", player=player.pk, rank="9k")


@step
def keep_apart(world, dice):
    first, second = pick_two(dice, world.members())
    return as_organizer(world, dice, "/c/rooks/keep-apart/", first=first.pk, second=second.pk)


@step
def open_night(world, dice):
    return as_organizer(world, dice, "/c/rooks/open-night/", discipline=dice.choice(["chess", "go"]))


@step
def change_night(world, dice):
    fields = {"mode": dice.choice(["rounds", "continuous"]), "board_size": dice.choice([9, 19])}
    return as_organizer(world, dice, f"/nights/{a_night(world, dice).pk}/settings/", **fields)


@step
def check_in(world, dice):
    night = a_night(world, dice)
    for player in (each for each in world.members() if dice.random() < 0.6):
        world.tap(world.voice_of(player), f"/nights/{night.pk}/players/{player.pk}/", state="ready").send()


@step
def change_state(world, dice):
    night = a_night(world, dice)
    player, state = pick(dice, Room(night).present).player, dice.choice(["ready", "rematch", "break", "left"])
    return world.tap(world.voice_of(player), f"/nights/{night.pk}/players/{player.pk}/", state=state)


@step
def pair(world, dice):
    return as_organizer(world, dice, f"/nights/{a_night(world, dice).pk}/pair/")


@step
def rearrange(world, dice):
    night = a_night(world, dice)
    first, second = pick_two(dice, [each.player.pk for each in Room(night).present])
    path = f"/nights/{night.pk}/{dice.choice(['swap', 'pair-by-hand'])}/"
    return as_organizer(world, dice, path, first=first, second=second)


@step
def opponent_not_here(world, dice):
    night = a_night(world, dice)
    game = pick(dice, Room(night).in_play).game
    path = f"/nights/{night.pk}/players/{game.first_id}/opponent-not-here/"
    return world.tap(world.voice_of(game.first), path, game=game.pk)


@step
def close_night(world, dice):
    claims = list(Statement.objects.filter(is_open=True).values_list("pk", flat=True))
    return as_organizer(world, dice, f"/nights/{a_night(world, dice).pk}/close/", claim=claims)


@step
def add_game(world, dice):
    player = pick(dice, [each for each in world.members() if each.has_voice])
    opponent = pick(dice, (each for each in world.members() if each != player))
    path = f"/c/rooks/add/{opponent.pk}/?for={player.pk}&discipline={dice.choice(['chess', 'go'])}"
    day = dice.choice(["", timezone.now().date() - timedelta(days=dice.randint(0, 6))])
    return world.tap(world.voice_of(player), path, result=dice.choice(RESULTS), date=day, key=dice.random())


@step
def report(world, dice):
    game = a_game(world, dice)
    fields = {"result": a_result(dice, game), "reason": a_reason(world, dice), "key": dice.random()}
    return world.tap(world.voice_of(dice.choice(game.players)), f"/games/{game.pk}/report/", **fields)


@step
def confirm(world, dice):
    claim = pick(dice, Statement.objects.filter(is_open=True))
    answering = pick(dice, (each for each in claim.game.players if each != claim.player))
    return world.tap(world.voice_of(answering), f"/games/{claim.game_id}/confirm/", claim=claim.pk)


@step
def withdraw(world, dice):
    claim = pick(dice, Statement.objects.filter(is_open=True, player__isnull=False, by__user__isnull=False))
    return world.tap(claim.by, f"/games/{claim.game_id}/withdraw/")


@step
def revive_game(world, dice):
    game = a_game(world, dice, status="waiting")
    if not game.has_lapsed:
        world.clock.shift(LAPSES_AFTER)
    return as_organizer(world, dice, f"/games/{game.pk}/revive/")


@step
def name_referee(world, dice):
    game, referee = a_game(world, dice, open_since__isnull=False), pick(dice, world.members())
    for player in game.players:
        world.tap(world.voice_of(player), f"/games/{game.pk}/referee/", referee=referee.pk).send()


@step
def slip(world, dice):
    players = a_game(world, dice).players if dice.random() < 0.6 else pick_two(dice, world.members())
    local = timezone.now().astimezone(world.castle.zone)
    pile = {"date": world.castle.day_of(local), "time": f"{local:%H:%M}", "key": dice.random()}
    row = {"0-first": str(players[0]), "0-second": str(players[1]), "0-result": dice.choice(RESULTS)}
    return as_organizer(world, dice, "/c/rooks/slips/", **pile, **row)


@step
def rule(world, dice):
    game = a_game(world, dice, result="")
    fields = {"result": dice.choice([a_result(dice, game), "void"]), "reason": a_reason(world, dice)}
    return as_organizer(world, dice, f"/games/{game.pk}/rule/", **fields)


@step
def correct(world, dice):
    game = pick(dice, world.castle.games.exclude(result="").order_by("pk"))
    actor = dice.choice([*world.organizers(), *map(world.voice_of, game.players)])
    fields = {
        "seen": f"{game.first_id}-{game.second_id}",
        "result": dice.choice([*RESULTS, "void"]),
        "moved_first": dice.choice(["first", "second", ""]),
        "date": game.day - timedelta(days=dice.randint(0, 3)),
        "second": dice.choice([game.second, pick(dice, world.members())]).pk,
        "reason": f"{game.first.name} says so",
    }
    return world.tap(actor, f"/games/{game.pk}/change/", **fields)


@step
def set_speed(world, dice):
    game, changes = a_game(world, dice), Changes(details={"speed": dice.choice(["", *Speed.values])})
    with suppress(PermissionDenied, ValidationError):
        rule_on_game(actor=pick(dice, world.organizers()), game=game, changes=changes, reason="By the clock")


@step
def accept_games(world, dice):
    ruling = pick(dice, Statement.objects.filter(is_open=True, player=None))
    return world.tap(world.voice_of(pick(dice, ruling.awaited)), "/games/accept/", claim=ruling.pk)


@step
def claim(world, dice):
    player = pick(dice, world.members(user=None))
    path = a_link(world, world.voice_of(player), player, "claim")
    return world.tap(dice.choice([None, pick(dice, world.people()), world.people()[-1]]), path)


@step
def become_guardian(world, dice):
    player = pick(dice, world.members(user=None))
    path = a_link(world, dice.choice([world.voice_of(player), *world.organizers()]), player, "guardian")
    return world.tap(dice.choice([None, pick(dice, world.people())]), path, name=world.new_name())


@step
def take_back_ward(world, dice):
    ward = pick(dice, world.members(guardian__isnull=False))
    link = a_link(world, pick(dice, world.organizers()), ward, "guardian")
    world.tap(pick(dice, world.people()), link).send()
    return world.tap(ward.guardian, f"/players/{ward.pk}/take-back/")


@step
def recover(world, dice):
    guest = pick(dice, (each for each in world.people() if not each.user.has_usable_password()))
    return world.tap(None, a_link(world, pick(dice, world.organizers()), guest, "recovery"))


@step
def merge(world, dice):
    kept, duplicate = sorted(pick_two(dice, world.members()), key=lambda each: not each.has_voice)
    games = list(world.castle.games.values_list("pk", flat=True))
    fields = {"first": kept.pk, "second": duplicate.pk, "asked": games, "same": games}
    return as_organizer(world, dice, "/c/rooks/merge/", **fields)


@step
def answer_merge(world, dice):
    actor, proposed = pick(dice, ((p, each) for p in world.people() for each in get_merges_to_answer(p)))
    return world.tap(actor, f"/merges/{proposed.pk}/", **({"agree": ""} if dice.random() < 0.9 else {}))


@step
def undo_merge(world, dice):
    return as_organizer(world, dice, f"/c/rooks/merge/{pick(dice, world.castle.merges.all()).pk}/undo/")


@step
def erase(world, dice):
    player = pick(dice, Player.objects.filter(gone="").order_by("pk"))
    download = world.client_of(world.voice_of(player)).get(f"/players/{player.pk}/data.json")
    assert download.status_code == 200 or not player.has_voice
    return world.tap(world.voice_of(player), f"/players/{player.pk}/erase/", sure="on")


@step
def import_games(world, dice):
    known = Player.objects.filter(pk__in=world.castle.imported_names.values("player"), gone="")
    merged = Player.objects.filter(merged_into__in=world.members()).order_by("pk")
    names = [each.name for each in (*world.members(), *known.order_by("pk"), *merged)] + [world.new_name()]
    lines = ["played_at,first,second,result,game,event"]
    for _ in range(dice.randint(1, 5)):
        day, (first, second) = (
            timezone.now().date() - timedelta(dice.choice([0, 2, 900])),
            pick_two(dice, names),
        )
        game = dice.choice(["chess", "go"])
        lines.append(f"{day},{first},{second},{dice.choice(RESULTS)},{game},{first} Cup")
    for _ in range(dice.choice([1, 1, 2])):
        upload_file(world, dice, "\n".join(lines))


@step
def undo_import(world, dice):
    batch = pick(dice, world.castle.imports.order_by("pk"))
    return as_organizer(world, dice, f"/c/rooks/import/{batch.pk}/undo/")


@step
def suspend(world, dice):
    fields = {"restore": ""} if world.castle.is_suspended else {}
    return world.tap(world.host, "/host/castles/rooks/suspension/", **fields)


@step
def close_castle(world, dice):
    world.tap(pick(dice, world.organizers()), "/c/rooks/close/").send()
    return as_organizer(world, dice, "/c/rooks/close/", reopen="")


@step
def let_time_pass(world, dice):
    world.clock.shift(timedelta(hours=dice.choice([0.05, 0.05, 1, 1, 20, 24 * 15])))
