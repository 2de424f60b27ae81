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

x-after-the-key: &after-the-key
  api:
    condition: service_healthy

services:
  redis:
    image: redis:7.2
    command: redis-server --appendonly yes --maxmemory ${REDIS_MAXMEMORY:-2gb} --maxmemory-policy noeviction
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
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      start_period: 1m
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
    depends_on: *after-the-key
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./infra/prometheus:/etc/prometheus:ro
      - secrets:/secrets:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    depends_on: *after-the-key
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/api-key
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/unchart.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./infra/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./infra/grafana/dashboards:/etc/grafana/dashboards:ro
      - secrets:/secrets:ro
      - grafana:/var/lib/grafana

volumes:
  data:
  secrets:
  redis:
  prometheus:
  grafana:
