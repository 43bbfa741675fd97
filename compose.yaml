# Two servers behind a proxy, and PostgreSQL for their conversations and bookings. See docs/deployment.md.
x-server: &server
  build: .
  command:
    - serve
    - --host=0.0.0.0
    - --database=/tables
    - --embed=${SITE:-http://localhost}
    - --contact=name,phone
    - --keep-days=90
  environment:
    UNICONV_TOKEN: ${UNICONV_TOKEN:?put a secret in .env}
    UNICONV_STORE: postgresql://uniconv@postgres/uniconv
    UNICONV_LEDGER: postgresql://uniconv@postgres/uniconv
    PGPASSWORD: ${POSTGRES_PASSWORD:?put a secret in .env}
    FORWARDED_ALLOW_IPS: "*" # Only the proxy can reach a server, so its word for a visitor's address holds.
    TZ: ${TZ:-UTC}
  volumes:
    - ${TABLES:-./examples/bistro}:/tables:ro
  depends_on:
    postgres: {condition: service_healthy}
  restart: unless-stopped
  stop_grace_period: 40s

services:
  one: *server
  two: *server

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: uniconv
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a secret in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=uniconv]
      interval: 2s
      retries: 30
    restart: unless-stopped

  proxy:
    image: caddy:2
    environment:
      ADDRESS: ${ADDRESS:-http://localhost}
    ports: ["80:80", "443:443"]
    volumes:
      - ./examples/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  postgres:
  certificates:
