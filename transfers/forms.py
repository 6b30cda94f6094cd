from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from castles.models import Discipline
from games.terms import PLAYED_RESULTS
from transfers.models import Upload

_ROLES = {
    "": gettext_lazy("Ignore"),
    "played_at": gettext_lazy("Date"),
    "white": gettext_lazy("White"),
    "black": gettext_lazy("Black"),
    "first": gettext_lazy("Moved first"),
    "second": gettext_lazy("Moved second"),
    "one": gettext_lazy("One player"),
    "other": gettext_lazy("The other player"),
    "winner": gettext_lazy("Winner"),
    "loser": gettext_lazy("Loser"),
    "result": gettext_lazy("Result"),
    "event": gettext_lazy("Event"),
    "friendly": gettext_lazy("Friendly?"),
    "colours_known": gettext_lazy("Colours known?"),
    "game": gettext_lazy("Which game"),
    "handicap": gettext_lazy("Handicap"),
    "komi": gettext_lazy("Komi"),
    "board_size": gettext_lazy("Board size"),
}


class FileForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("A file"), required=False, allow_empty_file=True)
    cells = forms.CharField(
        label=gettext_lazy("Or paste cells"), required=False, strip=False, widget=forms.Textarea({"rows": 3})
    )


class AnswersForm(forms.Form):
    """Every question that the last reading raised, filled in with what has been said so far."""

    discipline = forms.ChoiceField(
        label=gettext_lazy("Game, where the file does not say"), choices=Discipline.choices
    )
    day = forms.DateField(
        label=gettext_lazy("Date, for games that have none"),
        required=False,
        widget=forms.DateInput({"type": "date"}),
    )
    date_order = forms.ChoiceField(
        label=gettext_lazy("03/04 is"),
        required=False,
        choices=[
            ("", gettext_lazy("Not said")),
            ("dmy", gettext_lazy("3 April")),
            ("mdy", gettext_lazy("4 March")),
        ],
    )

    def __init__(self, data: Any, upload: Upload) -> None:
        said, preview = upload.answers, upload.preview
        initial = {"discipline": upload.castle.main_discipline, **said}
        initial["day"] = said.get("day") and date.fromisoformat(said["day"])
        super().__init__(data, initial=initial)
        self.said = said
        self.pressing = {*preview.get("to_ask", []), "lookalikes"}
        self.odd_results = [*said.get("results", {}), *preview.get("odd_results", [])]
        for index, written in enumerate(self.odd_results):
            label = _("The result %(written)r means") % {"written": written}
            self._ask(
                f"result_{index}",
                label,
                [("", _("Reject these rows")), *PLAYED_RESULTS],
                said.get("results", {}).get(written),
            )
        if preview.get("lookalikes") or said.get("lookalikes") == "add":
            choices = [("skip", _("The same games: skip them")), ("add", _("Other games: add them"))]
            self._ask("lookalikes", _("Rows that look like games reported live"), choices, "skip")
        sample: tuple[list[list[str]], dict[str, int]] = preview.get("sample") or ([], {})
        self.columns, self.guessed = sample
        by_index = {index: role for role, index in self.guessed.items()}
        for index, cells in enumerate(self.columns):
            self._ask(
                f"column_{index}",
                cells[0] or _("Column %d") % (index + 1),
                list(_ROLES.items()),
                by_index.get(index),
            )
            self.fields[f"column_{index}"].help_text = ", ".join(filter(None, cells[1:]))
        self.names = {
            key: (name, choices) for key, name, choices in [*said.get("asked", []), *preview.get("names", [])]
        }
        for key, (name, choices) in self.names.items():
            same = [(str(value), _("The same as %s") % label) for value, label in choices]
            self._ask(f"name_{key}", name, [("", _("Someone new")), *same], said.get("names", {}).get(key))

    def _ask(self, name: str, label: str, choices: list[Any], initial: object) -> None:
        # As text, since has_changed() compares it with what the browser sends.
        text = str(initial or "")
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False, initial=text)

    def group(self, prefix: str) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(prefix)]

    def column_fields(self) -> list[forms.BoundField]:
        return self.group("column_")

    def name_fields(self) -> list[forms.BoundField]:
        return self.group("name_")

    def pressing_fields(self) -> list[forms.BoundField]:
        """Those on which it depends whether rows are taken."""
        return [field for field in self if field.name in self.pressing] + self.group("result_")

    def other_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields if name not in self.pressing]

    def answers(self) -> dict[str, Any]:
        data = self.cleaned_data
        columns = {
            data[f"column_{index}"]: index for index in range(len(self.columns)) if data[f"column_{index}"]
        }
        results = {written: data[f"result_{index}"] for index, written in enumerate(self.odd_results)}
        names = {
            key: value
            for key, (_name, choices) in self.names.items()
            for value, _label in choices
            if str(value) == data[f"name_{key}"]
        }
        return {
            "discipline": data["discipline"],
            "day": data["day"] and data["day"].isoformat(),
            "date_order": data["date_order"],
            "lookalikes": data.get("lookalikes") or "skip",
            # Only a layout that differs from the guess is forced on the file's other sheets too.
            "columns": self.said.get("columns", {}) if columns == self.guessed else columns,
            "results": {written: result for written, result in results.items() if result},
            "names": names,
            # A name that has been answered is no longer new, yet its question must stay on the page.
            "asked": [[key, *self.names[key]] for key in names],
        }
