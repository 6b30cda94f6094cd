"""API endpoints for signing up, signing in and resetting a password.

They use the same forms and rate limits as the pages. Signing up or in returns a new API token.
"""

from typing import Any, TypeVar

from allauth.account import forms as allauth
from allauth.core import ratelimit
from django.conf import settings
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import Form
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import Throttled
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import device_codes, login_codes
from accounts.access import get_user
from accounts.models import User
from accounts.rate_limits import get_client_address
from accounts.tokens import issue_token
from rookery.api.base import Endpoint
from rookery.api.errors import Refusal
from rookery.api.serializers import InputSerializer, OutputSerializer, make_name_field, make_password_field
from rookery.api.tokens import NewTokenSerializer

F = TypeVar("F", bound=Form)


class SignUpSerializer(InputSerializer):
    name = make_name_field()
    username = serializers.CharField()
    password = make_password_field()
    email = serializers.EmailField(default="", help_text="Kept only where mail is set up.")


class SignInSerializer(InputSerializer):
    username = serializers.CharField(max_length=254, help_text="Or the e-mail address, where mail is set up.")
    password = make_password_field()


class EmailSerializer(InputSerializer):
    email = serializers.EmailField()


class CodeSerializer(EmailSerializer):
    code = serializers.CharField(max_length=40)


class DeviceCodeSerializer(InputSerializer):
    code = serializers.CharField(max_length=40)


class NewDeviceCodeSerializer(OutputSerializer):
    code = serializers.CharField(help_text="It works once.")
    expires_at = serializers.DateTimeField()


class NewPasswordSerializer(InputSerializer):
    key = serializers.CharField(max_length=200, help_text="The last part of the reset link.")
    password = make_password_field()


# The base for endpoints that need no login. They ignore any token or session that is sent.
class AnonymousEndpoint(Endpoint):
    authentication_classes: Any = ()
    permission_classes = (AllowAny,)
    keeps_answers = False

    def enforce_rate_limit(self, action: str, **key: Any) -> None:
        """Count this request against allauth's limit for `action`. Raise Throttled if it is over."""
        if not ratelimit.consume(self.request._request, action=action, **key):
            raise Throttled(wait=60)

    def reply_with_new_token(self, user: User) -> Response:
        token, secret = issue_token(user=user, name=_("Signed in through the API"))
        return self.reply(NewTokenSerializer, {**vars(token), "token": secret}, 201)


def _require_valid(form: F) -> F:
    """Return the allauth form if it is valid. Otherwise raise its errors, under the API's field names."""
    if not form.is_valid():
        names = {"password1": "password", "__all__": "key", "uidb36": "key"}
        raise serializers.ValidationError(
            {names.get(name, name): [str(each) for each in errors] for name, errors in form.errors.items()}
        )
    return form


def _require_mail() -> None:
    if not settings.EMAIL_URL:
        raise Refusal(400, "no_mail", _("This site sends no mail. Ask its host for a password-reset link."))


class SignUp(AnonymousEndpoint):
    @extend_schema(request=SignUpSerializer, responses={201: NewTokenSerializer}, summary="Make an account")
    def post(self, request: Request) -> Response:
        self.enforce_rate_limit("signup")
        data = self.read_input(SignUpSerializer)
        return self.reply_with_new_token(
            _require_valid(allauth.SignupForm({**data, "password1": data["password"]})).save(request._request)
        )


class SignIn(AnonymousEndpoint):
    @extend_schema(
        request=SignInSerializer, responses={201: NewTokenSerializer}, summary="Trade a password for a token"
    )
    def post(self, request: Request) -> Response:
        self.enforce_rate_limit("login")
        data = self.read_input(SignInSerializer)
        form = allauth.LoginForm(
            {"login": data["username"], "password": data["password"]}, request=request._request
        )
        if form.has_error(NON_FIELD_ERRORS, "too_many_login_attempts"):
            raise Throttled(wait=300)
        if not form.is_valid() or not form.user.is_active:
            causes = " ".join(error for errors in form.errors.values() for error in errors)
            raise Refusal(400, "not_signed_in", causes or _("This account is closed."))
        return self.reply_with_new_token(form.user)


class SendCode(AnonymousEndpoint):
    @extend_schema(request=EmailSerializer, responses={204: None}, summary="E-mail a sign-in code")
    def post(self, request: Request) -> Response:
        _require_mail()
        email = self.read_input(EmailSerializer)["email"].lower()
        self.enforce_rate_limit("request_login_code", key=email)
        login_codes.send_login_code(email)
        return Response(status=204)


class SignInWithCode(AnonymousEndpoint):
    @extend_schema(
        request=CodeSerializer, responses={201: NewTokenSerializer}, summary="Trade a code for a token"
    )
    def post(self, request: Request) -> Response:
        self.enforce_rate_limit("login")
        data = self.read_input(CodeSerializer)
        if user := login_codes.redeem_login_code(data["email"].lower(), data["code"]):
            return self.reply_with_new_token(user)
        raise Refusal(400, "not_signed_in", _("That code is wrong, used or too old."))


class DeviceCode(Endpoint):
    keeps_answers = False

    @extend_schema(
        request=None,
        responses={201: NewDeviceCodeSerializer},
        summary="Make a code that signs a guest in on another device",
    )
    def post(self, request: Request) -> Response:
        return self.reply(
            NewDeviceCodeSerializer, device_codes.issue_device_code(user=get_user(request)), 201
        )


class SignInWithDeviceCode(AnonymousEndpoint):
    @extend_schema(
        request=DeviceCodeSerializer,
        responses={201: NewTokenSerializer},
        summary="Trade a device code for a token",
    )
    def post(self, request: Request) -> Response:
        typed = self.read_input(DeviceCodeSerializer)["code"]
        return self.reply_with_new_token(
            device_codes.redeem_device_code(typed, address=get_client_address(request))
        )


class SendResetLink(AnonymousEndpoint):
    @extend_schema(request=EmailSerializer, responses={204: None}, summary="E-mail a password-reset link")
    def post(self, request: Request) -> Response:
        _require_mail()
        data = self.read_input(EmailSerializer)
        self.enforce_rate_limit("reset_password", key=data["email"].lower())
        _require_valid(allauth.ResetPasswordForm(data)).save(request._request)
        return Response(status=204)


class SetPassword(AnonymousEndpoint):
    @extend_schema(
        request=NewPasswordSerializer,
        responses={204: None},
        summary="Use a password-reset link, which revokes every token",
    )
    def post(self, request: Request) -> Response:
        self.enforce_rate_limit("reset_password_from_key")
        data = self.read_input(NewPasswordSerializer)
        user_part, _dash, key = data["key"].partition("-")
        user = _require_valid(allauth.UserTokenForm({"uidb36": user_part, "key": key})).reset_user
        twice = dict.fromkeys(["password1", "password2"], data["password"])
        _require_valid(allauth.ResetPasswordKeyForm(twice, user=user)).save()
        return Response(status=204)
