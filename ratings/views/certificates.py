"""Pages for dan certificates: progress towards one, the certificate itself, and an organizer's answer."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import get_actor
from castles.access import get_membership, has_approver
from core.forms import show_errors_as_messages
from ratings import certificates


def progress(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    """Show a member's progress towards a certificate. A POST asks for the one that they have earned."""
    actor = get_actor(request)
    membership = get_membership(actor, slug, player_id)
    castle, player = membership.castle, membership.player
    try:
        dan_progress = certificates.get_certificate_progress(actor, castle, player)
    except ValidationError:
        raise Http404 from None
    if request.method == "POST":
        with show_errors_as_messages(request):
            certificates.ask_for_certificate(actor=actor, castle=castle, player=player)
            if not has_approver(player, [castle.pk]):
                messages.warning(request, _("Nobody awards their own, so this waits for a second organizer."))
            else:
                messages.success(request, _("Sent to your organizers to award."))
        return redirect(request.path)
    held = castle.certificates.filter(player=player)
    context = {"castle": castle, "player": player, "progress": dan_progress, "held": held}
    context["discipline"] = certificates.get_certificate_discipline(castle)
    context["may_ask"] = dan_progress.earned and all(each.dan != dan_progress.earned for each in held)
    return render(request, "ratings/certificate_progress.html", context)


def certificate(request: HttpRequest, certificate_id: int) -> HttpResponse:
    awarded = certificates.get_known_certificates(get_actor(request)).filter(awarded_at__isnull=False)
    return render(
        request, "ratings/certificate.html", {"certificate": get_object_or_404(awarded, pk=certificate_id)}
    )


@require_POST
def answer(request: HttpRequest, certificate_id: int, approve: bool) -> HttpResponse:
    with show_errors_as_messages(request):
        certificates.answer_certificate(
            actor=get_actor(request), certificate_id=certificate_id, approve=approve
        )
        if approve:
            return redirect("certificate", certificate_id)
        messages.success(request, _("There is no such certificate now."))
    return redirect("inbox")
