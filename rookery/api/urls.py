"""The routes under /api/v1/."""

from typing import Any

from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.views import APIView

from rookery.api import (
    access_links,
    castles,
    certificates,
    events,
    farming,
    games,
    guests,
    handicaps,
    host,
    invitations,
    keep_apart,
    ladder,
    levels,
    me,
    members,
    nights,
    notices,
    players,
    rank_resets,
    sign_in,
    tokens,
    turnouts,
)

app_name = "api"


def route(pattern: str, view: type[APIView], name: str, **arguments: Any) -> URLPattern:
    return path(pattern, view.as_view(), arguments, name)


urlpatterns: list[URLPattern | URLResolver] = [
    route("schema/", SpectacularAPIView, "schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    # Accounts
    route("auth/sign-up/", sign_in.SignUp, "sign_up"),
    route("auth/sign-in/", sign_in.SignIn, "sign_in"),
    route("auth/code/", sign_in.SendCode, "send_code"),
    route("auth/code/sign-in/", sign_in.SignInWithCode, "sign_in_with_code"),
    route("auth/device-code/sign-in/", sign_in.SignInWithDeviceCode, "sign_in_with_device_code"),
    route("auth/reset/", sign_in.SendResetLink, "send_reset_link"),
    route("auth/reset/password/", sign_in.SetPassword, "set_password"),
    route("me/device-code/", sign_in.DeviceCode, "device_code"),
    route("invitations/<slug:code>/guest/", guests.Guest, "guest"),
    route("me/password/", guests.Password, "password"),
    route("me/", me.Me, "me"),
    route("me/wards/", me.Wards, "wards"),
    route("me/wards/<id:ward_id>/", me.Ward, "ward"),
    route("me/tokens/", tokens.Tokens, "tokens"),
    route("me/tokens/<id:token_id>/", tokens.Token, "token"),
    route("me/notices/", notices.Notices, "notices"),
    route("players/<id:player_id>/links/", access_links.Links, "links"),
    route("players/<id:player_id>/take-back/", access_links.TakeBackWard, "take_back_ward"),
    route("links/<slug:secret>/", access_links.Link, "link"),
    route("me/recovery/", access_links.Recovery, "recovery"),
    route("host/logins/", host.Logins, "logins"),
    route("host/logins/<id:player_id>/reset-link/", host.ResetLink, "reset_link"),
    # Castles
    route("castles/", castles.Castles, "castles"),
    route("castles/<slug:slug>/", castles.OneCastle, "castle"),
    route("castles/<slug:slug>/log/", castles.Log, "log"),
    route("me/memberships/", members.MyMemberships, "memberships"),
    route("inbox/applicants/", members.Applicants, "applicants"),
    route("castles/<slug:slug>/members/", members.Members, "members"),
    route("castles/<slug:slug>/members/<id:player_id>/", members.Member, "member"),
    route("castles/<slug:slug>/members/<id:player_id>/admit/", members.Admit, "admit"),
    route("castles/<slug:slug>/invitations/", invitations.Invitations, "invitations"),
    route("castles/<slug:slug>/invitations/<slug:code>/", invitations.OneInvitation, "invitation"),
    route("invitations/<slug:code>/join/", invitations.Join, "join"),
    # Games
    route("me/open-games/", games.OpenGames, "open_games"),
    route("me/to-accept/", games.ToAccept, "to_accept"),
    route("me/to-witness/", games.ToWitness, "to_witness"),
    route("inbox/games/", games.Inbox, "inbox"),
    route("games/", games.Games, "games"),
    route("games/<id:game_id>/", games.OneGame, "game"),
    route("games/<id:game_id>/record/", games.Record, "record"),
    route("games/<id:game_id>/report/", games.Report, "report"),
    route("games/<id:game_id>/confirm/", games.Confirm, "confirm"),
    route("games/<id:game_id>/withdraw/", games.Withdraw, "withdraw"),
    route("games/<id:game_id>/revive/", games.Revive, "revive"),
    route("games/<id:game_id>/referee/", games.Referee, "referee"),
    route("games/<id:game_id>/rule/", games.Rule, "rule"),
    route("games/<id:game_id>/uphold/", games.Uphold, "uphold"),
    # Ratings and levels
    route("players/<id:player_id>/", players.OnePlayer, "player"),
    route("players/<id:player_id>/history/", players.History, "history"),
    route("players/<id:player_id>/chart/", players.Chart, "chart"),
    route("players/<id:player_id>/head-to-head/", players.HeadToHead, "head_to_head"),
    route("players/<id:player_id>/adjustments/", players.Adjustments, "adjustments"),
    route("inbox/levels/", levels.LevelRequests, "level_requests"),
    route("inbox/levels/<id:request_id>/approve/", levels.AnswerLevelRequest, "approve_level", approve=True),
    route("inbox/levels/<id:request_id>/decline/", levels.AnswerLevelRequest, "decline_level", approve=False),
    route("players/<id:player_id>/level/", levels.StartingLevel, "level"),
    route("players/<id:player_id>/lookup/", levels.StartLookup, "lookup"),
    route("players/<id:player_id>/new-rank/", levels.NewRank, "new_rank"),
    # Club nights
    route("castles/<slug:slug>/nights/", nights.Nights, "nights"),
    route("castles/<slug:slug>/tv/", nights.TvLink, "tv_link"),
    route("nights/<id:night_id>/", nights.OneNight, "night"),
    route("nights/<id:night_id>/own/", nights.OwnPlaces, "own_places"),
    route("nights/<id:night_id>/players/<id:player_id>/", nights.Presence, "presence"),
    route("nights/<id:night_id>/players/<id:player_id>/opponent-not-here/", nights.NotHere, "not_here"),
    route("nights/<id:night_id>/players/<id:player_id>/recap/", nights.PlayersRecap, "recap"),
    route("nights/<id:night_id>/pair/", nights.Pair, "pair"),
    route("nights/<id:night_id>/pair-by-hand/", nights.PairByHand, "pair_by_hand"),
    route("nights/<id:night_id>/swap/", nights.Swap, "swap"),
    route("nights/<id:night_id>/unfinished/", nights.Unfinished, "unfinished"),
    route("nights/<id:night_id>/close/", nights.Close, "close"),
    route("tv/<slug:code>/", nights.Tv, "tv"),
    route("castles/<slug:slug>/events/", events.Events, "events"),
    route("castles/<slug:slug>/keep-apart/", keep_apart.KeptApart, "kept_apart"),
    route("castles/<slug:slug>/keep-apart/<id:pair_id>/", keep_apart.OneKeptApart, "one_kept_apart"),
    route("castles/<slug:slug>/attendance/", turnouts.Turnouts, "turnouts"),
    route("castles/<slug:slug>/hints/", farming.Hints, "hints"),
    # Tournaments
    path("", include("rookery.api.tournaments.urls")),
    # Go and shogi
    route("handicap/", handicaps.Calculator, "calculator"),
    route("castles/<slug:slug>/suggestion/", handicaps.Suggestion, "suggestion"),
    route("castles/<slug:slug>/resets/", rank_resets.Resets, "resets"),
    route("castles/<slug:slug>/resets/<id:reset_id>/", rank_resets.OneReset, "reset"),
    route("castles/<slug:slug>/ladder/", ladder.Ladder, "ladder"),
    route("castles/<slug:slug>/ladder/<id:player_id>/", ladder.OneRung, "rung"),
    route("castles/<slug:slug>/members/<id:player_id>/dan/", certificates.Dan, "dan"),
    route("certificates/", certificates.Certificates, "certificates"),
    route("inbox/certificates/", certificates.CertificatesToAnswer, "certificates_to_answer"),
    route(
        "inbox/certificates/<id:certificate_id>/approve/",
        certificates.AnswerCertificate,
        "approve_certificate",
        approve=True,
    ),
    route(
        "inbox/certificates/<id:certificate_id>/decline/",
        certificates.AnswerCertificate,
        "decline_certificate",
        approve=False,
    ),
]
