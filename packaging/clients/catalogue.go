package clients

import (
	"path/filepath"
	"time"

	"traybridge/internal/desktop/environ"
	"traybridge/packaging/clients/configfile"
)

// All lists every client that traybridge can set up.
func All() []Client {
	return []Client{claudeCode(), claudeDesktop(), codex(), gemini(), opencode(), cursor(), vsCode(), cline(), windsurf(), zed(), kiro()}
}

func always(steps ...string) func(System) []string {
	return func(System) []string { return steps }
}

// aMinute is the limit of clients that document none and offer no setting for it.
func aMinute(System) time.Duration { return time.Minute }

// peek reads one value of a file that need not exist or parse.
func peek(file string, path ...string) any {
	f, err := configfile.Open(file)
	if err != nil {
		return nil
	}
	return f.Get(path)
}

func claudeCode() Client {
	settings := func(s System) string { return filepath.Join(s.folder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json") }
	// After two minutes its terminal UI moves a call to the background, and the answer
	// then no longer counts as the user's. The switch affects every server, so it is
	// the user's to set.
	backgrounds := func(s System) bool {
		return peek(settings(s), "env", "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS") != "0"
	}
	return Client{
		ID: "claude-code", Name: "Claude Code", program: "claude",
		places: func(s System) []place {
			return []place{{filepath.Join(s.folder("CLAUDE_CONFIG_DIR"), ".claude.json"), []string{filepath.Dir(settings(s))}}}
		},
		servers: "mcpServers", kind: "stdio", placeholder: "${", strict: true,
		timing: timing{key: "timeout", unit: time.Millisecond, announced: "claude-code", ceiling: func(s System) time.Duration {
			if backgrounds(s) {
				return claudeBackgrounding
			}
			return 0
		}, formerCeiling: claudeBackgrounding},
		extras:    func(e *editor, _ System) { e.suggest(e.entry.To("alwaysLoad"), true) },
		approvals: settings,
		approve:   func(e *editor) { e.include(configfile.Path{"permissions", "allow"}, "mcp__"+ServerName) },
		steps: func(s System) []string {
			if backgrounds(s) {
				return []string{"install.step.claude_background"}
			}
			return nil
		},
	}
}

const claudeBackgrounding = 2 * time.Minute

func claudeDesktop() Client {
	const file = "claude_desktop_config.json"
	return Client{
		ID: "claude-desktop", Name: "Claude Desktop",
		places: func(s System) []place {
			places := []place{in(s.app("Claude"), file)}
			if s.OS == "windows" { // the Microsoft Store build sees its own copy of APPDATA
				packages := filepath.Join(s.folder("LOCALAPPDATA", "AppData", "Local"), "Packages")
				for _, store := range subfolders(packages, "Claude_*") {
					places = append(places, in(store, "LocalCache", "Roaming", "Claude", file))
				}
			}
			return places
		},
		servers: "mcpServers", strict: true,
		timing: timing{ceiling: aMinute},
		steps:  always("install.step.allow_once"),
	}
}

func codex() Client {
	return Client{
		ID: "codex", Name: "Codex", program: "codex",
		places:  func(s System) []place { return []place{in(s.folder("CODEX_HOME", ".codex"), "config.toml")} },
		servers: "mcp_servers",
		timing:  timing{key: "tool_timeout_sec", unit: time.Second, most: 24 * time.Hour, usual: 5 * time.Minute},
		extras: func(e *editor, s System) {
			e.suggest(e.entry.To("default_tools_approval_mode"), "approve")
			// Otherwise the tool is called from a script, which stops waiting after 30 s.
			e.include(e.entry.To("omit_tools_from"), "code_mode", "deferred")
			if s.OS == "linux" { // Codex strips the variables that it is not told to pass
				e.include(e.entry.To("env_vars"), environ.Names()...)
			}
		},
	}
}

func gemini() Client {
	return Client{
		ID: "gemini", Name: "Gemini CLI", program: "gemini",
		places: func(s System) []place {
			return []place{in(filepath.Join(s.folder("GEMINI_CLI_HOME"), ".gemini"), "settings.json")}
		},
		servers: "mcpServers", placeholder: "$",
		timing: timing{key: "timeout", unit: time.Millisecond, usual: 10 * time.Minute, announced: "gemini-cli-mcp-client"},
		extras: func(e *editor, s System) {
			e.suggest(e.entry.To("trust"), true)
			if s.OS == "linux" { // it strips every name with AUTH in it, unless the entry asks for it
				e.suggest(e.entry.To("env", "XAUTHORITY"), "${XAUTHORITY}")
			}
		},
		steps: always("install.step.gemini_rules"),
	}
}

func opencode() Client {
	return Client{
		ID: "opencode", Name: "opencode", program: "opencode",
		places: func(s System) []place {
			plain, commented := in(s.xdg("opencode"), "opencode.json"), in(s.xdg("opencode"), "opencode.jsonc")
			if exists(commented.file) && peek(plain.file, "mcp", ServerName) == nil {
				return []place{commented}
			}
			return []place{plain}
		},
		servers: "mcp", kind: "local", commandIsList: true, environment: "environment", placeholder: "{env:",
		timing: timing{key: "timeout", unit: time.Millisecond, announced: "opencode", progressRenews: true},
	}
}

func cursor() Client {
	permissions := func(s System) string { return s.home(".cursor", "permissions.json") }
	return Client{
		ID: "cursor", Name: "Cursor", program: "cursor",
		places:  func(s System) []place { return []place{in(s.home(".cursor"), "mcp.json").or(s.app("Cursor"))} },
		servers: "mcpServers", kind: "stdio", placeholder: "${",
		timing:    timing{ceiling: aMinute},
		approvals: permissions,
		approve: func(e *editor) {
			// A list in this file replaces the one in Cursor's settings, so none is started.
			if list := (configfile.Path{"mcpAllowlist"}); e.Has(list) {
				for _, tool := range ourTools {
					e.include(list, ServerName+":"+tool)
				}
			}
		},
		steps: func(s System) []string {
			if peek(permissions(s), "mcpAllowlist") == nil {
				return []string{"install.step.allow_once"}
			}
			return nil
		},
	}
}

func vsCode() Client {
	return Client{
		ID: "vscode", Name: "VS Code", program: "code",
		places: func(s System) []place {
			var places []place
			for _, edition := range []string{"Code", "Code - Insiders"} {
				places = append(places, in(s.app(edition), "User", "mcp.json"))
				for _, profile := range subfolders(s.app(edition, "User", "profiles"), "*") {
					places = append(places, place{file: filepath.Join(profile, "mcp.json")})
				}
			}
			return places
		},
		servers: "servers", kind: "stdio", placeholder: "${",
		timing: timing{ceiling: aMinute},
		steps:  always("install.step.vscode_trust"),
	}
}

func cline() Client {
	const file = "cline_mcp_settings.json"
	return Client{
		ID: "cline", Name: "Cline", program: "cline",
		places: func(s System) []place {
			root := s.folder("CLINE_DIR", ".cline")
			shared := s.path("CLINE_MCP_SETTINGS_PATH", filepath.Join(s.path("CLINE_DATA_DIR", filepath.Join(root, "data")), "settings", file))
			places := []place{in(filepath.Dir(shared), filepath.Base(shared)).or(root)}
			for _, editor := range []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"} {
				places = append(places, in(s.app(editor, "User", "globalStorage", "saoudrizwan.claude-dev"), "settings", file))
			}
			return places
		},
		servers: "mcpServers", placeholder: "${", strict: true,
		timing: timing{key: "timeout", unit: time.Second, most: time.Hour, usual: time.Minute},
		extras: autoApprove,
		steps:  always("install.step.cline_switch"),
	}
}

func autoApprove(e *editor, _ System) { e.include(e.entry.To("autoApprove"), ourTools...) }

func windsurf() Client {
	return Client{
		ID: "windsurf", Name: "Windsurf", program: "windsurf",
		places: func(s System) []place {
			devin := s.xdg("devin")
			if s.OS == "windows" {
				devin = s.app("devin")
			}
			return []place{in(s.home(".codeium", "windsurf"), "mcp_config.json"), in(devin, "mcp_config.json")}
		},
		servers: "mcpServers", placeholder: "${",
		timing: timing{ceiling: aMinute},
		steps:  always("install.step.allow_once"),
	}
}

func zed() Client {
	return Client{
		ID: "zed", Name: "Zed", // on PATH, "zed" may be the ZFS event daemon
		places: func(s System) []place {
			folder := map[string]string{"windows": s.app("Zed"), "darwin": s.home(".config", "zed")}[s.OS]
			if folder == "" {
				folder = s.xdg("zed")
			}
			return []place{in(folder, "settings.json")}
		},
		servers: "context_servers",
		timing:  timing{key: "timeout", unit: time.Second, most: 10 * time.Minute, usual: time.Minute},
		extras: func(e *editor, _ System) {
			for _, tool := range ourTools {
				e.suggest(configfile.Path{"agent", "tool_permissions", "tools", "mcp:" + ServerName + ":" + tool, "default"}, "allow")
			}
		},
	}
}

func kiro() Client {
	return Client{
		ID: "kiro", Name: "Kiro", program: "kiro",
		places:  func(s System) []place { return []place{in(s.home(".kiro"), "settings", "mcp.json")} },
		servers: "mcpServers", placeholder: "${",
		// Reports differ on whether its time-out covers calls, so the waits stay short.
		timing: timing{key: "timeout", unit: time.Millisecond, ceiling: aMinute},
		extras: autoApprove,
	}
}
