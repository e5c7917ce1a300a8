package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"traybridge/internal/desktop/environ"
	"traybridge/packaging/clients/configfile"
)

const (
	mac     = "Library/Application Support/"
	roaming = "AppData/Roaming/"
)

func everywhere(file string) [3]string { return [3]string{file, file, file} }
func appFile(file string) [3]string    { return [3]string{".config/" + file, mac + file, roaming + file} }

var systems = [3]string{"linux", "darwin", "windows"}

var usualFiles = map[string][3]string{
	"claude-code":    everywhere(".claude.json"),
	"claude-desktop": appFile("Claude/claude_desktop_config.json"),
	"codex":          everywhere(".codex/config.toml"),
	"gemini":         everywhere(".gemini/settings.json"),
	"opencode":       everywhere(".config/opencode/opencode.json"),
	"cursor":         everywhere(".cursor/mcp.json"),
	"vscode":         appFile("Code/User/mcp.json"),
	"cline":          everywhere(".cline/data/settings/cline_mcp_settings.json"),
	"windsurf":       everywhere(".codeium/windsurf/mcp_config.json"),
	"zed":            {".config/zed/settings.json", ".config/zed/settings.json", roaming + "Zed/settings.json"},
	"kiro":           everywhere(".kiro/settings/mcp.json"),
}

func fixture(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// expected names the result; two clients need desktop variables on Linux.
func expected(id, goos string) string {
	if goos == "linux" && (id == "codex" || id == "gemini") {
		return id + ".after-linux"
	}
	return id + ".after"
}

func forEveryClient(t *testing.T, test func(a *account, id, file string)) {
	for _, id := range IDs() {
		for i, goos := range systems {
			t.Run(id+"/"+goos, func(t *testing.T) {
				t.Parallel()
				test(newAccount(t, goos), id, usualFiles[id][i])
			})
		}
	}
}

func TestInstallIntoSettingsInUse(t *testing.T) {
	forEveryClient(t, func(a *account, id, file string) {
		original := fixture(a.t, id+".before")
		a.write(file, original)
		if found := a.Found(); len(found) != 1 || found[0].ID != id {
			a.t.Errorf("found %v", found)
		}
		before := a.snapshot()
		equal(a.t, a.succeeded(a.client(id).Install(a.System, server, true))[0].Action, Updated)
		a.wantUnchanged(before)

		a.install(id)
		variables := string(configfile.Encode(environ.Names()))
		equal(a.t, a.read(file), strings.Replace(fixture(a.t, expected(id, a.OS)), "DESKTOP_VARIABLES", variables, 1))
		equal(a.t, a.read(file+backupSuffix), original)

		installed := a.snapshot()
		equal(a.t, a.install(id)[0].Action, Unchanged)
		a.succeeded(a.client(id).Uninstall(a.System, true))
		a.wantUnchanged(installed)

		a.uninstall(id)
		a.wantUnchanged(before)
	})
}

func TestInstallIntoAnEmptyHome(t *testing.T) {
	forEveryClient(t, func(a *account, id, file string) {
		equal(a.t, len(a.Found()), 0)
		before := a.snapshot()
		awkward := Server{Shim: a.home("sam's 100% & 中文", "mcp-shim"), Home: `C:\new "tray"\%TEMP%\`}
		equal(a.t, a.succeeded(a.client(id).Install(a.System, awkward, false))[0].Path, a.home(file))

		started := a.client(id).launchIn(a.client(id).edit(a.home(file), func(*editor) {}).Document)
		equal(a.t, Server{started.program, started.home}, awkward)

		a.uninstall(id)
		a.wantUnchanged(before)
	})
}

func TestFilesKeepTheirEncodingAndLineEndings(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	wide := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"CRLF": crlf, "BOM": func(text string) string { return "\ufeff" + text },
		"UTF-16LE": wide(unicode.LittleEndian), "UTF-16BE": wide(unicode.BigEndian),
	} {
		for _, id := range []string{"codex", "gemini", "zed"} {
			t.Run(name+"/"+id, func(t *testing.T) {
				a, file := newAccount(t, "darwin"), usualFiles[id][1]
				a.write(file, save(fixture(t, id+".before")))
				before := a.snapshot()
				warnings := a.install(id)[0].Warnings
				equal(t, a.read(file), save(fixture(t, id+".after")))
				equal(t, keys(warnings) == "install.warning.utf16", strings.HasPrefix(name, "UTF-16"))
				a.uninstall(id)
				a.wantUnchanged(before)
			})
		}
	}
}

func TestOtherPlaces(t *testing.T) {
	const clineStorage = "Code/User/globalStorage/saoudrizwan.claude-dev/"
	for _, c := range []struct{ goos, id, variable, sign, file string }{
		{"linux", "claude-code", "CLAUDE_CONFIG_DIR", "moved/x", "moved/.claude.json"},
		{"linux", "claude-code", "CLAUDE_CONFIG_DIR", "moved/x", "moved/settings.json"},
		{"darwin", "codex", "CODEX_HOME", "moved/x", "moved/config.toml"},
		{"linux", "gemini", "GEMINI_CLI_HOME", "moved/.gemini/x", "moved/.gemini/settings.json"},
		{"linux", "opencode", "XDG_CONFIG_HOME", "moved/opencode/x", "moved/opencode/opencode.json"},
		{"linux", "cline", "CLINE_DIR", "moved/x", "moved/data/settings/cline_mcp_settings.json"},
		{"linux", "cline", "CLINE_DATA_DIR", "moved/settings/x", "moved/settings/cline_mcp_settings.json"},
		{"linux", "cline", "CLINE_MCP_SETTINGS_PATH", "moved", "moved"},
		{"linux", "zed", "XDG_CONFIG_HOME", "moved/zed/x", "moved/zed/settings.json"},
		{"windows", "vscode", "APPDATA", "moved/Code/x", "moved/Code/User/mcp.json"},
		{"linux", "opencode", "", ".config/opencode/opencode.jsonc", ".config/opencode/opencode.jsonc"},
		{"linux", "vscode", "", ".config/Code/User/profiles/1a/mcp.json", ".config/Code/User/profiles/1a/mcp.json"},
		{"darwin", "vscode", "", mac + "Code - Insiders/x", mac + "Code - Insiders/User/mcp.json"},
		{"darwin", "cursor", "", mac + "Cursor/x", ".cursor/mcp.json"},
		{"darwin", "cline", "", mac + clineStorage + "x", mac + clineStorage + "settings/cline_mcp_settings.json"},
		{"windows", "windsurf", "", roaming + "devin/x", roaming + "devin/mcp_config.json"},
		{"windows", "claude-desktop", "", "AppData/Local/Packages/Claude_p7/x", "AppData/Local/Packages/Claude_p7/LocalCache/Roaming/Claude/claude_desktop_config.json"},
	} {
		t.Run(c.file, func(t *testing.T) {
			a := newAccount(t, c.goos)
			a.variables[c.variable] = a.home("moved")
			a.write(c.sign, "")
			before := a.snapshot()
			for _, client := range a.Found() {
				a.install(client.ID)
			}
			if !strings.Contains(a.read(c.file), ServerName) {
				t.Errorf("no entry in\n%s", a.read(c.file))
			}
			clear(a.variables) // the record knows where the files are
			for _, id := range IDs() {
				a.uninstall(id)
			}
			a.wantUnchanged(before)
		})
	}
}
