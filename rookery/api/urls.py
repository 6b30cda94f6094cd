from typing import Any

from django.urls import URLPattern, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.views import APIView

from rookery.api import castles, doors, games, me, nights, organizing, players, signing_in

app_name = "api"


def route(pattern: str, view: type[APIView], name: str, **arguments: Any) -> URLPattern:
    return path(pattern, view.as_view(), arguments, name)


urlpatterns = [
    route("schema/", SpectacularAPIView, "schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    route("auth/sign-up/", signing_in.SignUp, "sign_up"),
    route("auth/sign-in/", signing_in.SignIn, "sign_in"),
    route("auth/code/", signing_in.SendCode, "send_code"),
    route("auth/code/sign-in/", signing_in.SignInWithCode, "sign_in_with_code"),
    route("auth/reset/", signing_in.SendResetLink, "send_reset_link"),
    route("auth/reset/password/", signing_in.SetPassword, "set_password"),
    route("me/", me.Me, "me"),
    route("me/tokens/", me.Tokens, "tokens"),
    route("me/tokens/<id:token_id>/", me.Token, "token"),
    route("me/memberships/", castles.MyMemberships, "memberships"),
    route("me/open-games/", games.OpenGames, "open_games"),
    route("me/to-accept/", games.ToAccept, "to_accept"),
    route("me/to-witness/", games.ToWitness, "to_witness"),
    route("inbox/games/", games.Inbox, "inbox"),
    route("inbox/applicants/", castles.Applicants, "applicants"),
    route("inbox/levels/", players.LevelRequests, "level_requests"),
    route("inbox/levels/<id:request_id>/approve/", players.AnswerLevelRequest, "approve_level", approve=True),
    route(
        "inbox/levels/<id:request_id>/decline/", players.AnswerLevelRequest, "decline_level", approve=False
    ),
    route("host/logins/", me.Logins, "logins"),
    route("host/logins/<id:player_id>/reset-link/", me.ResetLink, "reset_link"),
    route("castles/", castles.Castles, "castles"),
    route("castles/<slug:slug>/", castles.OneCastle, "castle"),
    route("castles/<slug:slug>/log/", castles.Log, "log"),
    route("castles/<slug:slug>/members/", castles.Members, "members"),
    route("castles/<slug:slug>/members/<id:player_id>/", castles.Member, "member"),
    route("castles/<slug:slug>/members/<id:player_id>/admit/", castles.Admit, "admit"),
    route("castles/<slug:slug>/invitations/", castles.Invitations, "invitations"),
    route("castles/<slug:slug>/invitations/<slug:code>/", castles.OneInvitation, "invitation"),
    route("invitations/<slug:code>/join/", castles.Join, "join"),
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
    route("players/<id:player_id>/", players.OnePlayer, "player"),
    route("players/<id:player_id>/history/", players.History, "history"),
    route("players/<id:player_id>/chart/", players.Chart, "chart"),
    route("players/<id:player_id>/head-to-head/", players.HeadToHead, "head_to_head"),
    route("players/<id:player_id>/adjustments/", players.Adjustments, "adjustments"),
    route("players/<id:player_id>/level/", players.StartingLevel, "level"),
    route("players/<id:player_id>/lookup/", players.StartLookup, "lookup"),
    route("players/<id:player_id>/links/", doors.Links, "links"),
    route("links/<slug:secret>/", doors.Link, "link"),
    route("invitations/<slug:code>/guest/", doors.Guest, "guest"),
    route("me/password/", doors.Password, "password"),
    route("me/recovery/", doors.Recovery, "recovery"),
    route("me/wards/", me.Wards, "wards"),
    route("me/wards/<id:ward_id>/", me.Ward, "ward"),
    route("me/notices/", me.Notices, "notices"),
    route("castles/<slug:slug>/nights/", nights.Nights, "nights"),
    route("castles/<slug:slug>/keep-apart/", organizing.KeptApart, "kept_apart"),
    route("castles/<slug:slug>/keep-apart/<id:pair_id>/", organizing.OneKeptApart, "one_kept_apart"),
    route("castles/<slug:slug>/tv/", organizing.TvLink, "tv_link"),
    route("castles/<slug:slug>/attendance/", organizing.Turnouts, "turnouts"),
    route("castles/<slug:slug>/hints/", organizing.Hints, "hints"),
    route("nights/<id:night_id>/", nights.OneNight, "night"),
    route("nights/<id:night_id>/players/<id:player_id>/", nights.Presence, "presence"),
    route("nights/<id:night_id>/players/<id:player_id>/opponent-not-here/", nights.NotHere, "not_here"),
    route("nights/<id:night_id>/players/<id:player_id>/recap/", nights.PlayersRecap, "recap"),
    route("nights/<id:night_id>/pair/", nights.Pair, "pair"),
    route("nights/<id:night_id>/pair-by-hand/", nights.PairByHand, "pair_by_hand"),
    route("nights/<id:night_id>/swap/", nights.Swap, "swap"),
    route("nights/<id:night_id>/unfinished/", nights.Unfinished, "unfinished"),
    route("nights/<id:night_id>/close/", nights.Close, "close"),
    route("tv/<slug:code>/", nights.Tv, "tv"),
]
