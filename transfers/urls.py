from django.urls import path

from transfers.views import imports, merges

urlpatterns = [
    path("c/<slug:slug>/import/", imports.imports, name="imports"),
    path("c/<slug:slug>/uploads/<id:upload_id>/", imports.upload, name="upload"),
    path("c/<slug:slug>/import/<id:import_id>/undo/", imports.undo, name="undo_import"),
    path("c/<slug:slug>/games.<slug:kind>", imports.export, name="export"),
    path("c/<slug:slug>/merge/", merges.merges, name="merges"),
    path("c/<slug:slug>/merge/<id:merge_id>/undo/", merges.undo, name="undo_merge"),
    path("merges/<id:merge_id>/", merges.answer, name="answer_merge"),
]
