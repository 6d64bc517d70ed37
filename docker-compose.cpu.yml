# docker compose -f docker-compose.yml -f docker-compose.cpu.yml up

x-small: &small
  environment:
    DRIFTGLASS_PROFILE: ${DRIFTGLASS_PROFILE:-smol-360m}

x-cpu: &cpu
  args:
    PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu

services:
  gateway: *small
  chat:
    <<: *small
    build: *cpu
    deploy: !reset null
  extraction:
    <<: *small
    build: *cpu
    deploy: !reset null
  validation:
    <<: *small
    build: *cpu
    deploy: !reset null
  probes:
    <<: *small
    build: *cpu
    deploy: !reset null
