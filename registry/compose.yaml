# The registry on PostgreSQL. It listens on this machine only: put a proxy with TLS in front.
services:
  registry:
    build:
      context: ..
      dockerfile: registry/Containerfile
    environment:
      DATABASE_URL: postgres://skillyard@database/skillyard
      PGPASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
    ports:
      - 127.0.0.1:4880:4880
    depends_on:
      database:
        condition: service_healthy
    # The server gives open requests 20 seconds.
    stop_grace_period: 30s
    restart: unless-stopped

  database:
    image: docker.io/library/postgres:15
    environment:
      POSTGRES_USER: skillyard
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username skillyard
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data
    restart: unless-stopped

volumes:
  database:
