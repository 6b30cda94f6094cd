import secrets

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from core.form_guard import KEY_FIELD, SHOWN_FIELD

register = template.Library()


@register.simple_tag(takes_context=True)
def form_guard(context: template.Context, shown: str = "") -> SafeString:
    """Return the CSRF field and the guard's fields. Use it in place of `{% csrf_token %}`.

    `shown` is what `require_fresh` or `stamp_facts` returned.
    """
    fields = {
        "csrfmiddlewaretoken": context.get("csrf_token", ""),
        KEY_FIELD: secrets.token_hex(16),
        SHOWN_FIELD: shown,
    }
    return format_html_join(
        "",
        '<input type="hidden" name="{}" value="{}">',
        ((name, value) for name, value in fields.items() if value),
    )
