pytest_plugins = [
    "support.library",
    "support.opensearch",
    "support.services",
]
