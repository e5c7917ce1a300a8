package markdown

import (
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var tag = regexp.MustCompile(`<[^>]*>`)

func shown(source string) string {
	return strings.TrimSpace(html.UnescapeString(tag.ReplaceAllString(HTML(source, Options{}), "")))
}

func TestProgrammersTextSurvives(t *testing.T) {
	for _, source := range []string{
		`Use Vec<T> or Map<String, List<int>>`, `std::vector<std::string>`, `<script>alert(1)</script>`,
		`<img src=x onerror=alert(1)>`, `<!-- a comment -->`, "<div>\nhello\n</div>",
		`C:\Users\sam\.config\_private\#1`, `\\server\share\_x`, `src\__tests__\a.ts`, `..\..\_build`,
		`C:\Program Files\.hidden`, `%APPDATA%\.app`, "D:\\out\\\nnext line", `edit pkg/__init__.py and __main__.py`,
		`1~2 or 3~4`, `handlers[name](event)`, `[WARNING]: irreversible`, `R&D_new and sam's app`, `<javascript:alert(1)>`,
		`delete src/**/*.ts and lib/**/*.js`, `rm -rf */node_modules and out/*`, `**/*.go, **/*.md`, `**/node_modules or dist/**`,
		`"*.go", "*.md"`, `COUNT(*) over COUNT(*)`, `2*3*4 and 2**3**4`, `a*b + c*d`, `f(*args) in build/*`, `__proto__ and __init_subclass__`,
		`see http://localhost:3000/a_b_?x=1&copy=2.`, `http:// alone`, `(~\.config) or "..\.git"`,
	} {
		if got := shown(source); got != source {
			t.Errorf("HTML of %q shows %q", source, got)
		}
		if got := Plain(source); got != source {
			t.Errorf("Plain(%q) = %q", source, got)
		}
	}
}

func TestHTML(t *testing.T) {
	for source, want := range map[string]string{
		"| a |\n|--:|\n| `x\\|y` |":                     `<td align="right"><code>x|y</code></td>`,
		"| a | b |\n|-|-|\n| `x || y` | z |":            "<td><code>x || y</code></td>\n<td>z</td>",
		"| `a|b` |\n|-|\n| 1 |":                         "<th><code>a|b</code></th>",
		"| a | b |\n|-|-|\n| ` | ` |":                   "<td>`</td>\n<td>`</td>",
		"| a |\n|-|\n| int | null |":                    "| int | null |</p>",
		"*so* (*very*) ***much*** *`x`* 很*好*":           "<em>so</em> (<em>very</em>) <em><strong>much</strong></em> <em><code>x</code></em> 很<em>好</em>",
		"**/health** **.env** **src/**/a.ts** **out/**": "<strong>/health</strong> <strong>.env</strong> <strong>src/**/a.ts</strong> <strong>out/</strong>",
		"above\na | b\n:-: | :-\n1":                     "<p>above</p>\n<table>\n<thead>\n<tr>\n<th align=\"center\">a</th>\n<th align=\"left\">b</th>",
		"a | b\n--|--\n1":                               "<td>1</td>\n<td></td>",
		"a\n|-|\nx \\|":                                 "<td>x |</td>",
		"script:\n    - |":                              "<p>script:<br>\n- |</p>",
		"a | b\n    - | --":                             "<p>a | b<br>\n- | --</p>",
		"~1 &amp; \\* [x]":                              "~1 &amp; * [x]",
		"https://a.example/?a&lt;b":                     `href="https://a.example/?a&amp;lt;b"`,
		"<sam@a.example>":                               `href="mailto:sam@a.example"`,
		"2. a\n5. b":                                    `<li value="5">b`,
		"1. a\n1. b":                                    "<li>b",
		"打开http://localhost:3000查看":                     `>http://localhost:3000</a>查看`,
		"(**https://a.example/b_(c)**).":                `>https://a.example/b_(c)</a></strong>).`,
		"react@18.2.0 git@a.example:b":                  "<p>react@18.2.0 git@a.example:b</p>",
		"```go title=<a.go>\nx\n```":                    `<span class="md-caption">go title=&lt;a.go&gt;</span>`,
		"`a\u202eb\x1b` &#x2066;":                       "<code>a\ufffdb␛</code> \ufffd",
		"- [x] done":                                    `<input checked="" disabled="" type="checkbox"> done`,
		"one\r\ntwo":                                    "one<br>\ntwo",
		`\*plain\* my\_name`:                            "*plain* my_name",
		`**C:\dir\** ~~old~~`:                           `<strong>C:\dir\</strong> <del>old</del>`,
		"**注意：**这里":                                     "<strong>注意：</strong>这里",
		"```go\nfunc f() {}\n```":                       `<span class="hl-keyword">func</span>`,
		"```1:2:src/a.py\nimport x\n```":                `<span class="hl-keyword">import</span>`,
		"```diff\n--- note\n+b\n+c\n```":                "<span class=\"diff-removed\">--- note\n</span><span class=\"diff-added\">+b\n+c\n</span>",
		"```diff\n--- a\n+++ b\n```":                    "<span class=\"diff-file\">--- a\n+++ b\n</span>",
		"[docs](https://example.com/a&b)":               `<a href="https://example.com/a&amp;b"`,
		"[x](javascript:alert(1))":                      "<p>x (javascript:alert(1))</p>",
		"[main.go](src/main.go)":                        "<p>main.go (src/main.go)</p>",
		"![a](x.png) ![<b>](y.png)":                     `<span class="md-image" data-image="1">&lt;b&gt;</span>`,
	} {
		if got := HTML(source, Options{}); !strings.Contains(got, want) {
			t.Errorf("HTML(%q) = %q, want it to hold %q", source, got, want)
		}
	}
}

func TestPlain(t *testing.T) {
	source := "# Title\n\nSome **bold** `a\\_b` &amp; [docs](https://example.com).\x1b\n\n- [x] done\n- item\n  - inner\n\n3. third\n7. last\n\n" +
		"> quote\n\n```sh:a.sh\nrm x\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n![shot](a.png)"
	want := "Title\n\nSome bold a\\_b & docs (https://example.com).␛\n\n☑ done\n• item\n   • inner\n\n3. third\n7. last\n\n" +
		"> quote\n\nsh:a.sh\n    rm x\n\na | b\n1 | 2\n\n[shot]"
	if got := Plain(source); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if got := Plain("1. [ ] run `cd a\nrm b`"); got != "1. ☐ run cd a\n   rm b" {
		t.Errorf("a task with code over two lines: %q", got)
	}
	if got := Excerpt(source, 17); got != "Title · Some bold…" {
		t.Errorf("Excerpt = %q", got)
	}
}

func TestImages(t *testing.T) {
	got := Images("![a](a\\_1.png) `![no](code.png)` ![b](C:\\tmp\\_b.png) [![c](<my shot.png>)](https://example.com)")
	if want := []string{"a_1.png", `C:\tmp\_b.png`, "my shot.png"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyTextGivesOnlyHarmlessMarkup(t *testing.T) {
	allowed := regexp.MustCompile(`^</?(p|br|hr|h[1-6]|[uo]l|li|em|strong|del|code|pre|div|span|blockquote|table|thead|tbody|t[rhd]|input|a)` +
		`( (class|data-language|data-image|align|start|value|checked|disabled|type|title|target|rel)="[^"<>]*"| href="(?i:https?://|mailto:)[^"<>]*")*>$`)
	pieces := []string{
		"<", ">", "<script>", `"`, "'", "[", "](", ")", "![", "javascript:", "https://a.b/", "a@b.c", "`", "```\n", "```go ", "```html\n", "\n", "\n\n",
		"*", "**", "_", "~", `\`, "C:", "|", "|-|\n", "- ", "2. ", "/", "[x] ", "> ", "# ", "&lt;", "&#x3c;", " onload=", "\t", "x", " ", "中", "\x00", "\xff",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var source strings.Builder
		for range random.IntN(25) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		if document, _ := parse(source.String()); document == nil {
			t.Fatalf("%q was not parsed", source.String())
		}
		Plain(source.String())
		for _, found := range tag.FindAllString(HTML(source.String(), Options{}), -1) {
			if !allowed.MatchString(found) {
				t.Fatalf("%q gave %s", source.String(), found)
			}
		}
	}
}

func TestTangledTextIsShownVerbatim(t *testing.T) {
	for name, source := range map[string]string{
		"quotes":   strings.Repeat(">", 1<<16),
		"lists":    strings.Repeat("- ", 1<<12) + "x",
		"emphasis": strings.Repeat("*a_ ", 1<<14),
		"escapes":  strings.Repeat(`\.`, 1<<15),
		"links":    strings.Repeat("[", 1<<16),
		"table":    strings.Repeat("|a", 5000) + "\n" + strings.Repeat("|-", 5000) + strings.Repeat("\nx", 5000),
	} {
		if HTML(source, Options{}) != `<p class="md-verbatim">`+html.EscapeString(source)+"</p>\n" {
			t.Errorf("%s: not shown verbatim", name)
		}
	}
}

func TestLongCodeIsWholeThoughUncoloured(t *testing.T) {
	code := strings.Repeat("x := f(1) // <note>\n", 50_000)
	if got := HTML("```go\n"+code+"```", Options{}); !strings.Contains(got, html.EscapeString(code)) {
		t.Error("the code was changed")
	}
}

func BenchmarkHTML(b *testing.B) {
	const section = "## Step\n\nChanged `a.go`, see **why** in [docs](https://example.com).\n\n- one\n- two\n\n```go\nfunc f(n int) string { return \"x\" }\n```\n\n"
	for name, size := range map[string]int{"2KiB": 2 << 10, "100KiB": 100 << 10, "1MiB": 1 << 20} {
		source := strings.Repeat(section, size/len(section))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				HTML(source, Options{})
			}
		})
	}
}
