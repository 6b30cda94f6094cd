from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    """A page that is no model's own. It serves as `render_form_page`'s `back`."""

    text: str
    path: str

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return self.path
