# `docker compose up` needs no set-up: the first start generates an API key and prints it.
# To change anything, copy .env.example to .env.
name: traybridge

services:
  traybridge:
    build:
      context: ..
      dockerfile: packaging/Dockerfile
    env_file:
      - path: .env
        required: false
    ports:
      - "${PUBLISH_ON:-127.0.0.1:8787}:8787"
    volumes:
      - data:/data
    healthcheck:
      test: [CMD, traybridge, remote, health]
      interval: 30s
      timeout: 5s
      start_period: 10s
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
