"""The web page and the HTTP API. Pages only show; every change goes through the API."""
