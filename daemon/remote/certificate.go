package remote

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// certificate is read again when its files change, so a renewal needs no restart.
type certificate struct {
	certFile, keyFile string

	mu       sync.Mutex
	pair     *tls.Certificate
	modified [2]time.Time
}

func loadCertificate(certFile, keyFile string) (*certificate, error) {
	if certFile == "" || keyFile == "" {
		return nil, i18n.NewError("remote.tls_incomplete")
	}
	c := &certificate{certFile: certFile, keyFile: keyFile}
	c.modified = c.stamps()
	return c, c.read()
}

func (c *certificate) read() error {
	certPEM, certErr := files.ReadText(c.certFile)
	keyPEM, keyErr := files.ReadText(c.keyFile)
	err := errors.Join(certErr, keyErr)
	if err == nil {
		var pair tls.Certificate
		if pair, err = tls.X509KeyPair([]byte(certPEM), []byte(keyPEM)); err == nil {
			c.pair = &pair
			return nil
		}
	}
	return i18n.NewError("remote.tls_unreadable", "cause", err)
}

func (c *certificate) stamps() (modified [2]time.Time) {
	for i, path := range []string{c.certFile, c.keyFile} {
		if info, err := os.Stat(path); err == nil {
			modified[i] = info.ModTime()
		}
	}
	return modified
}

// get keeps the last good pair while a renewal is half written.
func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if modified := c.stamps(); modified != c.modified {
		c.modified = modified
		if err := c.read(); err != nil {
			slog.Warn("keeping the previous TLS certificate", "error", err)
		}
	}
	return c.pair, nil
}
