package inbox

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"sync"

	"traybridge/internal/i18n"
	"traybridge/packaging/icons"
)

//go:embed static
var static embed.FS

// The system's own table is not asked: Windows often calls scripts text/plain.
var contentTypes = map[string]string{
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
}

// bundle is what the page loads. Its address holds build, so browsers may keep it for ever.
type bundle struct {
	build string
	// made holds the files that are put together here; the rest come straight from static.
	made map[string][]byte
	// modules are fetched all at once, instead of one level of imports after another.
	modules []string
}

// Stylesheet returns the design tokens, the components and the look of Markdown, for other pages.
func Stylesheet() []byte { return concatenate(sharedStyles()) }

func sharedStyles() []string { return []string{"static/css/base.css", "static/css/markdown.css"} }

func concatenate(names []string) (all []byte) {
	for _, name := range names {
		data, _ := static.ReadFile(name)
		all = append(all, data...)
	}
	return all
}

var assets = sync.OnceValue(func() bundle {
	b := bundle{made: map[string][]byte{"icon.svg": icons.SVG()}, modules: importedBy("main.js")}
	digest := sha256.New()
	styles := sharedStyles()
	_ = fs.WalkDir(static, "static", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := static.ReadFile(name)
		digest.Write(data)
		if path.Ext(name) == ".css" && !slices.Contains(styles, name) {
			styles = append(styles, name)
		}
		return nil
	})
	b.made["inbox.css"] = concatenate(styles)
	for _, language := range i18n.Languages {
		b.made[string(language)+".json"], _ = json.Marshal(language.Messages())
	}
	for _, name := range slices.Sorted(maps.Keys(b.made)) {
		digest.Write(b.made[name])
	}
	b.build = hex.EncodeToString(digest.Sum(nil)[:6])
	return b
})

// importedBy returns a module and all that it needs before it can run.
func importedBy(entry string) []string {
	statement := regexp.MustCompile(`(?m)^(?:import|export) [^;]*?from '(\.[^']+)'`)
	modules := []string{entry}
	for i := 0; i < len(modules); i++ {
		source, _ := static.ReadFile("static/" + modules[i])
		for _, match := range statement.FindAllSubmatch(source, -1) {
			if module := path.Join(path.Dir(modules[i]), string(match[1])); !slices.Contains(modules, module) {
				modules = append(modules, module)
			}
		}
	}
	return modules
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("path")
	data := assets().made[name]
	if data == nil {
		data, _ = static.ReadFile("static/" + name)
	}
	contentType := contentTypes[path.Ext(name)]
	if data == nil || contentType == "" || r.PathValue("build") != assets().build {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	_, _ = w.Write(data)
}

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(static, "static/index.html"))
})

func (s *Server) servePage(w http.ResponseWriter, _ *http.Request) {
	settings := s.parts.Settings.Get()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = pageTemplate().Execute(w, map[string]any{ // fails only when the browser has gone
		"Build": assets().build, "Modules": assets().modules, "Language": string(settings.Lang()), "Theme": settings.Theme,
	})
}
