# Put UNCHART_MODEL, OPENAI_API_KEY and any other option in .env. With no model, charts are only measured.
x-unchart: &unchart
  build:
    context: .
    dockerfile: infra/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 2m
  depends_on:
    redis:
      condition: service_healthy
  env_file:
    - path: .env
      required: false
  environment:
    REDIS_URL: redis://redis:6379
    UNCHART_HOST: 0.0.0.0
  volumes:
    - data:/data
    - secrets:/secrets

services:
  redis:
    image: redis:7.2
    command: redis-server --appendonly yes --maxmemory-policy noeviction
    restart: unless-stopped
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      retries: 30
    volumes:
      - redis:/data

  api:
    <<: *unchart
    command: api --port 8080
    ports:
      - 127.0.0.1:8080:8080

  intake:
    <<: *unchart
    command: worker intake --metrics-port 9464

  sampler:
    <<: *unchart
    command: worker sampler --metrics-port 9464

  aggregator:
    <<: *unchart
    command: worker aggregator --metrics-port 9464

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    depends_on: [api]
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./infra/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - secrets:/secrets:ro
      - prometheus:/prometheus

volumes:
  data:
  secrets:
  redis:
  prometheus:
