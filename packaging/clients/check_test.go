package clients

import "testing"

func installForReal(a *account, id string) Server {
	a.write("bin/mcp-shim", "")
	present := Server{Shim: a.home("bin/mcp-shim")}
	a.succeeded(a.client(id).Install(a.System, present, false))
	return present
}

func (a *account) findings(id string, s Server) string {
	diagnosis := a.client(id).Check(a.System, s)[0]
	equal(a.t, diagnosis.Registered, true)
	return keys(diagnosis.Faults, diagnosis.Warnings)
}

func TestWhatInstallWritesPassesTheCheck(t *testing.T) {
	forEveryClient(t, func(a *account, id, _ string) {
		equal(a.t, a.client(id).Check(a.System, server)[0].Registered, false)
		equal(a.t, a.findings(id, installForReal(a, id)), "")
	})
}

func TestEachFaultIsFoundAndCured(t *testing.T) {
	for _, c := range []struct {
		id, old, with, finding string
		installCures           bool
	}{
		{"gemini", "3600000", "600", "doctor.client.milliseconds", true},
		{"claude-code", "3600000", "600", "doctor.client.milliseconds", true},
		{"opencode", "3600000", "600", "doctor.client.milliseconds", true},
		{"kiro", "3600000", "600", "doctor.client.milliseconds", true},
		{"cline", `: 3600`, `: 600000`, "doctor.client.seconds", true},
		{"zed", `: 600`, `: 600000`, "doctor.client.seconds", true},
		{"codex", "= 3600", "= 0", "doctor.client.seconds", true},
		{"codex", "= 3600", "= 600000", "doctor.client.seconds", true},
		{"codex", "= 3600", `= "3600"`, "doctor.client.not_number", true},
		{"codex", "= 3600", "= 120", "doctor.client.wait_too_long", true},
		{"codex", "tool_timeout_sec = 3600", "", "doctor.client.wait_too_long", true},
		{"codex", `"DISPLAY", `, "", "doctor.client.incomplete", true},
		{"gemini", "3590s", "soon", "doctor.client.bad_wait", true},
		{"gemini", "bin", "gone", "doctor.client.no_program", true},
		{"opencode", "3600000", "60000", "", true},
		{"cursor", "50s", "10m", "doctor.client.wait_over_ceiling", false},
		{"claude-code", "110s", "10m", "doctor.client.wait_over_ceiling", false},
		{"cline", `"timeout"`, `/* seconds */ "timeout"`, "install.warning.strict", false},
		{"cline", `"timeout"`, `"disabled": true, "timeout"`, "install.warning.disabled", false},
		{"cursor", `"type"`, `"env": {"TRAYBRIDGE_HOME": "/other"}, "type"`, "doctor.client.other_home", false},
	} {
		t.Run(c.id+"/"+c.finding, func(t *testing.T) {
			a := newAccount(t, "linux")
			s := installForReal(a, c.id)
			a.replace(usualFiles[c.id][0], c.old, c.with)
			equal(t, a.findings(c.id, s), c.finding)
			installForReal(a, c.id)
			equal(t, a.findings(c.id, s) == "", c.installCures)
		})
	}
}

func TestAShimUnderAnotherNameIsChecked(t *testing.T) {
	a := newAccount(t, "linux")
	s := installForReal(a, "gemini")
	a.replace(geminiFile, `"traybridge"`, `"ask-me"`)
	a.replace(geminiFile, "3600000", "600")
	equal(t, a.findings("gemini", s), "doctor.client.milliseconds")
}

func TestAFileThatOnlyWeCanReadIsPointedOut(t *testing.T) {
	for _, c := range []struct{ id, file, text, finding string }{
		{"claude-desktop", ".config/Claude/claude_desktop_config.json", "\ufeff{}", "install.warning.bom"},
		{"claude-code", claudeSettings, "\ufeff{}", "install.warning.bom"},
		{"claude-code", claudeSettings, `{"model": "opus",}`, "install.warning.strict"},
		{"vscode", ".config/Code/User/mcp.json", "\ufeff{} // mine", ""},
	} {
		a := newAccount(t, "linux")
		a.write(c.file, c.text)
		outcomes := a.install(c.id)
		equal(t, keys(outcomes[len(outcomes)-1].Warnings), c.finding)
		equal(t, a.findings(c.id, installForReal(a, c.id)), c.finding)
	}
}
