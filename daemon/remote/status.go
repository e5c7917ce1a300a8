package remote

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// strongKeyChars is where guessing a random key over the network stops being worth a try.
const strongKeyChars = 16

// Status is how the listener stands.
type Status struct {
	// Address is where it listens, and empty when it does not.
	Address string
	// LocalURL reaches it from this machine. URL is what agents and phones are given.
	LocalURL, URL string
	// Problem is why it does not listen although the settings say so.
	Problem error
	// Advice names what keeps a phone from the page, or leaves the listener exposed.
	Advice []error
}

// Status describes the listener and the links to it.
func (s *Server) Status() Status {
	current, problem := s.state()
	if current == nil {
		if problem != nil {
			return Status{Problem: problem}
		}
		return Status{Advice: []error{i18n.NewError("remote.advice.off")}}
	}
	return describe(current, s.parts.Settings.Get().Remote.PublicURL, privateAddress)
}

// Link returns a question's answer page, or "" while nothing listens.
func (s *Server) Link(asked *question.Question) string {
	base := s.Status().URL
	if base == "" {
		return ""
	}
	return base + pagePath + asked.Key + "/" + url.PathEscape(asked.ID)
}

// TestLink returns a page that shows a phone that it can reach the listener, or "".
func (s *Server) TestLink() string {
	if base := s.Status().URL; base != "" {
		return base + healthPath
	}
	return ""
}

func describe(l *listener, publicURL string, guess func() string) Status {
	at := func(host string) string {
		scheme := "http"
		if l.encrypted() {
			scheme = "https"
		}
		return (&url.URL{Scheme: scheme, Host: net.JoinHostPort(host, strconv.Itoa(l.bound.Port))}).String()
	}
	host, _, _ := net.SplitHostPort(l.address)
	status := Status{Address: net.JoinHostPort(host, strconv.Itoa(l.bound.Port))}
	advise := func(key string) { status.Advice = append(status.Advice, i18n.NewError(key, "url", status.URL)) }

	everywhere := l.bound.IP.IsUnspecified()
	if everywhere {
		host = "127.0.0.1"
	}
	status.LocalURL, status.URL = at(host), at(host)
	if publicURL != "" {
		status.URL = strings.TrimRight(publicURL, "/")
	} else if everywhere {
		if guessed := guess(); guessed != "" {
			status.URL = at(guessed)
			advise("remote.advice.guessed")
		}
	}
	public, err := url.Parse(status.URL)
	switch {
	case err != nil || isLoopback(public.Hostname()):
		advise("remote.advice.loopback")
	case public.Scheme != "https":
		advise("remote.advice.unencrypted")
	}
	if len(l.key) < strongKeyChars {
		advise("remote.advice.short_key")
	}
	return status
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}

// privateAddress guesses this machine's address on its local network, or returns "".
func privateAddress() string {
	interfaces, _ := net.Interfaces()
	for _, candidate := range interfaces {
		if candidate.Flags&net.FlagRunning == 0 || isVirtual(candidate.Name) {
			continue
		}
		addresses, _ := candidate.Addrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsPrivate() {
				return network.IP.String()
			}
		}
	}
	return ""
}

// isVirtual recognises the bridges of containers and virtual machines, which no phone is on.
func isVirtual(name string) bool {
	prefixes := []string{"docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "lxc", "lxd", "cni", "podman"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(name), prefix) })
}
