package clients

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"traybridge/internal/paths"
)

const (
	geminiFile     = ".gemini/settings.json"
	codexFile      = ".codex/config.toml"
	claudeSettings = ".claude/settings.json"
)

func TestTheUsersAdditionsSurviveASecondInstall(t *testing.T) {
	a := newAccount(t, "darwin")
	a.install("gemini")
	a.replace(geminiFile, `"trust": true`, `"trust": false, "env": {"MINE": "1"} // asked for`)
	a.replace(geminiFile, `["--max-wait", "3590s"]`, `["--extra", "--max-wait=5m"]`)
	want := strings.Replace(a.read(geminiFile), server.Shim, "/new/mcp-shim", 1)
	a.succeeded(a.client("gemini").Install(a.System, Server{Shim: "/new/mcp-shim"}, false))
	equal(t, a.read(geminiFile), want)
}

func TestTimeOutAndWaitAreMadeToFit(t *testing.T) {
	for _, c := range []struct{ name, entry, timeout, args string }{
		{"seconds for milliseconds", `"timeout": 600`, "3600000", `["--max-wait", "3590s"]`},
		{"as text", `"timeout": "600000"`, "3600000", `["--max-wait", "3590s"]`},
		{"written by hand", `"timeout": 60000`, "3600000", `["--max-wait", "3590s"]`},
		{"longer than ours", `"timeout": 7200000`, "7200000", `["--max-wait", "7190s"]`},
		{"lowered since", `"timeout": 90000, "args": ["--max-wait", "3590s"]`, "90000", `["--max-wait", "80s"]`},
		{"a bare number", `"timeout": 90000, "args": ["-max-wait", "45"]`, "90000", `["-max-wait", "45"]`},
		{"no duration", `"args": ["--max-wait"]`, "3600000", `["--max-wait", "3590s"]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := newAccount(t, "darwin")
			a.write(geminiFile, `{"mcpServers": {"traybridge": {"command": "mcp-shim", `+c.entry+`}}}`)
			a.install("gemini")
			equal(t, a.value(geminiFile, "mcpServers", ServerName, "timeout"), c.timeout)
			equal(t, a.value(geminiFile, "mcpServers", ServerName, "args"), c.args)
		})
	}
}

func TestClaudeCodeWaitsLongOnlyWhileItDoesNotBackground(t *testing.T) {
	a := newAccount(t, "linux")
	for _, c := range []struct{ settings, wait string }{
		{`{}`, "110s"}, {`{"env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "0"}}`, "3590s"}, {`{}`, "110s"},
	} {
		a.write(claudeSettings, c.settings)
		a.install("claude-code")
		equal(t, a.value(".claude.json", "mcpServers", ServerName, "args"), `["--max-wait", "`+c.wait+`"]`)
		equal(t, a.value(claudeSettings, "permissions"), `{"allow":["mcp__traybridge"]}`)
		equal(t, len(a.client("claude-code").Steps(a.System)) == 1, c.wait == "110s")
	}
}

func TestCursorsAllowListIsOnlyAddedTo(t *testing.T) {
	const permissions = ".cursor/permissions.json"
	a := newAccount(t, "linux")
	a.install("cursor")
	equal(t, exists(a.home(permissions)), false)

	a.write(permissions, `{"mcpAllowlist": ["docs:*"]}`)
	a.install("cursor")
	equal(t, a.read(permissions), `{"mcpAllowlist": ["docs:*", "traybridge:interactive_feedback", "traybridge:ask_question", "traybridge:get_reply"]}`)
}

func TestTheHomeFollowsTheLastInstall(t *testing.T) {
	a := newAccount(t, "darwin")
	a.install("codex")
	plain := a.read(codexFile)
	for _, home := range []string{"/one", "/two"} {
		a.succeeded(a.client("codex").Install(a.System, Server{server.Shim, home}, false))
		equal(t, a.value(codexFile, "mcp_servers", ServerName, "env"), `{"TRAYBRIDGE_HOME":"`+home+`"}`)
	}
	a.install("codex")
	equal(t, a.read(codexFile), plain)
	equal(t, a.install("codex")[0].Action, Unchanged)
}

func TestUninstallKeepsWhatChangedSince(t *testing.T) {
	for id, edit := range map[string][2]string{
		"claude-code": {"41", "42"}, "codex": {"for now", "for good"}, "gemini": {"a key", "my key"}, "opencode": {`"system"`, `"dark"`},
		"cursor": {"npx", "bunx"}, "vscode": {"docs.example", "wiki.example"}, "zed": {"16", "18"}, "kiro": {"uvx", "pipx"},
	} {
		t.Run(id, func(t *testing.T) {
			a, file := newAccount(t, "linux"), usualFiles[id][0]
			a.write(file, fixture(t, id+".before"))
			a.install(id)
			a.replace(file, edit[0], edit[1])
			edited := a.read(file)
			a.uninstall(id)
			equal(t, a.read(file), strings.Replace(fixture(t, id+".before"), edit[0], edit[1], 1))
			equal(t, a.read(file+backupSuffix), edited)
		})
	}
}

func TestUninstallLeavesWhatTheUserHadBefore(t *testing.T) {
	a := newAccount(t, "linux")
	const own = `{"n": 1, "mcpServers": {"traybridge": {"command": "/old/mcp-shim", "timeout": 6e2}}}`
	const allowed = `{"permissions": {"allow": ["mcp__traybridge"]}}`
	a.write(".claude.json", own)
	a.write(claudeSettings, allowed)
	a.install("claude-code")
	a.replace(".claude.json", `"n": 1`, `"n": 2`)
	for range 2 {
		equal(t, keys(a.uninstall("claude-code")[0].Warnings), "install.warning.own_entry")
		equal(t, a.read(".claude.json"), strings.Replace(own, `"n": 1`, `"n": 2`, 1))
		equal(t, a.read(claudeSettings), allowed)
	}
}

func TestUninstallWithoutItsRecord(t *testing.T) {
	for _, id := range []string{"claude-code", "codex", "zed"} {
		a, file := newAccount(t, "linux"), usualFiles[id][0]
		a.write(file, fixture(t, id+".before"))
		a.write(claudeSettings, `{"permissions": {"allow": ["Read"]}}`)
		a.install(id)
		a.must(os.Remove(paths.InstallRecord(a.OS, a.Home)))
		a.uninstall(id)
		equal(t, a.read(file), fixture(t, id+".before"))
		equal(t, a.read(claudeSettings), `{"permissions": {"allow": ["Read"]}}`)
	}
}

func TestUnusableFilesAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ id, text, message string }{
		{"gemini", "{\n  \"a\": 1\n  \"b\": 2\n}", "line 3"},
		{"gemini", "{\n  \"a\": \"C:\\Users\"\n}", "line 2"},
		{"gemini", "\n[]", "line 2"},
		{"gemini", "{\n\n\"mcpServers\": []}", "line 3: mcpServers"},
		{"gemini", `{"mcpServers": {"traybridge": {"httpUrl": "https://host.example/mcp"}}}`, "remote"},
		{"kiro", "{\"mcpServers\": {\"traybridge\": {\n\"autoApprove\": true}}}", "line 2: mcpServers.traybridge.autoApprove"},
		{"codex", "a = 1\nb = oops\n", "line 2"},
		{"codex", "a = 1\n\na = 2\n", "line 3"},
		{"codex", "\nmcp_servers = 1\n", "line 2: mcp_servers"},
		{"codex", "\n[[mcp_servers]]\nname = 'a'\n", "line 2: mcp_servers"},
	} {
		a := newAccount(t, "linux")
		a.write(usualFiles[c.id][0], c.text)
		before := a.snapshot()
		if err := a.client(c.id).Install(a.System, server, false)[0].Err; err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.message)
		}
		a.wantUnchanged(before)
	}
}

func TestModesAndLinksAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes, and links need a privilege")
	}
	a := newAccount(t, "linux")
	mode := func(name string) os.FileMode {
		info, err := os.Stat(a.home(name))
		a.must(err)
		return info.Mode()
	}
	failure := func() string { return keys([]error{a.client("claude-code").Install(a.System, server, false)[0].Err}) }
	a.must(os.Symlink("dotfiles/claude", a.home(".claude.json")))
	equal(t, failure(), "install.error.read")

	a.write("dotfiles/claude", "{}")
	a.must(os.Chmod(a.home("dotfiles/claude"), 0o444))
	equal(t, failure(), "install.error.read_only")

	a.must(os.Chmod(a.home("dotfiles/claude"), 0o664))
	a.install("claude-code")
	equal(t, a.value("dotfiles/claude", "mcpServers", ServerName, "type"), `"stdio"`)
	equal(t, mode("dotfiles/claude"), 0o664)
	equal(t, mode(".claude.json"+backupSuffix), 0o600)
	equal(t, mode(claudeSettings), 0o600)
	a.uninstall("claude-code")
	equal(t, isLink(a.home(".claude.json")), true)
	equal(t, a.read("dotfiles/claude"), "{}")
}

func TestClashingServersAreNamed(t *testing.T) {
	a := newAccount(t, "linux")
	a.write(".claude.json", `{
		"mcpServers": {
			"docs": {"command": "docs-feedback"},
			"interactive-feedback-mcp": {"command": "uv"},
			"off": {"command": "uvx", "args": ["mcp-feedback-enhanced"], "disabled": true},
			"relay": {"command": "C:\\relay\\mcp-shim.exe"}
		},
		"projects": {"/app": {"mcpServers": {"ask": {"args": ["mcp-feedback-enhanced@latest"]}}}}
	}`)
	var names []string
	for _, warning := range a.install("claude-code")[0].Warnings {
		names = append(names, strings.FieldsFunc(warning.Error(), func(r rune) bool { return r == '“' || r == '”' })[1])
	}
	equal(t, strings.Join(names, ", "), "interactive-feedback-mcp, relay, ask (/app)")
}
