"""Add a video's on-screen text to a document in your own Elasticsearch index, then search with it.

python examples/host_documents.py URL INDEX DOCUMENT_ID VIDEO QUERY
"""

import sys

from elasticsearch import Elasticsearch

import framegrep

url, index, document_id, video, words = sys.argv[1:]
client = Elasticsearch(url)
field = framegrep.HostField("screen_text")

client.indices.put_mapping(index=index, properties=field.mapping())  # once

if not field.write(client, index, document_id, framegrep.extract(video).lines):
    sys.exit(f"{index} has no document {document_id}")
client.indices.refresh(index=index)  # only so that the search below sees it at once

query = {"bool": {"should": [{"match": {"title": words}}, field.query(words)]}}
for hit in client.search(index=index, query=query, source_excludes=[field.name])["hits"]["hits"]:
    for cue in hit["inner_hits"][field.name]["hits"]["hits"]:
        print(hit["_id"], cue["_source"]["start"], cue["_source"]["text"])
