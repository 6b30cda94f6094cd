from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    """A text and a path that a template can link to like a model, as with `render_form_page`'s `back`."""

    text: str
    path: str

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return self.path
