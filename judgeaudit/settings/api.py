import environ

_PER_MINUTE = environ.Env().int("JUDGEAUDIT_API_RATE", 1200)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "adjudication.api.authentication.BearerAuthentication",
        "adjudication.api.authentication.BrowserAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "adjudication.api.paging.ById",
    "DEFAULT_THROTTLE_CLASSES": ["adjudication.api.throttling.PerPerson"],
    "DEFAULT_THROTTLE_RATES": {"user": f"{_PER_MINUTE}/min", "feed": "30/min"},
    "DEFAULT_SCHEMA_CLASS": "adjudication.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "adjudication.api.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "judgeaudit",
    "VERSION": "1",
    "DESCRIPTION": (
        "Send `Authorization: Bearer TOKEN`, with a token from [your tokens page](/tokens/). "
        "A token acts as its maker, under the same roles and the same blinding as the pages. "
        f"Each person may make {_PER_MINUTE:,} requests a minute."
    ),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": [],
    "GET_LIB_DOC_EXCLUDES": "adjudication.api.base.undocumented",
}
