"""Every route against every role. Ana has a game waiting with Ben; Cat is a member outside it.

200, 201, 204: done.  302: done, and sent on.  IN, 401: asked to sign in.
400: allowed, but refused for what was sent.  403: known, but forbidden.  404: as if it did not exist.
"""

IN = "sign in"
ROLES = "anonymous", "outsider", "member", "player", "organizer", "host"

OPEN = 200, 200, 200, 200, 200, 200
NOWHERE = 404, 404, 404, 404, 404, 404


def signed_in(ok, anonymous=IN):
    return anonymous, ok, ok, ok, ok, ok


def members(ok, anonymous=IN):
    return anonymous, 404, ok, ok, ok, 404


def organizers(ok, anonymous=IN):
    return anonymous, 404, 403, 403, ok, 404


def players(ok, anonymous=IN):
    return anonymous, 404, 403, ok, 403, 404


def only(role, ok, others, anonymous=IN):
    return anonymous, *(ok if each == role else others for each in ROLES[1:])


PAGES = {
    "GET home": OPEN,
    "GET health": OPEN,
    "GET about_rating": OPEN,
    "GET about_privacy": OPEN,
    "GET enter_code": OPEN,
    "GET join": (200, 200, 302, 302, 302, 200),
    "POST join": (200, 302, 302, 302, 302, 302),
    "GET setup": NOWHERE,
    "POST setup": NOWHERE,
    "POST demo_sign_in": NOWHERE,
    "GET host": only("host", 200, 403),
    "POST reset_link": only("host", 200, 403),
    "GET account_signup": signed_in(302, 200),
    "GET account_login": signed_in(302, 200),
    "GET account_logout": signed_in(200, 302),
    "GET account_inactive": OPEN,
    "GET account_reset_password": OPEN,
    "GET account_reset_password_from_key": OPEN,
    "GET account_reset_password_from_key_done": OPEN,
    "GET account_change_password": signed_in(200),
    "GET account_set_password": signed_in(302),
    # These need mail.
    "GET account_request_login_code": NOWHERE,
    "GET account_confirm_login_code": NOWHERE,
    "GET account_reset_password_done": NOWHERE,
    "GET account_confirm_email": NOWHERE,
    "GET account_email": signed_in(404),
    "GET settings": signed_in(200),
    "GET tokens": signed_in(200),
    "POST revoke_token": only("player", 302, 404),
    "GET castles": signed_in(200),
    "GET found": signed_in(200),
    "GET castle": members(200),
    "GET castle_games": members(200),
    "GET manage": organizers(200),
    "GET castle_settings": organizers(200),
    "POST castle_settings": organizers(302),
    "GET audit_log": organizers(200),
    "GET invitations": organizers(200),
    "POST invitations": organizers(302),
    "POST revoke_invitation": organizers(302),
    "GET add_player": organizers(200),
    "POST add_player": organizers(302),
    "GET member": organizers(200),
    "POST member": organizers(403),
    "POST admit": organizers(302),
    "POST promote": organizers(302),
    "POST demote": organizers(302),
    "GET end_membership": (IN, 404, 403, 200, 200, 404),
    "POST end_membership": (IN, 404, 403, 302, 302, 404),
    "GET player": members(200),
    "GET rivals": members(200),
    "GET level": players(200),
    "POST level": players(302),
    "POST approve_level": only("organizer", 302, 404),
    "POST decline_level": only("organizer", 302, 404),
    "GET add": (IN, 200, 200, 200, 200, 302),
    "GET choose_opponent": members(200),
    "GET add_own_game": members(200),
    "GET add_others_game": members(200),
    "GET inbox": signed_in(200),
    "GET accept_games": signed_in(200),
    "GET game": members(200),
    "GET change_game": (IN, 404, 403, 200, 200, 404),
    "GET referee": players(200),
    "POST report": players(302),
    "POST confirm": players(302),
    "POST keep": members(302),
    "POST withdraw": members(302),
    "POST revive": (IN, 404, 403, 302, 302, 404),
    "POST rule": organizers(302),
    "POST uphold": organizers(302),
}

API = {
    "GET schema": OPEN,
    "GET docs": OPEN,
    "POST sign_up": signed_in(400, 400),
    "POST sign_in": signed_in(400, 400),
    "POST send_code": signed_in(400, 400),
    "POST sign_in_with_code": signed_in(400, 400),
    "POST send_reset_link": signed_in(400, 400),
    "POST set_password": signed_in(400, 400),
    "GET me": signed_in(200, 401),
    "PATCH me": signed_in(200, 401),
    "GET tokens": signed_in(200, 401),
    "POST tokens": signed_in(201, 401),
    "DELETE token": only("player", 204, 404, 401),
    "GET memberships": signed_in(200, 401),
    "GET open_games": signed_in(200, 401),
    "GET to_accept": signed_in(200, 401),
    "POST to_accept": signed_in(200, 401),
    "GET to_witness": signed_in(200, 401),
    "GET inbox": signed_in(200, 401),
    "GET applicants": signed_in(200, 401),
    "GET level_requests": signed_in(200, 401),
    "POST approve_level": only("organizer", 204, 404, 401),
    "POST decline_level": only("organizer", 204, 404, 401),
    "GET logins": only("host", 200, 403, 401),
    "POST reset_link": only("host", 201, 403, 401),
    "GET castles": signed_in(200, 401),
    "POST castles": signed_in(201, 401),
    "GET castle": members(200, 401),
    "PATCH castle": organizers(200, 401),
    "GET log": organizers(200, 401),
    "GET members": members(200, 401),
    "POST members": organizers(201, 401),
    "PATCH member": organizers(200, 401),
    "DELETE member": (401, 404, 403, 204, 204, 404),
    "POST admit": organizers(200, 401),
    "GET invitations": organizers(200, 401),
    "POST invitations": organizers(201, 401),
    "DELETE invitation": organizers(204, 401),
    "POST join": signed_in(200, 401),
    "GET games": signed_in(200, 401),
    "POST games": (401, 400, 403, 201, 201, 400),
    "GET game": members(200, 401),
    "GET record": (401, 404, 403, 200, 200, 404),
    "POST report": players(200, 401),
    "POST confirm": players(200, 401),
    "POST withdraw": members(400, 401),
    "POST revive": (401, 404, 403, 200, 200, 404),
    "POST referee": players(200, 401),
    "POST rule": organizers(200, 401),
    "POST uphold": organizers(200, 401),
    "GET player": members(200, 404),
    "GET history": members(200, 404),
    "GET chart": members(200, 404),
    "GET head_to_head": members(200, 401),
    "GET adjustments": members(200, 401),
    "GET level": players(200, 401),
    "PUT level": players(200, 401),
}

TABLE = PAGES | {row.replace(" ", " api:"): statuses for row, statuses in API.items()}
