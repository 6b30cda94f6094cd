from django.urls import include, path

from castles import views
from castles.models import Membership

member_patterns = [
    path("", views.member, name="member"),
    path("admit/", views.admit, name="admit"),
    path("promote/", views.set_role, {"role": Membership.Role.ORGANIZER}, name="promote"),
    path("demote/", views.set_role, {"role": Membership.Role.MEMBER}, name="demote"),
    path("junior/", views.set_junior, name="set_junior"),
    path("remove/", views.end_membership, name="end_membership"),
]

urlpatterns = [
    path("castles/", views.castle_list, name="castles"),
    path("c/<slug:slug>/manage/", views.manage, name="manage"),
    path("c/<slug:slug>/settings/", views.castle_settings, name="castle_settings"),
    path("c/<slug:slug>/log/", views.audit_log, name="audit_log"),
    path("c/<slug:slug>/invitations/", views.invitations, name="invitations"),
    path(
        "c/<slug:slug>/invitations/<slug:code>/revoke/",
        views.revoke_invitation_link,
        name="revoke_invitation",
    ),
    path("c/<slug:slug>/poster/", views.poster, name="poster"),
    path("c/<slug:slug>/members/<id:player_id>/", include(member_patterns)),
]
