"""Fills in a page's form as a browser would, with its hidden fields and whatever is preselected."""

from html.parser import HTMLParser
from urllib.parse import urljoin


class Form:
    def __init__(self, client, page, action):
        self.client, self.page, self.action = client, page, action
        self.fields, self.buttons = {}, []

    def send(self, button=None, *, follow=False, **typed):
        """Post the form with the `typed` fields, pressing the first button whose text contains `button`.

        A field typed as None is left out. The same form can be sent more than once.
        """
        pressed = next(each for each in self.buttons if button in each["text"]) if button else {}
        named = {pressed["name"]: pressed.get("value") or ""} if "name" in pressed else {}
        fields = {**self.fields, **named, **typed}
        return self.client.post(
            urljoin(self.page, pressed.get("formaction") or self.action),
            {name: value for name, value in fields.items() if value is not None},
            follow=follow,
            HTTP_REFERER=f"http://testserver{self.page}",
        )


class _FormParser(HTMLParser):
    def __init__(self, client, page):
        super().__init__()
        self.client, self.page, self.forms = client, page, []
        self.form = self.button = self.select = None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form" and attrs.get("method") == "post":
            self.form = Form(self.client, self.page, attrs.get("action", ""))
            self.forms.append(self.form)
        elif self.form and tag == "button":
            self.button = {**attrs, "text": ""}
            self.form.buttons.append(self.button)
        elif self.form and tag == "select":
            self.select = attrs["name"]
        elif self.form and tag == "option" and ("selected" in attrs or self.select not in self.form.fields):
            self.form.fields[self.select] = [attrs["value"]]
        elif self.form and tag == "input" and "name" in attrs:
            is_checkable = attrs.get("type") in ("radio", "checkbox")
            if "checked" in attrs or not is_checkable:
                self.form.fields.setdefault(attrs["name"], []).append(attrs.get("value", "on" * is_checkable))

    def handle_data(self, data):
        if self.button:
            self.button["text"] += data

    def handle_endtag(self, tag):
        self.button = None if tag == "button" else self.button
        self.form = None if tag == "form" else self.form


def form_in(response, button):
    """Return the response's first form that has a button whose text contains `button`."""
    query = response.request.get("QUERY_STRING")
    parser = _FormParser(response.client, response.request["PATH_INFO"] + (f"?{query}" if query else ""))
    parser.feed(response.text)
    return next(form for form in parser.forms if any(button in each["text"] for each in form.buttons))


def form_at(client, path, button):
    """Open `path`, and return its form that has this button."""
    return form_in(client.get(path, follow=True), button)
