"""One settings file for every way to run. docs/hosting.md lists the variables that it reads."""

import os
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from rookery import environment

# A demo has a folder of its own and uses none of the real installation's services.
DEMO = bool(os.environ.get(environment.DEMO_VARIABLE))
DATA_DIR = environment.find_data_dir()
DATABASE_URL = "" if DEMO else environment.read_url("DATABASE_URL", "postgres", "postgresql")
REDIS_URL = "" if DEMO else environment.read_url("REDIS_URL", "redis", "rediss")
EMAIL_URL = "" if DEMO else environment.read_url("EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl", "filemail")
PUBLIC_URL = environment.read_url("ROOKERY_URL", "https", "http").rstrip("/")

# Tests point these at stand-ins.
ONLINE_SITES = {
    "lichess": environment.read_url("ROOKERY_LICHESS_URL", "https", "http") or "https://lichess.org",
    "chesscom": environment.read_url("ROOKERY_CHESSCOM_URL", "https", "http") or "https://api.chess.com",
    "ogs": environment.read_url("ROOKERY_OGS_URL", "https", "http") or "https://online-go.com",
}

# The only hosts, with their subdomains, that Web Push is sent to: Chrome's, Firefox's, Safari's and Edge's.
PUSH_SERVICES = [
    "fcm.googleapis.com",
    "jmt17.google.com",
    "push.services.mozilla.com",
    "push.apple.com",
    "notify.windows.com",
    *environment.read_hosts("ROOKERY_PUSH_SERVICES"),
]

DEBUG = os.environ.get("ROOKERY_DEBUG") == "1"
SECRET_KEY = environment.load_secret_key(DATA_DIR)

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("ROOKERY_ALLOWED_HOSTS", "").replace(",", " ").split()
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    # Under the year that browsers' preload lists ask for, so nobody can put a host on one for good.
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Which entry of X-Forwarded-For, from its end, is the visitor. Rookery speaks no TLS, so https means a proxy.
ALLAUTH_TRUSTED_PROXY_COUNT = environment.read_number(
    "ROOKERY_PROXIES", int(PUBLIC_URL.startswith("https:")), range(10)
)

INSTALLED_APPS = [
    "rookery.operations",
    "people",
    "push",
    "publishing",
    "seasons",
    "schedule",
    "comparisons",
    "transfers",
    "tournaments",
    "nights",
    "games",
    "ratings",
    "castles",
    "accounts",
    "core",
    "allauth",
    "allauth.account",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "core.static_files.compress_static_files",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "rookery.middleware.never_cache_pages",
    "rookery.middleware.content_security_policy",
    "rookery.language_middleware.use_browser_language",
    "rookery.request_limits.RequestLimitMiddleware",
    "core.live_pages.answer_quiet_polls",
    "core.repeated_posts.answer_repeats",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "rookery.language_middleware.use_chosen_language",
    "rookery.middleware.answer_scripts",
    "rookery.rate_limits.RateLimitMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "core.form_guard.AskAboutStaleForms",
]
ROOT_URLCONF = "rookery.urls"
WSGI_APPLICATION = "rookery.wsgi.application"

DATABASES = {"default": environment.configure_database(DATABASE_URL, DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {"default": environment.configure_cache(REDIS_URL)}

# British, for its dates. A browser that asks for any other English gets it too.
LANGUAGE_CODE = "en-gb"
# Each is named in itself, so that its readers can find it on a page that they cannot read.
LANGUAGES = [("de", "Deutsch"), ("en-gb", "English"), ("es", "Español"), ("fr", "Français"), ("ja", "日本語")]
LANGUAGE_COOKIE_NAME = "rookery_demo_language" if DEMO else "rookery_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
FORMAT_MODULE_PATH = "core.locale_formats"
TIME_ZONE = "UTC"

# A wheel carries templates/, static/ and locale/ inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
LOCALE_PATHS = [_ASSETS / "locale"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.templatetags.tz",
                "core.templatetags.form_guard",
                "core.templatetags.wording",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "rookery.pages.navigation.add_navigation",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
STORAGES = {"staticfiles": {"BACKEND": "core.static_files.VersionedStaticFiles"}}
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 30 * 24 * 3600
# In bytes: the largest file that can be imported, and room for the rest of its form.
LARGEST_REQUEST = 51_000_000
# A paste can be as large as a file. rookery/request_limits.py holds the other routes to less.
DATA_UPLOAD_MAX_MEMORY_SIZE = LARGEST_REQUEST
# Closing a large night posts a field for each report that is accepted.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SESSION_ENGINE = "accounts.sessions"
# From the last use. Clubs meet weekly or monthly, and nobody should have to type a password at the board.
SESSION_COOKIE_AGE = 365 * 24 * 3600
# Cookies ignore the port, so a demo must not sign anyone out of the real site beside it.
SESSION_COOKIE_NAME = "rookery_demo" if DEMO else "rookery"

globals().update(environment.configure_mail(EMAIL_URL))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.choose_sender(PUBLIC_URL)

# chess.com asks a program to name someone to contact, and may block one that does not.
USER_AGENT = f"Rookery/{version('rookery')} (contact: {environment.choose_contact(PUBLIC_URL)})"

ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "accounts.forms.SignupNameForm"
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"] if EMAIL_URL else ["username*", "password1*"]
ACCOUNT_LOGIN_METHODS = {"username", "email"} if EMAIL_URL else {"username"}
ACCOUNT_LOGIN_BY_CODE_ENABLED = bool(EMAIL_URL)
ACCOUNT_EMAIL_VERIFICATION = "optional" if EMAIL_URL else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Rookery] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_PRESERVE_USERNAME_CASING = False
ACCOUNT_SESSION_REMEMBER = True
# A whole pub shares one address.
ACCOUNT_RATE_LIMITS = {
    "signup": "100/m/ip",
    "login": "200/m/ip",
    "login_failed": "60/m/ip,5/5m/key",
    "request_login_code": "100/m/ip,3/m/key",
    "reset_password": "100/m/ip,5/m/key",
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rookery.api.authentication.BearerTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["rookery.rate_limits.ApiThrottle"],
    "DEFAULT_PARSER_CLASSES": ["rookery.api.parsers.LimitedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rookery.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "rookery.api.schema.Schema",
    "EXCEPTION_HANDLER": "rookery.api.errors.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Rookery",
    "DESCRIPTION": "Results and ratings for clubs that meet in person.",
    "VERSION": version("rookery"),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "ENUM_NAME_OVERRIDES": {
        "GameStatusEnum": "games.models.Status",
        "MembershipStatusEnum": "castles.models.Membership.Status",
        "DisciplineEnum": "castles.models.Discipline",
        "LookupStatusEnum": "ratings.models.Lookup.Status",
        "StatementKindEnum": "games.models.Statement.Kind",
        "NoticeKindEnum": "castles.notice_kinds.NoticeKind",
        "PushTopicEnum": "rookery.api.push.PUSH_TOPICS",
        "MailTopicEnum": "rookery.api.push.MAIL_TOPICS",
        "LinkKindEnum": "castles.models.AccessLink.Kind",
        "HintKindEnum": "nights.farming.HintKind",
        "AwardKindEnum": "seasons.awards.AwardKind",
        "StateEnum": "nights.models.State",
        "ChosenStateEnum": "nights.attendance.CHOSEN_STATES",
        "RankedDisciplineEnum": "rookery.api.handicaps.RANKED_CHOICES",
        "ClaimEnum": "games.terms.Result",
        "ResultEnum": "games.terms.PLAYED_RESULTS",
        "SystemEnum": "tournaments.systems.SYSTEMS",
        "RoundStateEnum": "tournaments.models.Round.State",
        "BoardOutcomeEnum": "rookery.api.tournaments.fields.OUTCOMES",
        "PairOutcomeEnum": "rookery.api.tournaments.fields.OUTCOMES_OF_A_PAIR",
        "ByeEnum": "rookery.api.tournaments.fields.BYES",
        "AbsenceEnum": "rookery.api.tournaments.fields.ABSENCES",
        "CardResultEnum": "rookery.api.tournaments.fields.CARD_RESULTS",
        "ColourEnum": "rookery.api.tournaments.fields.COLOURS",
        "FloatEnum": "rookery.api.tournaments.fields.FLOATS",
    },
}

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_TASK_ALWAYS_EAGER = not REDIS_URL
CELERY_TASK_IGNORE_RESULT = True
# A message is only a wake-up, so a request gives up on a dead broker quickly.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 2}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# rookery/celery.py looks after connections instead.
CELERY_DB_REUSE_MAX = 10_000
# The file's age is beat's health check.
CELERY_BEAT_SYNC_EVERY = 20
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_DIR / "celerybeat-schedule")
# Seconds between wake-ups. Long work has a queue of its own, so that it never holds up a confirmation.
QUICK_TASKS = {
    "ratings.tasks.apply_changes": 5,
    "ratings.tasks.run_lookups": 2,
    "nights.tasks.advance_open_nights": 5,
    "tournaments.tasks.pair_queued_rounds": 5,
}
PUSH_TASKS = {"push.tasks.send_pushes": 1}
# Without Redis each group has a process, so that an import never waits for a study or a rebuild.
LONG_TASK_GROUPS = [
    {
        "transfers.tasks.run_imports": 1,
        "transfers.tasks.run_exports": 1,
        "ratings.tasks.apply_all_changes": 10,
    },
    {
        "comparisons.tasks.run_studies": 1,
        "games.tasks.run_queued_rebuilds": 2,
        "games.tasks.send_reminders_and_notices": 60,
        "tournaments.tasks.send_round_reminders": 300,
        "games.tasks.verify_ratings_nightly": 600,
        "accounts.tasks.forget_old_requests": 3600,
        "castles.tasks.send_claim_mails": 15,
        "castles.tasks.forget_old_admissions": 3600,
    },
]
LONG_TASKS = {task: seconds for group in LONG_TASK_GROUPS for task, seconds in group.items()}
# Without Redis pushes have a process too. In the web process, a round's 200 would hold up its boards.
TASKS_BY_PROCESS = [*LONG_TASK_GROUPS, PUSH_TASKS]
CELERY_TASK_ROUTES = {task: {"queue": "long"} for task in LONG_TASKS}
# A worker that names no queue serves both.
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {name: {"routing_key": name} for name in ("celery", "long")}
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
PERIODIC_TASKS = QUICK_TASKS | PUSH_TASKS | LONG_TASKS
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 10)}}
    for task, seconds in PERIODIC_TASKS.items()
}
# In UTC.
VERIFY_AT_HOUR = environment.read_number("ROOKERY_VERIFY_HOUR", 3, range(24))

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"no_write_failures": {"()": "core.write_failures.WriteFailureFilter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "WARNING"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Django logs each 4xx with its path, and a path can hold a secret link.
        "django.request": {"level": "ERROR", "filters": ["no_write_failures"]},
        # The error page says what to set. Scanners would fill the log with tracebacks.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
