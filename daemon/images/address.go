package images

import (
	"net/netip"
	"net/url"
	"strings"
)

// isPublic reports whether an address lies on the internet at large, and not on
// this machine, its network or its cloud provider's.
func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	within := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if netip.MustParsePrefix(prefix).Contains(address) {
				return true
			}
		}
		return false
	}
	raw := address.As16()
	switch {
	case !address.IsGlobalUnicast() || address.IsPrivate():
		return false
	case address.Is4():
		// "This network", carrier-grade NAT (tailnets too), protocol assignments, benchmarking, reserved, Azure's host.
		return !within("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "168.63.129.16/32")
	case within("64:ff9b::/96"): // NAT64
		return isPublic(netip.AddrFrom4([4]byte(raw[12:])))
	case within("2002::/16"): // 6to4
		return isPublic(netip.AddrFrom4([4]byte(raw[2:])))
	}
	return within("2000::/3") && !within("2001::/32") // Teredo hides the address it leads to
}

// plainlyPrivate tells from a host's spelling alone. Looking a name up would already carry data out.
func plainlyPrivate(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return !isPublic(address)
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".local")
}

// hostOf is what the user is shown and agrees to: the host, with its port unless that is the usual one.
func hostOf(address *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
}
