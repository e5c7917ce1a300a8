package config

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"go.yaml.in/yaml/v4"

	"traybridge/internal/i18n"
)

// parser turns the text of one file into Settings.
type parser struct {
	path     string
	warnings []error
}

// parse checks the whole of a file's text. A value that the environment overrides
// is checked too, so that a file is good or broken whoever reads it.
func parse(text, path string) (*Settings, *mistake) {
	entries, problem := parseEntries(text)
	if problem != nil {
		return nil, problem
	}
	p := &parser{path: path}
	global, problem := p.fileLayer(entries, false)
	if problem != nil {
		return nil, problem
	}
	environment := p.environmentLayer()
	settings := merge(global, environment)
	p.checkButtons(settings)
	if list := findEntry(entries, projectsKey); list != nil {
		problem = p.addProjects(settings, list.value, func(own layer) *Settings { return merge(global, own, environment) })
	}
	settings.warnings = p.warnings
	return settings, problem
}

func (p *parser) warn(line int, cause error) {
	p.warnings = append(p.warnings, (&mistake{line, cause}).in(p.path, "config.ignored"))
}

// fileLayer checks the global entries, or those of one project.
func (p *parser) fileLayer(entries []entry, inProject bool) (layer, *mistake) {
	values := layer{}
	for _, e := range entries {
		if (inProject && e.key == pathKey) || (!inProject && e.key == projectsKey) {
			continue
		}
		field, err := Lookup(e.key)
		if err == nil {
			err = field.checkScope(inProject)
		}
		if err != nil {
			p.warn(e.line, err)
			continue
		}
		if isNull(e.value) {
			continue
		}
		value, err := field.read(e.value, filepath.Dir(p.path))
		if exact, located := errors.AsType[*mistake](err); located {
			return nil, exact
		} else if err != nil {
			return nil, &mistake{e.line, err}
		}
		values[e.key] = given{value, Origin{Line: e.line, Project: inProject}}
	}
	return values, nil
}

func (p *parser) environmentLayer() layer {
	values := layer{}
	for _, field := range Fields() {
		variables := field.Variables()
		at := slices.IndexFunc(variables, func(name string) bool { return os.Getenv(name) != "" })
		if at < 0 {
			continue
		}
		if value, err := field.parse(os.Getenv(variables[at]), filepath.Dir(p.path)); err != nil {
			p.warnings = append(p.warnings, i18n.NewError("config.bad_variable", "variable", variables[at], "cause", err))
		} else {
			values[field.Key] = given{value, Origin{Variable: variables[at]}}
		}
	}
	return values
}

func (p *parser) checkButtons(settings *Settings) {
	if line, stray := settings.Origin(buttonsKey).Line, settings.strayButton(); line > 0 && stray != "" {
		p.warn(line, i18n.NewError("config.stray_button", "value", quoted(stray)))
	}
}

func (p *parser) addProjects(global *Settings, list *yaml.Node, inherit func(own layer) *Settings) *mistake {
	if list.Kind != yaml.SequenceNode && !isNull(list) {
		return mistakeAt(list.Line, "config.want_projects")
	}
	type listed struct {
		folder string
		info   os.FileInfo
		line   int
	}
	var earlier []listed
	for _, item := range list.Content {
		entries, problem := flatten(resolve(item), "", nil)
		if problem != nil {
			return problem
		}
		folder := projectPath(resolve(item))
		if !filepath.IsAbs(folder) {
			return mistakeAt(item.Line, "config.want_projects")
		}
		// Only a warning: a symlink made later must not break a file that was good.
		info := statLocal(folder)
		if at := slices.IndexFunc(earlier, func(other listed) bool { return other.folder == folder || os.SameFile(other.info, info) }); at >= 0 {
			p.warn(item.Line, i18n.NewError("config.project_twice", "value", folder, "first", earlier[at].line))
			continue
		}
		earlier = append(earlier, listed{folder, info, item.Line})

		own, problem := p.fileLayer(entries, true)
		if problem != nil {
			return problem
		}
		// Merged on first use: every command loads the file, and few need a project.
		settings := sync.OnceValue(func() *Settings {
			project := inherit(own)
			project.global, project.Project.Path = global, folder
			return project
		})
		if _, hasButtons := own[buttonsKey]; hasButtons {
			p.checkButtons(settings())
		}
		global.folders, global.projects = append(global.folders, folder), append(global.projects, settings)
	}
	return nil
}

func projectPath(project *yaml.Node) string {
	for name, value := range pairs(project) {
		if normalKey(name.Value) == pathKey {
			return filepath.Clean(expandHome(value.Value))
		}
	}
	return ""
}
