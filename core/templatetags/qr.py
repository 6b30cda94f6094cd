import segno
from django import template

register = template.Library()


@register.filter
def qr_code(url: str) -> str:
    """Return a QR code as a data URI. It is black on white in any theme, which cameras read best."""
    return segno.make_qr(url).svg_data_uri(light="#fff")
