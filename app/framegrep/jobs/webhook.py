"""The signed request that says how a video's job ended."""

import hashlib
import hmac
import json
import time
from base64 import b64encode
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import unquote, urlsplit

from framegrep.errors import Unavailable
from framegrep.reading import reason_for

HEADER = "Framegrep-Signature"
TIMEOUT_SECONDS = 15


def sign(secret: str, body: bytes, moment: int) -> str:
    digest = hmac.new(secret.encode(), b"%d.%b" % (moment, body), hashlib.sha256).hexdigest()
    return f"t={moment},sha256={digest}"


def verify_webhook(secret: str, body: bytes, signature: str, max_age: float = 300) -> bool:
    """For the receiver: whether this body was signed with the secret, and lately."""
    try:
        moment = int(signature.partition(",")[0].removeprefix("t="))
        recent = abs(time.time() - moment) <= max_age
    except (ValueError, OverflowError):
        return False
    return recent and hmac.compare_digest(
        sign(secret, body, moment).encode(), signature.encode(errors="replace")
    )


def send(address: str, secret: str, event: dict[str, Any]) -> None:
    """Any answer but 2xx is a failure. A redirect is not followed."""
    url = urlsplit(address)
    body = json.dumps(event).encode()
    headers = {"Content-Type": "application/json", HEADER: sign(secret, body, int(time.time()))}
    if url.username:
        login = unquote(f"{url.username}:{url.password or ''}")
        headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
    kind = HTTPSConnection if url.scheme == "https" else HTTPConnection
    connection = kind(url.netloc.rpartition("@")[2], timeout=TIMEOUT_SECONDS)
    try:
        connection.request(
            "POST", url._replace(scheme="", netloc="", fragment="").geturl() or "/", body, headers
        )
        status = connection.getresponse().status
    except (OSError, HTTPException) as error:
        raise Unavailable(f"the webhook cannot be reached: {reason_for(error)}") from None
    finally:
        connection.close()
    if not 200 <= status < 300:
        raise Unavailable(f"the webhook answered {status}")
