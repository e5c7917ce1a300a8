package remote

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"strings"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// keyFor returns the configured key, or else the kept one, which it makes if there
// is none. That one has a file of its own, since people share and commit their settings.
func (s *Server) keyFor(configured string) (string, error) {
	if configured != "" {
		return configured, nil
	}
	kept, err := files.ReadTextIfExists(s.parts.KeyFile)
	if err != nil {
		return "", i18n.NewError("remote.key_file", "cause", err)
	}
	if key := strings.TrimSpace(kept); key != "" {
		return key, nil
	}
	key, err := s.generateKey()
	if err == nil {
		s.parts.KeyGenerated(key)
	}
	return key, err
}

func (s *Server) generateKey() (string, error) {
	key := rand.Text()
	if err := files.Replace(s.parts.KeyFile, []byte(key+"\n")); err != nil {
		return "", i18n.NewError("remote.key_file", "cause", err)
	}
	return key, nil
}

// Key returns the API key that agents send.
func (s *Server) Key() (string, error) {
	if current, _ := s.state(); current != nil {
		return current.key, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.keyFor(s.parts.Settings.Get().Remote.APIKey)
}

// NewKey replaces the generated key, and cuts off whoever used the old one.
func (s *Server) NewKey() (string, error) {
	if s.parts.Settings.Get().Remote.APIKey != "" {
		return "", i18n.NewError("remote.key_is_set")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key, err := s.generateKey()
	if err == nil && s.current != nil {
		s.replace(s.tried)
	}
	return key, err
}

// sameSecret takes the same time whatever the contents and lengths.
func sameSecret(given, secret string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && secret != ""
}
