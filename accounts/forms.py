from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.models import Classroom, Role, User
from accounts.names import tidy_name
from accounts.rosters import Columns, Roster

TYPED_EXACTLY = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}


def posted_id(request: HttpRequest, name: str) -> int:
    """0, which is no row's id, for anything but a number."""
    value = request.POST.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 18 else 0


class NameField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return tidy_name(super().to_python(value) or "")


class SignInForm(forms.Form):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "username", **TYPED_EXACTLY}),
    )
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 8 characters, and not one that students would guess."),
        strip=False,
        max_length=1000,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class ChangePasswordForm(NewPasswordForm):
    present = forms.CharField(
        label=_("Present password"),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autofocus": True, "autocomplete": "current-password"}),
    )
    again = forms.CharField(
        label=_("New password again"),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    field_order = ["present", "password", "again"]

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        self.fields["password"].label = _("New password")

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError(_("The two passwords differ. Nothing was saved."))
        return again


class NewTeacherForm(NewPasswordForm):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        validators=User._meta.get_field("username").validators,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "username", **TYPED_EXACTLY}),
    )

    field_order = ["username", "password"]

    def clean_username(self) -> str:
        username = User.normalize_username(self.cleaned_data["username"])
        if User.objects.filter(username=username).exists():
            raise forms.ValidationError(_("Someone has that username. Choose another."))
        return username

    def create(self, *, role: Role) -> User:
        return User.objects.create_user(**self.cleaned_data, role=role)


class OwnLoginForm(forms.Form):
    code = forms.CharField(
        label=_("Class code"),
        max_length=40,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off", "spellcheck": "false"}),
    )
    first_name = NameField(label=_("First name"), max_length=150)
    last_name = NameField(label=_("Last name"), max_length=150, required=False)

    def clean_code(self) -> str:
        return "".join(filter(str.isalnum, self.cleaned_data["code"])).upper()


class ClassForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Classroom
        fields = ["name", "uses_pictures", "is_open"]
        field_classes = {"name": NameField}
        error_messages = {"name": {"required": _("Give the class a name.")}}


class StudentForm(forms.ModelForm):  # type: ignore[type-arg]
    first_name = NameField(label=_("First name"), max_length=150)

    class Meta:
        model = User
        fields = ["first_name", "last_name", "school_id", "is_exempt", "has_helper"]
        field_classes = {"last_name": NameField}

    def clean_school_id(self) -> str:
        school_id: str = self.cleaned_data["school_id"]
        if school_id and User.objects.filter(school_id=school_id).exclude(pk=self.instance.pk):
            raise forms.ValidationError(_("Another student has that school ID."))
        return school_id


class ColumnsForm(forms.Form):
    """Which column of a class list holds what."""

    LABELS = {
        "first_name": _("First name"),
        "last_name": _("Last name"),
        "full_name": _("Whole name"),
        "school_id": _("School ID"),
    }

    def __init__(self, roster: Roster, data: QueryDict | None) -> None:
        super().__init__(data, initial=asdict(roster.columns))
        choices: list[tuple[object, object]] = [("", _("No column"))]
        for index, (heading, example) in enumerate(
            zip(roster.headings, roster.examples, strict=True)
        ):
            choices.append((index, f"{heading} ({example})" if example else heading))
        for name, label in self.LABELS.items():
            self.fields[name] = forms.TypedChoiceField(
                label=label, choices=choices, coerce=int, empty_value=None, required=False
            )

    @property
    def chosen(self) -> Columns:
        return Columns(**self.cleaned_data)
