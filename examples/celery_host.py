"""A video site that runs framegrep on its own Celery app and keeps the text in its own documents.

export BROKER=redis://localhost SEARCH=http://localhost:9200
celery --app celery_host worker &
python celery_host.py add 42 /films/news.mp4
python celery_host.py find ferry
"""

import os
import sys

import urllib3
from celery import Celery

import framegrep

SEARCH, INDEX = os.environ["SEARCH"], os.environ.get("SEARCH_INDEX", "site-videos")
FIELD = framegrep.HostField("screen_text")

app = Celery("site", broker=os.environ["BROKER"])
# In place of the URL you may give your own `elasticsearch.Elasticsearch` client.
index_video = framegrep.register_tasks(app, documents=framegrep.HostDocuments(SEARCH, INDEX, FIELD.name))


def call(method: str, path: str, body: dict) -> dict:
    return urllib3.request(method, f"{SEARCH}/{INDEX}{path}", json=body, timeout=60).json()


def add(video_id: str, path: str) -> None:
    call("PUT", "", {"mappings": {"properties": FIELD.mapping()}})  # does nothing once the index exists
    call("PUT", f"/_doc/{video_id}", {"title": path, "published": True})
    index_video.delay(path, video_id, {"channel": "news"})


def find(words: str) -> None:
    query = {"bool": {"must": FIELD.query(words), "filter": {"term": {"published": True}}}}
    for hit in call("POST", "/_search", {"query": query})["hits"]["hits"]:
        cue = hit["inner_hits"][FIELD.name]["hits"]["hits"][0]["_source"]
        print(hit["_id"], cue["start"], cue["text"])


if __name__ == "__main__":
    {"add": add, "find": find}[sys.argv[1]](*sys.argv[2:])
