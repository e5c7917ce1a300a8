package inbox

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"traybridge/e2e/harness"
)

var screenshots = flag.String("screenshots", "", "write the manual's screenshots to this folder")

const report = "## Checkout now survives a declined card\n\n" +
	"The retry loop charged twice when the gateway timed out. `Charge` now sends an **idempotency key**.\n\n" +
	"```diff\n@@ func (c *Checkout) Charge(order Order) error {\n-\treturn c.gateway.Pay(order.Total)\n+\treturn c.gateway.Pay(order.Total, order.IdempotencyKey())\n```\n\n" +
	"| Suite | Tests | Time |\n|---|--:|--:|\n| checkout | 48 | 1.2 s |\n| gateway | 17 | 0.4 s |\n\n" +
	"- [x] Reproduce the double charge\n- [x] Add the key\n- [ ] Store keys across restarts\n\n" +
	"```go\n// IdempotencyKey is the same for every attempt at one order.\nfunc (o Order) IdempotencyKey() string {\n\treturn fmt.Sprintf(\"order-%d-v%d\", o.ID, 2)\n}\n```\n\n" +
	`<options title="Where should the keys be stored?">
<option description="One more table; nothing new to run">Postgres</option>
<option description="Keys expire by themselves">Redis</option>
</options>`

const chineseReport = "## 支付超时不再重复扣款\n\n**原因：**网关超时后，重试逻辑会再次扣款。现在 `Charge` 会带上幂等键。\n\n" +
	"```go\n// IdempotencyKey 在同一订单的每次重试中保持不变。\nfunc (o Order) IdempotencyKey() string {\n\treturn fmt.Sprintf(\"order-%d\", o.ID)\n}\n```\n\n" +
	"- [x] 复现重复扣款\n- [ ] 重启后保留幂等键\n\n" +
	`<options title="幂等键存在哪里？"><option description="只多一张表">Postgres</option><option description="到期自动删除">Redis</option></options>`

// TestScreenshots is `make screenshots`.
func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("makes pictures only when given -screenshots")
	}
	s := open(t)
	shoot := func(name string) {
		s.Call("Input.dispatchMouseEvent", harness.Args{"type": "mouseMoved", "x": 0, "y": 0})
		s.Eval(`Promise.all(document.getAnimations().map((animation) => animation.finished))`)
		s.Screenshot(filepath.Join(*screenshots, name+".png"))
	}
	ask := func(shim *harness.Shim, project, summary string, options ...string) *harness.Call {
		folder := filepath.Join(s.app.Home, project)
		harness.Must(t, os.MkdirAll(folder, 0o700))
		open := len(s.app.List())
		call := shim.Feedback(harness.Args{"project_directory": folder, "summary": summary, "predefined_options": options})
		s.app.WaitOpen(open + 1)
		return call
	}
	answer := func(call *harness.Call, words ...string) {
		s.app.Run(append([]string{"answer", s.app.List()[0].ID}, words...)...)
		call.Result()
	}
	claude, codex := s.app.Shim("claude-code"), s.app.Shim("codex-mcp-client")
	answer(ask(codex, "infra", "The staging database is still on Postgres 15. Upgrade it tonight?", "Upgrade", "Wait"), "After the 02:00 backup, please.", "--select", "1")
	answer(ask(claude, "docs-site", "The search index is rebuilt and all 212 pages are in it. Anything else?"), "--finish")
	answer(ask(s.shim, "shop", "Customers report being charged twice. Shall I look at the **retry loop** first, or at the webhooks?", "Retry loop", "Webhooks"),
		"It started with last Tuesday's release.", "--select", "1")
	first := ask(s.shim, "shop", report)
	ask(claude, "docs-site", "Three pages link to the old `/v1` API. Redirect them, or rewrite the links?", "Redirect", "Rewrite")
	ask(codex, "infra", "The plan replaces the load balancer, which drops connections for about 40 seconds. Apply it now?")

	s.Resize(1180, 900)
	s.Click(".item", "Checkout now")
	showing(s.Page, "Checkout now")
	s.Press("Alt+1")
	s.Type("Keep the keys for 24 hours.")
	s.WaitFor(".item .badge", "Draft")
	shoot("inbox-light")
	s.Prefer("dark")
	shoot("inbox-dark")
	s.Resize(360, 740)
	shoot("inbox-narrow")

	s.Prefer("light")
	s.Resize(1180, 760)
	s.Press("Ctrl+Enter")
	first.Result()
	s.Click(".toast")
	s.Press("Alt+h")
	s.Click(".item", "Customers report")
	s.WaitFor(".bubble", "Tuesday")
	shoot("inbox-history")
	s.Press("Alt+s")
	s.WaitFor(".setting")
	shoot("inbox-settings")

	s.app.Run("config", "set", "language", "zh-CN")
	for _, listing := range s.app.List() {
		s.app.Run("answer", listing.ID, "--dismiss")
	}
	s.Until(`!document.title.startsWith('(')`)
	s.Press("Alt+i")
	s.WaitFor(".placeholder")
	ask(s.shim, "商城", chineseReport)
	ask(claude, "文档站", "有三个页面还链接到旧的 `/v1` 接口。要重定向，还是改写链接？", "重定向", "改写链接")
	showing(s.Page, "支付超时")
	s.Press("Alt+2")
	s.Type("保留 24 小时就够了。")
	s.WaitFor(".item .badge", "草稿")
	shoot("inbox-chinese")
}
