pytest_plugins = [
    "support.opensearch",
]
