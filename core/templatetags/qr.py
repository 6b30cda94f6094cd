import segno
from django import template

register = template.Library()


@register.filter
def qr_code(url: str) -> str:
    """The source for an <img>. It is black on white in any theme, which is what cameras read best."""
    return segno.make_qr(url).svg_data_uri(light="#fff")
