from django.urls import path

from transfers.views import exports, gathering, imports

urlpatterns = [
    path("c/<slug:slug>/import/", imports.imports, name="imports"),
    path("c/<slug:slug>/uploads/<id:upload_id>/", imports.upload, name="upload"),
    path("c/<slug:slug>/import/<id:import_id>/undo/", imports.undo, name="undo_import"),
    path("c/<slug:slug>/gather/", gathering.gather, name="gather"),
    path("c/<slug:slug>/games.<slug:kind>", exports.export, name="export"),
]
