# The web page, workers and their servers on one machine. See docs/cluster.md for the variables.
name: framegrep

x-settings: &settings
  FRAMEGREP_BROKER: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD}@redis
  FRAMEGREP_DATABASE: postgresql://framegrep:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@postgres/framegrep
  FRAMEGREP_ELASTICSEARCH: http://elastic:${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD}@elasticsearch:9200

x-framegrep: &framegrep
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - library:/library
    - ${VIDEOS:?set VIDEOS to the folder that holds your videos}:/videos:ro
  depends_on:
    redis: {condition: service_healthy}
    postgres: {condition: service_healthy}
    elasticsearch: {condition: service_healthy}

services:
  web:
    <<: *framegrep
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *settings
      FRAMEGREP_TOKEN: ${FRAMEGREP_TOKEN:?set FRAMEGREP_TOKEN}
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *framegrep
    command: [worker]
    environment: *settings
    stop_grace_period: 2m
    healthcheck:
      test: [CMD, framegrep, worker, --ping]
      interval: 60s
      timeout: 30s
      start_period: 60s

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: [redis:/data]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 10s

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: framegrep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, framegrep]
      interval: 10s

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.0
    restart: unless-stopped
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
    volumes: [elasticsearch:/usr/share/elasticsearch/data]
    healthcheck:
      test:
        - CMD-SHELL
        - curl -fsu "elastic:$$ELASTIC_PASSWORD" "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"
      interval: 10s
      timeout: 35s
      start_period: 120s

volumes:
  library:
  redis:
  postgres:
  elasticsearch:
