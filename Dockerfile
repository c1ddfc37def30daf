FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home arbiter \
    && install --directory --owner arbiter --mode 700 /backups
COPY --from=build /src/target/release/arbiter /usr/local/bin/arbiter
USER arbiter
VOLUME /backups
WORKDIR /backups
ENV ARBITER_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK CMD ["curl", "-fsS", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["arbiter"]
CMD ["serve"]
