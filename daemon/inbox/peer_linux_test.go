package inbox

import "testing"

func TestSocketAllowed(t *testing.T) {
	const listener = "0: 0100007F:4E20 00000000:0000 0A 0:0 0:0 0 1000 0 1\n"
	const accepted = "1: 0100007F:4E20 0100007F:C350 01 0:0 0:0 0 1000 0 2\n"
	peer := func(address, state, user string) string {
		return listener + accepted + "2: " + address + ":C350 " + address + ":4E20 " + state + " 0:0 0:0 0 " + user + " 0 3\n"
	}
	for table, want := range map[string]bool{
		peer("0100007F", "01", "1000"):                         true,
		peer("0100007F", "01", "0"):                            true,
		peer("0100007F", "01", "1001"):                         false,
		peer("0000000000000000FFFF00000100007F", "01", "1001"): false,
		peer("0100007F", "06", "0"):                            false, // a closed socket has no owner
		listener + accepted:                                    false,
		"":                                                     true,
	} {
		if got := socketAllowed(table, 50000, 20000, 1000); got != want {
			t.Errorf("got %v for\n%s", got, table)
		}
	}
}
