# 8-bit Llama on one GPU. Add `-f docker-compose.cpu.yml` for a CPU. See docs/operations.md.
name: driftglass

x-driftglass: &driftglass
  restart: unless-stopped
  init: true
  stop_grace_period: 30s
  read_only: true
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{path: .env, required: false}]
  environment: &environment
    DRIFTGLASS_PROFILE: ${DRIFTGLASS_PROFILE:-llama-8b}
    DRIFTGLASS_REDIS_URL: redis://:${REDIS_PASSWORD:-driftglass}@redis:6379
    DRIFTGLASS_JOB_LOCK: /data/jobs.lock  # The three pools take turns with the memory that chat leaves.
  volumes: ["data:/data", "models:/models"]
  networks: [store, default]
  depends_on:
    redis: {condition: service_healthy}

x-worker: &worker
  <<: *driftglass
  build: {context: ., dockerfile: deploy/Dockerfile, target: worker}
  environment:
    <<: *environment
    HF_TOKEN:
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

services:
  redis:
    image: redis:7.4
    restart: unless-stopped
    user: redis
    command:
      - redis-server
      - /etc/redis.conf
      - --requirepass
      - ${REDIS_PASSWORD:-driftglass}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-driftglass}
    volumes: ["redis:/data", "./k8s/base/redis.conf:/etc/redis.conf:ro"]
    networks: [store]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      retries: 60

  gateway:
    <<: *driftglass
    build: {context: ., dockerfile: deploy/Dockerfile, target: gateway}
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:8000}:8000"]

  chat:
    <<: *worker
  extraction:
    <<: *worker
    command: [worker, --pool=extraction]
  validation:
    <<: *worker
    command: [worker, --pool=validation]
  probes:
    <<: *worker
    command: [worker, --pool=probes]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["${PROMETHEUS_ADDRESS:-127.0.0.1:9090}:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-admin}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/driftglass.json
    volumes: ["./deploy/grafana:/etc/grafana/provisioning:ro", "grafana:/var/lib/grafana"]
    ports: ["${GRAFANA_ADDRESS:-127.0.0.1:3000}:3000"]

networks:
  store: {internal: true}

volumes:
  data:
  models:
  redis:
  prometheus:
  grafana:
