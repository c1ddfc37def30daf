# Set POSTGRES_PASSWORD, and any of the settings below, in the environment or in .env. See docs/host.md.
services:
  arbiter:
    build: .
    environment:
      DATABASE_URL: postgres://arbiter@postgres/arbiter
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      ARBITER_URL: ${ARBITER_URL:-http://localhost:8080}
      ARBITER_SMTP_URL: ${ARBITER_SMTP_URL:-smtp://mailpit:1025}
      ARBITER_ADMIN_TOKEN: ${ARBITER_ADMIN_TOKEN:-}
      ARBITER_LOG: ${ARBITER_LOG:-}
      ARBITER_DATABASE_CONNECTIONS: ${ARBITER_DATABASE_CONNECTIONS:-}
      ARBITER_REQUEST_MIB: ${ARBITER_REQUEST_MIB:-}
      ARBITER_REQUEST_SECONDS: ${ARBITER_REQUEST_SECONDS:-}
      ARBITER_RECORD_MIB: ${ARBITER_RECORD_MIB:-}
      ARBITER_RATE_PER_MINUTE: ${ARBITER_RATE_PER_MINUTE:-}
      ARBITER_PROXIES: ${ARBITER_PROXIES:-}
      ARBITER_JSON_LOGS: ${ARBITER_JSON_LOGS:-}
      ARBITER_MAIL_FROM: ${ARBITER_MAIL_FROM:-}
      ARBITER_IMAP_URL: ${ARBITER_IMAP_URL:-}
      ARBITER_IMAP_SECONDS: ${ARBITER_IMAP_SECONDS:-}
      ARBITER_OPEN_SIGN_UP: ${ARBITER_OPEN_SIGN_UP:-}
      ARBITER_TRIALS: ${ARBITER_TRIALS:-}
      ARBITER_PRIVATE_WEBHOOKS: ${ARBITER_PRIVATE_WEBHOOKS:-}
    volumes:
      - backups:/backups
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      postgres:
        condition: service_healthy
    stop_grace_period: 20s
    restart: unless-stopped

  # Catches the mail until ARBITER_SMTP_URL names a real server. Read it at http://localhost:8025.
  mailpit:
    image: axllent/mailpit
    ports:
      - 127.0.0.1:8025:8025
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: arbiter
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's set-up server answers on the socket before it is ready.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "arbiter"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  backups:
  postgres:
