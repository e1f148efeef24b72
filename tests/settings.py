"""The product's settings in a scratch home. TEST_DATABASE_URL chooses another database."""

import atexit
import os
import shutil
import tempfile

os.environ["JUDGEAUDIT_HOME"] = tempfile.mkdtemp(prefix="judgeaudit-tests-")
atexit.register(shutil.rmtree, os.environ["JUDGEAUDIT_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "JUDGEAUDIT_URL", "EMAIL_URL", "OIDC_ISSUER"):
    os.environ[name] = os.environ.get(f"TEST_{name}", "")
os.environ["JUDGEAUDIT_LOG_FORMAT"] = "plain"
os.environ["JUDGEAUDIT_RETRY_DELAY"] = "0.001"
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running

from judgeaudit.settings import *

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that the worker's threads see it as they would in use.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
ALLOW_LOOPBACK_JUDGES = True
EMBEDDED_WORKER = True  # with Redis too, so that tests can reach into it
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each new test client would list every static file
