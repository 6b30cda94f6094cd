from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from accounts.web import actor_of, is_poll, live_page, posted, refusals_as_messages, refusals_on
from castles.access import castle_for_organizer
from games.files.reading import LARGEST_FILE
from ratings.models import PendingChange
from transfers import exporting, undoing, uploads
from transfers.forms import AnswersForm, FileForm
from transfers.models import Upload


def imports(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    form = FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            data = file.read(LARGEST_FILE + 1) if file else form.cleaned_data["cells"].encode()
            return redirect(uploads.start_upload(actor=actor, castle=castle, data=data))
    batches = list(castle.imports.select_related("by", "undo").order_by("-pk")[:30])
    to_rate = PendingChange.objects.filter(bulk=True).count()
    drafts = list(castle.uploads.defer("data", "preview").order_by("pk"))
    context = {"castle": castle, "form": form, "batches": batches, "to_rate": to_rate, "drafts": drafts}
    news = [(each.pk, hasattr(each, "undo")) for each in batches], to_rate, [each.pk for each in drafts]
    return live_page(request, "transfers/imports.html", context, news)


def upload(request: HttpRequest, slug: str, upload_id: int) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    draft = castle.uploads.defer("data").filter(pk=upload_id).first()
    if draft and "discard" in request.POST:
        draft.delete()
    if draft is None and not is_poll(request) and (contents := uploads.what_it_brought(castle, upload_id)):
        messages.success(request, _("Imported: %s.") % contents)
    if draft is None or "discard" in request.POST:
        return redirect("imports", slug)
    form = AnswersForm(posted(request), draft)
    if form.is_valid():
        # Nothing is imported under answers whose preview has not been seen.
        if "import" in request.POST and not form.has_changed() and draft.preview.get("added"):
            uploads.commit(actor=actor, upload=draft)
        else:
            uploads.answer(actor=actor, upload=draft, answers=form.answers())
        return redirect(draft)
    done = uploads.rows_done(draft) if draft.stage == Upload.Stage.TO_IMPORT else 0
    context = {"castle": castle, "upload": draft, "preview": draft.preview, "form": form, "done": done}
    return live_page(request, "transfers/upload.html", context, (draft.stage, done))


def undo(request: HttpRequest, slug: str, import_id: int) -> HttpResponse:
    actor = actor_of(request)
    batch = get_object_or_404(castle_for_organizer(actor, slug).imports, pk=import_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            undoing.ask_to_undo(actor=actor, batch=batch)
            messages.success(request, _("The import is being taken out."))
        return redirect("imports", slug)
    context = {"castle": batch.castle, "batch": batch, "in_the_way": undoing.merges_in_the_way(batch)}
    return render(request, "transfers/undo.html", context)


def export(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    castle = castle_for_organizer(actor_of(request), slug)
    if kind not in exporting.FORMATS:
        raise Http404
    write, content_type = exporting.FORMATS[kind]
    disposition = content_disposition_header(True, f"{castle.slug}.{kind}")
    return HttpResponse(
        write(castle), content_type=content_type, headers={"Content-Disposition": disposition}
    )
