# Set POSTGRES_PASSWORD and ARBITER_ADMIN_TOKEN in the environment or in .env. See docs/hosting.md.
services:
  arbiter:
    build: .
    environment:
      DATABASE_URL: postgres://arbiter@postgres/arbiter
      PGPASSWORD: ${POSTGRES_PASSWORD:-arbiter}
      ARBITER_ADMIN_TOKEN: ${ARBITER_ADMIN_TOKEN:-}
      ARBITER_URL: ${ARBITER_URL:-http://localhost:8080}
      ARBITER_SMTP_URL: ${ARBITER_SMTP_URL:-smtp://mailpit:1025}
      ARBITER_MAIL_FROM: ${ARBITER_MAIL_FROM:-}
      ARBITER_IMAP_URL: ${ARBITER_IMAP_URL:-}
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
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-arbiter}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's set-up server answers on the socket before it is ready.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "arbiter"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
