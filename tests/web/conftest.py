from support.web import browser, page, serve, site, stocked  # noqa: F401 (fixtures)
