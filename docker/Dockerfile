# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        tesseract-ocr tesseract-ocr-chi-sim tesseract-ocr-chi-tra tesseract-ocr-kor tesseract-ocr-rus tesseract-ocr-ara \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md LICENSE /src/
COPY app /src/app
COPY indexer /src/indexer
COPY search /src/search
RUN pip install --no-cache-dir "/src[all]" \
    && useradd --create-home --uid 1000 framegrep \
    && install -d -o framegrep -g framegrep /library

USER framegrep
ENV FRAMEGREP_LIBRARY=/library
VOLUME /library
EXPOSE 8000

HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["framegrep"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
