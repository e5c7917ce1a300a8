# The Windows build under Wine 10, which Debian 13 has. Both targets need root.
WINE_ROOT ?= /opt/trixie
# Empty leaves the choice to debootstrap.
DEBIAN_MIRROR ?=
WINE_PACKAGES = ./dialogs ./daemon/runner ./internal/desktop ./internal/files ./internal/rpc

.PHONY: wine wine-root

wine-root: $(WINE_ROOT)/usr/bin/wine-stable ## Install Debian 13 with Wine in WINE_ROOT

$(WINE_ROOT)/usr/bin/wine-stable:
	debootstrap --variant=minbase trixie $(WINE_ROOT) $(DEBIAN_MIRROR)
	DEBIAN_FRONTEND=noninteractive chroot $(WINE_ROOT) \
		apt-get install -y --no-install-recommends wine wine64 fonts-liberation fonts-wqy-microhei

wine: wine-root ## Test the Windows build under Wine; screenshots go to bin/wine
	CGO_ENABLED=0 GOOS=windows go build -o bin/wine/ ./cmd/...
	GOOS=windows go vet $(WINE_PACKAGES)
	go vet -tags wine ./e2e/wine
	sh packaging/windows/with-wine.sh $(WINE_ROOT) sh -ec '\
		GOOS=windows go test -count=1 -p 1 -exec wine -run Windows $(WINE_PACKAGES); \
		go test -count=1 -tags wine ./e2e/wine'
