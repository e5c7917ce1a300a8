package workflow

import (
	"testing"

	"traybridge/e2e/harness"
)

func TestAOneShotInAPopUpFiresOnceThoughTheDaemonIsKilled(t *testing.T) {
	t.Parallel()
	harness.Need(t, "zenity")
	desk := harness.NewDesktop(t)
	app := harness.New(t, desk.Env...).Configure("popup: native\nlanguage: zh-CN\n")
	path := write(t, besideConfig(app, oneShotFile), "4|请继续\n# keep\n")
	call := app.Shim("cursor").Ask("要部署吗？")
	contains(t, desk.WaitWindow("— traybridge").Arguments(), "请继续", "看起来不错")
	app.Kill()
	equal(t, call.Result().Feedback, "请继续")
	harness.Eventually(t, "the rule's removal", func() bool { return read(path) == "# keep\n" })
}
