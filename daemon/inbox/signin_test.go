package inbox

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestLinks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var k keys
		k.use("secret")
		own, other := func() bool { return true }, func() bool { return false }
		check := func(name, code string, user func() bool, want bool) {
			t.Helper()
			if secret, ok := k.redeem(code, user); ok != want || (secret == "secret") != want {
				t.Errorf("%s: got %q, %v", name, secret, ok)
			}
		}
		printed, launched, forgotten := k.newLink(false), k.newLink(true), k.newLink(false)
		check("no code", "", own, false)
		check("a printed link, through another user's tunnel", printed, other, true)
		check("the same again", printed, own, false)
		check("a launched link, from another user", launched, other, false)
		check("which did not spend it", launched, own, true)
		time.Sleep(linkLife + time.Second)
		check("an old link", forgotten, own, false)
	})
}
