# traybridge as a server for remote agents. Build from the repository's root:
#   docker build -f packaging/Dockerfile -t traybridge .
FROM --platform=$BUILDPLATFORM golang:1.27-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w" -o /out/bin/ ./cmd/traybridge ./cmd/mcp-shim \
 && mkdir /out/data

# This stage runs no command, so other architectures build without emulation.
FROM alpine:3.22
COPY --from=build /out/bin/ /usr/local/bin/
COPY --from=build --chown=65532:65532 /out/data /data
ENV TRAYBRIDGE_HOME=/data/traybridge
ENV TRAYBRIDGE_REMOTE_LISTEN=0.0.0.0:8787
USER 65532:65532
VOLUME /data
EXPOSE 8787
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s CMD ["traybridge", "remote", "health"]
CMD ["traybridge", "--headless"]
