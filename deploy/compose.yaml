# A coordinator and workers on one machine. The coordinator is published on loopback only.
#
#   export LEITAI_TOKEN=$(openssl rand -hex 32) WORKER_TOKEN=$(openssl rand -hex 32)
#   docker compose -f deploy/compose.yaml up --build --detach --scale worker=4
#   leitai match patterns runs --coordinator 127.0.0.1:7464
name: leitai

x-leitai: &leitai
  image: leitai
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *leitai
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [coordinator, "--listen=0.0.0.0:7464", "--http=0.0.0.0:7465", --insecure, --token-dir=/run/secrets]
    secrets: [admin.token, worker.token]
    volumes: ["data:/data"]
    ports: ["127.0.0.1:7464:7464", "127.0.0.1:7465:7465"]
    healthcheck:
      test: [CMD, leitai, workers]
      interval: 10s

  worker:
    <<: *leitai
    pull_policy: never
    command: [worker, "--coordinator=coordinator:7464", --insecure, --token-file=/run/secrets/worker.token]
    environment:
      # Whoever holds the admin token can then run any code in these containers.
      LEITAI_ALLOW_PROGRAMS: ${ALLOW_PROGRAMS:-false}
    secrets: [worker.token]
    # A worker takes a slot for each of these.
    cpus: ${WORKER_CPUS:-1}
    stop_grace_period: 30s
    depends_on: [coordinator]

secrets:
  admin.token:
    environment: LEITAI_TOKEN
  worker.token:
    environment: WORKER_TOKEN

volumes:
  data:
