"""One machine by default. DATABASE_URL and REDIS_URL make it many. See docs/settings.md."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from adjudication.broker import SWEEP_SECONDS
from judgeaudit.home import generated_key, home_folder, private_file
from judgeaudit.logs import OURS
from judgeaudit.settings.api import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from judgeaudit.settings.sign_on import sign_on_settings

django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE = Path(__file__).resolve().parents[1]
HOME = home_folder()

SECRET_KEY = env.str("SECRET_KEY", "") or generated_key("secret.key", size=48)
ENCRYPTION_KEYS_GIVEN = env.str("JUDGEAUDIT_ENCRYPTION_KEYS", "")
ENCRYPTION_KEYS = (ENCRYPTION_KEYS_GIVEN or generated_key("encryption.key")).split(",")

PUBLIC_URL = env.str("JUDGEAUDIT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_REDIRECT_EXEMPT = ["^health/"]
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("JUDGEAUDIT_PROXIES", int(PUBLIC_URL.startswith("https:")))

ALLOW_PRIVATE_JUDGES = env.bool("JUDGEAUDIT_ALLOW_PRIVATE_JUDGES", False)
ALLOW_LOOPBACK_JUDGES = False  # `serve` and `demo` turn it on when there is no public address
RETRY_DELAY = env.float("JUDGEAUDIT_RETRY_DELAY", 0.5)

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db()}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": private_file("judgeaudit.sqlite3"),
        }
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # With SQLite's own defaults, writers that meet fail at once instead of taking turns.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA cache_size=-16000",
        "transaction_mode": "IMMEDIATE",
        "timeout": 300,  # outlasts the import of a million calls
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # Wrong passwords are counted here, so that the count holds across processes and restarts.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "judgeaudit_cache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
    "process": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
}

REDIS_URL = env.str("REDIS_URL", "")
EMBEDDED_WORKER = not REDIS_URL
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}
    if REDIS_URL
    else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker outwaits any outage
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 4
# A message is only ever with a worker that has a thread free for it.
CELERY_TASK_ACKS_LATE = bool(REDIS_URL)
CELERY_WORKER_PREFETCH_MULTIPLIER = 1 if REDIS_URL else 0
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file: the database knows what is due
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    task: {"task": task, "schedule": SWEEP_SECONDS, "options": {"expires": 2 * SWEEP_SECONDS}}
    for task in ["adjudication.tasks.sweep", "reports.tasks.keep_schedules"]
}

INSTALLED_APPS = [
    "judgeaudit",
    "adjudication",
    "reports",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "judgeaudit.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "judgeaudit.middleware.log_request",
    "judgeaudit.middleware.limit_size",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "judgeaudit.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside this package, and a checkout beside it.
        "DIRS": [
            PACKAGE / "templates"
            if (PACKAGE / "templates").is_dir()
            else PACKAGE.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "adjudication.views.scoping.actor_context",
                "judgeaudit.accounts.ways_in",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "adjudication.templatetags.texts",
            ],
        },
    }
]
FORM_RENDERER = "adjudication.views.forms.Renderer"
CSRF_FAILURE_VIEW = "adjudication.views.people.accounts.csrf_failure"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "judgeaudit.formats"

AUTH_USER_MODEL = "adjudication.User"
AUTHENTICATION_BACKENDS = ["judgeaudit.sessions.Backend"]
SESSION_ENGINE = "judgeaudit.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "judgeaudit.accounts.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[judgeaudit] "
MFA_ADAPTER = "judgeaudit.accounts.TwoFactorAdapter"
MFA_TOTP_ISSUER = "judgeaudit"
MFA_TOTP_TOLERANCE = 1
MFA_ALLOW_UNVERIFIED_EMAIL = True

_sign_on = sign_on_settings(env)
SIGN_ON_NAME: str = _sign_on["SIGN_ON_NAME"]
PASSWORD_LOGIN: bool = _sign_on["PASSWORD_LOGIN"]
SOCIALACCOUNT_PROVIDERS = _sign_on.get("SOCIALACCOUNT_PROVIDERS", {})
SOCIALACCOUNT_ADAPTER = "judgeaudit.accounts.SingleSignOnAdapter"
SOCIALACCOUNT_EMAIL_AUTHENTICATION = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_LOGIN_ON_GET = True  # the content security policy lets no form lead off the site

EMAIL_URL = env.str("EMAIL_URL", "")
vars().update(env.email_url_config(EMAIL_URL or "dummymail://"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("JUDGEAUDIT_FROM_EMAIL", "judgeaudit@localhost")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "judgeaudit.logs.JsonFormatter"}, "plain": {}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": env.str("JUDGEAUDIT_LOG_FORMAT", "json"),
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": env.str("JUDGEAUDIT_LOG_LEVEL", "WARNING").upper()} for name in OURS},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
