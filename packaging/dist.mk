VERSION ?= $(shell sed -n 's/^var Version = "\(.*\)"/\1/p' internal/version/version.go)
DIST_TARGETS ?= linux/amd64 linux/arm64 windows/amd64 windows/arm64

.PHONY: dist
dist: ## Build archives, deb and rpm packages and checksums into dist/
	sh packaging/dist.sh $(VERSION) $(DIST_TARGETS)
